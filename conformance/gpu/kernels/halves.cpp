// Arithmetic on half-precision numbers, alone and in pairs.
// group: 70
// arguments: f16[140] f16[140] f16[420] f32[70]
#include "../gpu.h"

typedef f16 f16x2 __attribute__((ext_vector_type(2)));

KERNEL halves(const f16x2 *left, const f16x2 *right, f16x2 *results, float *widened) {
  u32 i = THREAD(x);
  f16x2 a = left[i], b = right[i], product = a * b;
  f16 sum = a.x + b.y, difference = a.y - b.x;
  results[3 * i] = product + a;
  results[3 * i + 1] = f16x2{sum < difference ? sum : (f16)-difference, (f16)(sum * difference)};
  results[3 * i + 2] = f16x2{(f16)widened[i], (f16)(i32)i};
  widened[i] = (float)product.y + (float)sum;
}
