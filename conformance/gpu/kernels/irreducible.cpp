// A loop with two entries, which the lanes choose between.
// group: 70
// arguments: u32[70] u32[70]
#include "../gpu.h"

KERNEL irreducible(const u32 *values, volatile u32 *results) {
  u32 value = values[THREAD(x)], fuel = value >> 28;
  if (value % 3 == 1) goto second;
first:
  results[THREAD(x)] += value = value * 3 + 1;
  if (value % 16 == 0) return;
second:
  results[THREAD(x)] ^= value ^= value >> 5;
  if (fuel-- != 0) goto first;
}
