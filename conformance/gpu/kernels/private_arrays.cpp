// Arrays of each thread's own, with indices that differ between the lanes.
// group: 80
// arguments: u32[3200] u32[80] u32=40
#include "../gpu.h"

KERNEL private_arrays(const u32 *values, u32 *digests, u32 count) {
  u32 sorted[40];
  u8 counts[70] = {};
  for (u32 i = 0; i < count; i++) {
    u32 value = values[i * 80 + THREAD(x)], place = i;
    for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
    sorted[place] = value;
    counts[value % 70]++;
  }
  u32 digest = 0;
  for (u32 i = 0; i < count; i++) digest = digest * 33 + sorted[i] + counts[i + THREAD(x) % 30];
  digests[THREAD(x)] = digest;
}
