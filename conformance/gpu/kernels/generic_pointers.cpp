// One pointer that leads to shared, private or global memory, depending on the lane.
// group: 70
// arguments: u32[140] u32[70]
#include "../gpu.h"

NOINLINE void update(u32 *pair, u32 amount) {
  pair[0] += amount;
  pair[1] ^= pair[0];
}

KERNEL generic_pointers(u32 *global, u32 *results) {
  SHARED u32 shared[140];
  u32 i = THREAD(x), own[2] = {i, 5}, choice = global[2 * i] % 4;
  shared[2 * i] = 3 * i;
  shared[2 * i + 1] = 9;
  u32 *pair = choice == 0 ? shared + 2 * i : choice == 1 ? own : choice == 2 ? global + 2 * i : nullptr;
  if (pair) update(pair, 100 + i);
  barrier();
  results[i] = shared[139 - 2 * i] * 7 + own[1];
}
