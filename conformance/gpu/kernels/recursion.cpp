// Recursion to a depth that differs between the lanes, with a stack object in each frame.
// group: 40
// arguments: u32[40] u32[40]
#include "../gpu.h"

NOINLINE u32 descend(u32 depth, const u32 *above) {
  u32 here[2] = {above[0] * 3 + depth, above[1] ^ above[0]};
  if (depth < 2) return here[depth];
  return descend(depth - 1, here) * 7 + descend(depth - 2, here) + here[depth & 1];
}

KERNEL recursion(const u32 *values, u32 *results) {
  u32 start[2] = {values[THREAD(x)], THREAD(x)};
  results[THREAD(x)] = descend(start[0] % 6, start);
}
