// Reads a stack map section. It shares no code with Lathe's reader, so each checks the other's idea of the format.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"

enum Kind { REGISTER = 1, DIRECT, INDIRECT, CONSTANT, CONSTANT_INDEX };

struct Header { uint32_t version, functions, constants, records; };
struct Function { uint64_t address; int64_t stackSize, records; };
struct Location { uint8_t kind, unused; uint16_t size, reg, padding; int32_t number; };
struct LiveOut { uint16_t reg; uint8_t unused, size; };

struct Site {
  uint64_t id;
  char *address;
  int64_t stackSize;
  int locationCount, liveOutCount;
  const Location *locations;
  const LiveOut *liveOuts;
};

static Site sites[4096];
static int siteCount;
static const int64_t *constants;

#define REQUIRE(condition, id) \
  if (!(condition)) fprintf(stderr, "site %llu: %s\n", (unsigned long long)(id), #condition), _Exit(99)

static const char *aligned(const void *at) { return (const char *)(((uintptr_t)at + 7) & -8); }

static void readMaps(const Header *header) {
  const Function *functions = (const Function *)(header + 1);
  constants = (const int64_t *)(functions + header->functions);
  const char *at = (const char *)(constants + header->constants);
  REQUIRE(header->version == 3 && header->records <= sizeof sites / sizeof *sites, 0);
  for (const Function *function = functions; function < functions + header->functions; function++) {
    for (int left = function->records; left > 0; left--) {
      Site &site = sites[siteCount++];
      site.id = *(const uint64_t *)at;
      site.address = (char *)function->address + *(const uint32_t *)(at + 8);
      site.stackSize = function->stackSize;
      site.locationCount = *(const uint16_t *)(at + 14);
      site.locations = (const Location *)(at + 16);
      at = aligned(site.locations + site.locationCount);
      site.liveOutCount = *(const uint16_t *)(at + 2);
      site.liveOuts = (const LiveOut *)(at + 4);
      at = aligned(site.liveOuts + site.liveOutCount);
    }
  }
}
