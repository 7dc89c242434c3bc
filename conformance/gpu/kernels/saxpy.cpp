// The smallest useful kernel. The last group is partly past the end.
// grid: 3
// group: 64
// arguments: f32[192] f32[192] f32=1.5 u32=170
#include "../gpu.h"

KERNEL saxpy(const float *__restrict x, float *__restrict y, float scale, u32 count) {
  u32 i = INDEX(x);
  if (i < count) y[i] = __builtin_fmaf(scale, x[i], y[i]);
}
