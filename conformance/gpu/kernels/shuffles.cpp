// A butterfly sum, a prefix sum and a gather within each warp.
// group: 96
// arguments: u32[96] u32[288]
#include "../gpu.h"

KERNEL shuffles(const u32 *values, u32 *results) {
  u32 lane = THREAD(x) % 32, value = values[THREAD(x)], total = value, prefix = value;
  for (u32 distance = 16; distance > 0; distance /= 2) total += shuffle(total, lane ^ distance);
  for (u32 distance = 1; distance < 32; distance *= 2) {
    u32 below = shuffle(prefix, lane - distance);
    if (lane >= distance) prefix += below;
  }
  results[3 * THREAD(x)] = total;
  results[3 * THREAD(x) + 1] = prefix;
  results[3 * THREAD(x) + 2] = shuffle(prefix, value);
}
