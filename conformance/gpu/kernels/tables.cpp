// Initialized variables in constant and in global memory, read at uniform and at divergent places.
// group: 70
// arguments: u32[70] f32[70] u32=3
#include "../gpu.h"

struct Band {
  u8 shift;
  i16 offset;
  float gain;
};

CONSTANT Band bands[4] = {{1, -300, 0.5f}, {7, 12, -1.25f}, {12, 999, 3}, {20, -1, 0.0625f}};
GLOBAL u32 salts[5] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822};
GLOBAL u32 *chosen_salt = &salts[3];

KERNEL tables(const u32 *values, float *results, u32 band) {
  u32 value = values[THREAD(x)];
  const Band &own = bands[value & 3];
  i32 level = ((value ^ salts[value % 5] ^ *chosen_salt) >> own.shift & 1023) + own.offset;
  results[THREAD(x)] = level * own.gain + bands[band].gain + "a string literal"[value >> 28];
}
