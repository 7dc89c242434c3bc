// What a loop makes is used after it: booleans, and a counter that is uniform inside but not outside.
// group: 100
// arguments: u32[100] u32[16] u32[300] u32=16
#include "../gpu.h"

KERNEL loop_exits(const u32 *__restrict keys, const u32 *__restrict table, u32 *__restrict results, u32 count) {
  u32 key = keys[THREAD(x)], step = 0;
  bool above, found = false;
#pragma nounroll
  do {
    above = key > table[step];
    if ((key ^ table[step]) % 8 == 0) {
      found = true;
      break;
    }
    key = key * 5 + 1;
  } while (++step < count && key % 7 != 0);
  results += 3 * THREAD(x);
  if (above) results[0] = key;
  if (found) results[1] = table[step];
  results[2] = step;
}
