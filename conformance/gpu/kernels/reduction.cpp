// A tree reduction in shared memory, over several waves.
// grid: 2
// group: 256
// arguments: f32[1500] f32[2] u32=1500
#include "../gpu.h"

KERNEL reduction(const float *values, float *sums, u32 count) {
  SHARED float partial[256];
  u32 thread = THREAD(x);
  float sum = 0;
  for (u32 i = INDEX(x); i < count; i += 2 * GROUP_SIZE(x)) sum += values[i];
  partial[thread] = sum;
  barrier();
  for (u32 half = GROUP_SIZE(x) / 2; half > 0; half /= 2) {
    if (thread < half) partial[thread] += partial[thread + half];
    barrier();
  }
  if (thread == 0) sums[GROUP(x)] = partial[0];
}
