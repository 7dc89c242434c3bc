// A row a group. The exponential is the hardware's approximate one.
// grid: 3
// group: 64
// arguments: f32[450] f32[450] u32=150
// tolerance: 1e-5
#include "../gpu.h"

INLINE float exponential(float x) {
  float power = x * 1.44269504f;
#if defined(__NVPTX__)
  return __nvvm_ex2_approx_f(power);
#else
  return __builtin_exp2f(power);
#endif
}

template <class Combine> INLINE float over_group(float *slots, float value, Combine combine) {
  barrier();
  slots[THREAD(x)] = value;
  for (u32 half = 32; half > 0; half /= 2) {
    barrier();
    if (THREAD(x) < half) slots[THREAD(x)] = combine(slots[THREAD(x)], slots[THREAD(x) + half]);
  }
  barrier();
  return slots[0];
}

KERNEL softmax(const float *scores, float *shares, u32 width) {
  SHARED float slots[64];
  scores += GROUP(x) * width;
  shares += GROUP(x) * width;
  float largest = -__builtin_inff(), total = 0;
  for (u32 i = THREAD(x); i < width; i += 64) largest = __builtin_fmaxf(largest, scores[i]);
  largest = over_group(slots, largest, [](float a, float b) { return __builtin_fmaxf(a, b); });
  for (u32 i = THREAD(x); i < width; i += 64) total += exponential(scores[i] - largest);
  total = over_group(slots, total, [](float a, float b) { return a + b; });
  for (u32 i = THREAD(x); i < width; i += 64) shares[i] = exponential(scores[i] - largest) / total;
}
