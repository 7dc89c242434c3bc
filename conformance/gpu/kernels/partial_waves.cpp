// Groups of 7 x 5 x 3 threads fill their last wave in part. A lane that does not exist must not count or store.
// grid: 2
// group: 7 5 3
// arguments: u32[256] u32[1]=0
#include "../gpu.h"

KERNEL partial_waves(u32 *cells, u32 *population) {
  SHARED u32 ring[105];
  u32 thread = (THREAD(z) * GROUP_SIZE(y) + THREAD(y)) * GROUP_SIZE(x) + THREAD(x);
  u32 *own = &cells[GROUP(x) * 128 + thread];
  ring[thread] = *own;
  barrier();
  if (!(ring[(thread + 1) % 105] & 1))
    ATOMIC(fetch_add, population, 1);
  else
    *own = ring[104 - thread] + THREAD(z);
}
