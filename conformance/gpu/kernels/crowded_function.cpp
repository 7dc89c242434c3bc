// A function that calls another runs out of both kinds of register at once, in a frame too large for short offsets.
// group: 40
// arguments: u32[400] u32[40] u32=2
#include "../gpu.h"

NOINLINE u32 mix(u32 value, const u32 *cells) { return value * 2654435761u + cells[value % 7]; }

NOINLINE u32 crowded(const u32 *values, u32 rounds) {
  const u32 SHARED_COUNT = 150, OWN_COUNT = 200, CELLS = 1100;
  u32 common[SHARED_COUNT], own[OWN_COUNT], cells[CELLS], digest = values[THREAD(x)];
  for (u32 i = 0; i < 7; i++) cells[CELLS - 7 + i] = digest + i;
#pragma unroll
  for (u32 i = 0; i < SHARED_COUNT; i++) common[i] = (GROUP(x) + i) * (GROUP(x) + 2 * i + 12345);
#pragma unroll
  for (u32 i = 0; i < OWN_COUNT; i++) own[i] = values[THREAD(x) + i];
#pragma nounroll
  for (u32 round = 0; round < 2; round++) {
#pragma unroll
    for (u32 i = 0; i < SHARED_COUNT; i++) common[i] += common[(i + 47) % SHARED_COUNT] >> 1;
    if ((digest + round) % 3 < rounds) {
#pragma unroll
      for (u32 i = 0; i < OWN_COUNT; i++) own[i] += own[(i + 71) % OWN_COUNT] >> 1 ^ common[i % SHARED_COUNT];
      digest = mix(digest, cells + CELLS - 7);
    }
  }
#pragma unroll
  for (u32 i = 0; i < OWN_COUNT; i++) digest = (digest >> 1) ^ own[i];
  return digest;
}

KERNEL crowded_function(const u32 *values, u32 *results, u32 rounds) {
  u32 before = values[THREAD(x) + 300];
  results[THREAD(x)] = THREAD(x) % 5 == 0 ? before : crowded(values, rounds) + before;
}
