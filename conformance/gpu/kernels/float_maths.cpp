// Division, roots, rounding and comparisons, on every pair of some hard values and on arbitrary bits.
// grid: 2
// group: 144
// arguments: u32[288] f32[2304] u32[288]
#include "../gpu.h"

CONSTANT u32 hard_values[12] = {0,          0x80000000, 1,          0x007fffff, 0x00800000, 0x3f800000,
                                0xbfc00000, 0x40200000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000};

KERNEL float_maths(const u32 *bits, float *results, u32 *orders) {
  u32 i = THREAD(x);
  float a = __builtin_bit_cast(float, GROUP(x) == 0 ? hard_values[i / 12] : bits[i]);
  float b = __builtin_bit_cast(float, GROUP(x) == 0 ? hard_values[i % 12] : bits[144 + i]);
  float *own = results + 8 * INDEX(x);
  own[0] = a / b;
  own[1] = __builtin_sqrtf(a);
  own[2] = __builtin_floorf(a) - __builtin_ceilf(b);
  own[3] = __builtin_truncf(a) * __builtin_rintf(b);
  own[4] = __builtin_copysignf(a, b);
  own[5] = -__builtin_fabsf(a) * b;
  own[6] = __builtin_fmaf(a, -b, 0.5f);
  own[7] = a == a ? __builtin_fminf(__builtin_fmaxf(a, -2), 3) : 0;
  orders[INDEX(x)] = (a < b) | !(a >= b) << 1 | (a == b) << 2 | (a != b) << 3 | __builtin_isunordered(a, b) << 4 |
                     __builtin_isinf(a) << 5 | __builtin_islessgreater(a, b) << 6 | __builtin_isnormal(b) << 7;
}
