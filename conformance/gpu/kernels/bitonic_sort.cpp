// Sorts each group's keys in shared memory.
// grid: 2
// group: 128
// arguments: i32[256]
#include "../gpu.h"

KERNEL bitonic_sort(i32 *keys) {
  SHARED i32 own[128];
  u32 thread = THREAD(x);
  own[thread] = keys[INDEX(x)];
  barrier();
  for (u32 run = 2; run <= GROUP_SIZE(x); run *= 2) {
    for (u32 distance = run / 2; distance > 0; distance /= 2) {
      u32 partner = thread ^ distance;
      if (partner > thread) {
        i32 mine = own[thread], theirs = own[partner];
        bool ascending = (thread & run) == 0;
        if ((mine > theirs) == ascending) {
          own[thread] = theirs;
          own[partner] = mine;
        }
      }
      barrier();
    }
  }
  keys[INDEX(x)] = own[thread];
}
