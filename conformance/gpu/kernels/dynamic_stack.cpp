// A stack object whose size is known only when the kernel runs, beside one with a large alignment.
// group: 40
// arguments: u32[40] u32[40] u32=9
#include "../gpu.h"

NOINLINE u32 fill(u32 *cells, u32 count, u32 seed) {
  for (u32 i = 0; i < count; i++) cells[i] = seed = seed * 69069 + 1;
  return seed;
}

KERNEL dynamic_stack(const u32 *values, u32 *results, u32 count) {
  alignas(64) u32 fixed[4];
  u32 *cells = (u32 *)__builtin_alloca(4 * count);
  u32 seed = fill(fixed, 4, fill(cells, count, values[THREAD(x)]));
  results[THREAD(x)] = cells[seed % count] + fixed[seed >> 30];
}
