// More values are live in each lane than any GPU has registers, and the loop that they cross is divergent.
// group: 40
// arguments: u32[320] u32[40]
#include "../gpu.h"

KERNEL vector_spills(const u32 *values, u32 *results) {
  const u32 COUNT = 270;
  u32 live[COUNT], rounds = values[THREAD(x)] % 3 + 1;
#pragma unroll
  for (u32 i = 0; i < COUNT; i++) live[i] = values[THREAD(x) + i];
#pragma nounroll
  for (u32 round = 0; round < rounds; round++) {
#pragma unroll
    for (u32 i = 0; i < COUNT; i++) live[i] += live[(i + 101) % COUNT] >> 1;
  }
  u32 digest = 0;
#pragma unroll
  for (u32 i = 0; i < COUNT; i++) digest = (digest >> 1) ^ live[i];
  results[THREAD(x)] = digest;
}
