// Stops once at each site of a program, reads every recorded value from the live frame, and at a patchpoint destroys
// every register that is not listed as live. The program is made by RandomFrames, which says what the tables mean.
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "maps.h"

enum { CELL = 64, CELLS = 1024, KNOWN = -1, RESULT = -2, ADDRESS = -3 };

struct Expectation { int64_t isPatchpoint, count; struct { int64_t cell, offset, size; } locations[]; };

extern "C" {
alignas(CELL) unsigned char in[CELLS][CELL], out[CELLS][CELL];
void *published;
void ordinary() {}
}

static const Expectation *const *expectations;
static unsigned char overwritten[sizeof sites / sizeof *sites][sizeof BREAKPOINT];
static int stops;

static void patch(char *address, const void *bytes) {
  uintptr_t page = (uintptr_t)address & -getpagesize();
  size_t length = (uintptr_t)address + sizeof BREAKPOINT - page;
  REQUIRE(mprotect((void *)page, length, PROT_READ | PROT_WRITE | PROT_EXEC) == 0, 0);
  memcpy(address, bytes, sizeof BREAKPOINT);
  __builtin___clear_cache(address, address + sizeof BREAKPOINT);
}

static char *registerIn(ucontext_t *context, int number) {
  int size;
  return savedRegister(context, number, &size);
}

static void check(const Site &site, ucontext_t *context) {
  const Expectation &expected = *expectations[site.id];
  REQUIRE(site.locationCount == expected.count, site.id);
  for (int index = 0; index < site.locationCount; index++) {
    const Location &location = site.locations[index];
    auto [cell, offset, size] = expected.locations[index];
    char *address = location.kind == DIRECT || location.kind == INDIRECT
                        ? *(char **)registerIn(context, location.reg) + location.number
                        : nullptr;
    if (cell == ADDRESS) {
      REQUIRE(location.kind == DIRECT && address == (char *)published + offset, site.id);
    } else if (cell == KNOWN) {
      int64_t value = location.kind == CONSTANT ? location.number : constants[location.number];
      REQUIRE(location.kind >= CONSTANT && value == offset, site.id);
    } else if (cell != RESULT) {
      REQUIRE(location.size == size && (location.kind == REGISTER || location.kind == INDIRECT), site.id);
      REQUIRE(!memcmp(address ? address : registerIn(context, location.reg), in[cell] + offset, size), site.id);
    }
  }
}

// Registers may overlap, so all are destroyed, and the live ones are then put back.
static void destroyDeadRegisters(const Site &site, ucontext_t *context) {
  static char kept[REGISTER_COUNT][CELL];
  for (int number = 0, size; number < REGISTER_COUNT; number++) {
    if (char *saved = savedRegister(context, number, &size)) memcpy(kept[number], saved, size);
  }
  for (int number = 0, size; number < REGISTER_COUNT; number++) {
    if (char *saved = savedRegister(context, number, &size)) memset(saved, 0xdd, size);
  }
  for (const LiveOut *live = site.liveOuts; live < site.liveOuts + site.liveOutCount; live++) {
    int size;
    char *saved = savedRegister(context, live->reg, &size);
    if (saved) memcpy(saved, kept[live->reg], live->size < size ? live->size : size);
  }
}

static void stop(int, siginfo_t *, void *untyped) {
  ucontext_t *context = (ucontext_t *)untyped;
  char *address = backToBreakpoint(context);
  // A statepoint may return to the start of the next site. The earlier one has the bytes of the code.
  bool restored = false;
  for (int index = 0; index < siteCount; index++) {
    const Site &site = sites[index];
    if (site.address != address) continue;
    if (!restored) patch(address, overwritten[index]);
    restored = true;
    stops++;
    check(site, context);
    const Expectation &expected = *expectations[site.id];
    if (expected.isPatchpoint) destroyDeadRegisters(site, context);
    if (expected.count > 0 && expected.locations[0].cell == RESULT) {
      REQUIRE(site.locations[0].kind == REGISTER, site.id);
      memcpy(registerIn(context, site.locations[0].reg), in[expected.locations[0].offset], site.locations[0].size);
    }
  }
}

extern "C" void arm(const Header *maps, const Expectation *const *table) {
  readMaps(maps);
  expectations = table;
  for (auto &cell : in) {
    for (auto &byte : cell) byte = rand();
  }
  struct sigaction action = {};
  action.sa_sigaction = stop;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  for (int index = 0; index < siteCount; index++) {
    memcpy(overwritten[index], sites[index].address, sizeof BREAKPOINT);
    patch(sites[index].address, BREAKPOINT);
  }
}

// A value that has been through the sites must have come out as it went in.
extern "C" void survived(int64_t cell, int64_t offset, int64_t size) {
  REQUIRE(!memcmp(out[cell] + offset, in[cell] + offset, size), cell);
  memset(out[cell] + offset, 0, size);
}

extern "C" int missedSites() { return siteCount - stops; }
