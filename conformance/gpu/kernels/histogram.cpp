// Counts bytes with atomics in shared memory, and adds the groups up with atomics in global memory.
// grid: 3
// group: 96
// arguments: u8[1000] u32[64]=0 u32=1000
#include "../gpu.h"

KERNEL histogram(const u8 *bytes, u32 *bins, u32 count) {
  SHARED u32 own[64];
  u32 thread = THREAD(x);
  if (thread < 64) own[thread] = 0;
  barrier();
  for (u32 i = INDEX(x); i < count; i += 3 * GROUP_SIZE(x)) GROUP_ATOMIC(fetch_add, &own[bytes[i] / 4], 1);
  barrier();
  if (thread < 64 && own[thread] != 0) ATOMIC(fetch_add, &bins[thread], own[thread]);
}
