// A copying collector that finds its roots through statepoints. It moves every object whenever it is called, and
// poisons where they were, so a reference that it was not told of fails at once.
#include <unwind.h>

#include <utility>
#include <vector>

#include "maps.h"

// Every field takes 8 bytes, whatever the size of a pointer.
struct Object {
  alignas(8) Object *forward;
  struct { alignas(8) Object *to; } links[2];
  int64_t numbers[4];
};

enum { CAPACITY = 1 << 15, HEADER_LOCATIONS = 3 };

static Object spaces[2][CAPACITY];
static Object *space = spaces[0], *top = spaces[0], *oldSpace, *oldTop;
static bool moves = true;
static int64_t deoptSum;

// All locations are read before any is written, since pairs share them.
static std::vector<std::pair<char **, char *>> updates;

static Object *evacuate(Object *object) {
  if (!object) return nullptr;
  REQUIRE(object >= oldSpace && object < oldTop && ((char *)object - (char *)oldSpace) % sizeof *object == 0, 0);
  if (!object->forward) {
    *top = *object;
    object->forward = top++;
  }
  return object->forward;
}

static uintptr_t stackPointerOf(_Unwind_Context *frame) {
#ifdef __ARM_EABI__
  return _Unwind_GetGR(frame, STACK_POINTER);
#else
  return _Unwind_GetCFA(frame);
#endif
}

static char *addressOf(const Site &site, const Location &location, _Unwind_Context *frame) {
  REQUIRE(location.kind == INDIRECT, site.id);
  uintptr_t base = location.reg == STACK_POINTER ? stackPointerOf(frame) : _Unwind_GetGR(frame, location.reg);
  return (char *)base + location.number;
}

static void visit(const Site &site, _Unwind_Context *frame) {
  int firstPair = HEADER_LOCATIONS + site.locations[HEADER_LOCATIONS - 1].number;
  for (int index = HEADER_LOCATIONS; index < firstPair; index++) {
    const Location &value = site.locations[index];
    // The tests record 32-bit numbers, and references, which stand for their object's first number.
    const char *place = value.kind == CONSTANT ? (const char *)&value.number : addressOf(site, value, frame);
    Object *object = value.kind != CONSTANT && value.size == sizeof object ? *(Object **)place : nullptr;
    deoptSum += object >= oldSpace && object < oldTop ? object->numbers[0] : *(const int32_t *)place;
  }
  for (int index = firstPair; index < site.locationCount; index += 2) {
    char *base = *(char **)addressOf(site, site.locations[index], frame);
    char **derived = (char **)addressOf(site, site.locations[index + 1], frame);
    updates.emplace_back(derived, (char *)evacuate((Object *)base) + (*derived - base));
  }
}

static _Unwind_Reason_Code visitFrame(_Unwind_Context *frame, void *state) {
  uintptr_t &predictedTop = *(uintptr_t *)state;
  REQUIRE(predictedTop == 0 || predictedTop == stackPointerOf(frame), 0);
  predictedTop = 0;
  for (const Site *site = sites; site < sites + siteCount; site++) {
    if (site->address == (char *)_Unwind_GetIP(frame)) {
      visit(*site, frame);
      predictedTop = site->stackSize < 0 ? 0 : stackPointerOf(frame) + site->stackSize + PUSHED_BY_CALL;
      break;
    }
  }
  return _URC_NO_REASON;
}

extern "C" {
void start(const Header *maps) { readMaps(maps); }

// Empties the heap. Without moving, a program shows what it should compute.
void reset(int newMoves) {
  moves = newMoves;
  top = space;
}

// Gives the sum of the deopt values of all frames.
int64_t collect() {
  if (!moves) return 0;
  oldSpace = space;
  oldTop = top;
  top = space = space == spaces[0] ? spaces[1] : spaces[0];
  deoptSum = 0;
  updates.clear();
  uintptr_t predictedTop = 0;
  _Unwind_Backtrace(visitFrame, &predictedTop);
  for (auto [place, value] : updates) *place = value;
  for (Object *scan = space; scan < top; scan++) {
    for (auto &link : scan->links) link.to = evacuate(link.to);
  }
  memset((void *)oldSpace, 0xdd, (char *)oldTop - (char *)oldSpace);
  return deoptSum;
}

// Both links of a new object lead to itself.
Object *allocate(int64_t number) {
  collect();
  REQUIRE(top < space + CAPACITY, 0);
  *top = {nullptr, {{top}, {top}}, {number, number + 1, number + 2, number + 3}};
  return top++;
}

void collectAndThrow(int throws) {
  collect();
  if (throws) throw 1;
}

int64_t liveObjects() { return top - space; }
}
