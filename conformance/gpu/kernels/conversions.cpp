// Between integers and floats of each size and sign.
// group: 70
// arguments: u64[70] f64[70] f32[350] f64[350] u64[560]
#include "../gpu.h"

KERNEL conversions(const u64 *integers, const double *fractions, float *floats, double *doubles, u64 *rounded) {
  u32 i = THREAD(x);
  u64 integer = integers[i] >> (i % 8 * 7);
  double fraction = fractions[i], size = __builtin_fabs(fraction);
  floats += 5 * i, doubles += 5 * i, rounded += 8 * i;
  floats[0] = (i32)integer, floats[1] = (u32)integer, floats[2] = (i64)integer, floats[3] = integer;
  floats[4] = fraction;
  doubles[0] = (i32)integer, doubles[1] = (u32)integer, doubles[2] = (i64)integer, doubles[3] = integer;
  doubles[4] = (float)(u8)integer;
  rounded[0] = (i32)(float)(fraction * 2e9), rounded[1] = (u32)(float)(size * 4e9);
  rounded[2] = (i64)(float)(fraction * 9e18), rounded[3] = (u64)(float)(size * 18e18);
  rounded[4] = (i32)(fraction * 2e9), rounded[5] = (u32)(size * 4e9);
  rounded[6] = (i64)(fraction * 9e18), rounded[7] = (u64)(size * 18e18);
}
