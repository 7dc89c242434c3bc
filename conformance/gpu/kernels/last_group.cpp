// The group that finishes last adds up what all have published: fences, and atomics that acquire and release.
// grid: 4
// group: 64
// arguments: u32[256] u32[256] u32[1]=0 u32[64]
#include "../gpu.h"

KERNEL last_group(const u32 *values, u32 *published, u32 *tickets, u32 *totals) {
  SHARED bool is_last;
  published[INDEX(x)] = values[INDEX(x)] * 3;
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
  barrier();
  if (THREAD(x) == 0) is_last = __scoped_atomic_fetch_add(tickets, 1, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE) == 3;
  barrier();
  if (!is_last) return;
  u32 total = 0;
  for (u32 group = 0; group < 4; group++)
    total += __scoped_atomic_load_n(&published[group * 64 + THREAD(x)], __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
  __scoped_atomic_store_n(&totals[THREAD(x)], total, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
}
