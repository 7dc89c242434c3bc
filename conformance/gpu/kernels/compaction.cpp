// Each warp packs the values that pass a test, by ballot.
// group: 128
// arguments: i32[384] i32[384] u32[4]
#include "../gpu.h"

KERNEL compaction(const i32 *values, i32 *kept, u32 *counts) {
  u32 lane = THREAD(x) % 32, warp = THREAD(x) / 32, count = 0;
  for (u32 start = 0; start < 96; start += 32) {
    i32 value = values[warp * 96 + start + lane];
    bool keep = value > 0 && value % 3 != 0;
    u32 votes = ballot(keep);
    if (keep) kept[warp * 96 + count + __builtin_popcount(votes & ((1u << lane) - 1))] = value;
    count += __builtin_popcount(votes);
  }
  if (lane == 0) counts[warp] = count;
}
