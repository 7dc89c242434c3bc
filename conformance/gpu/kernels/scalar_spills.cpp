// More uniform values are live than there are scalar registers, and a part of the lanes is off where some are used.
// group: 70
// arguments: u32[130] u32[70] u32=3
#include "../gpu.h"

KERNEL scalar_spills(const u32 *__restrict values, u32 *__restrict results, u32 rounds) {
  const u32 COUNT = 130;
  u32 live[COUNT], digest = THREAD(x);
#pragma unroll
  for (u32 i = 0; i < COUNT; i++) live[i] = values[i];
#pragma nounroll
  for (u32 round = 0; round < rounds; round++) {
#pragma unroll
    for (u32 i = 0; i < COUNT; i++) live[i] += live[(i + 47) % COUNT] >> 1;
    if ((THREAD(x) + round) % 3 == 0) {
#pragma unroll
      for (u32 i = 0; i < COUNT; i++) digest = (digest >> 1) ^ live[i];
    }
  }
  results[THREAD(x)] = digest;
}
