// A matrix product through tiles in shared memory, at a size that the tiles do not divide.
// grid: 3 3
// group: 8 8
// arguments: f32[400] f32[400] f32[400] i32=20
#include "../gpu.h"

KERNEL tiled_gemm(const float *a, const float *b, float *c, i32 size) {
  const i32 TILE = 8;
  SHARED float left[TILE][TILE], right[TILE][TILE];
  i32 x = THREAD(x), y = THREAD(y), column = INDEX(x), row = INDEX(y);
  float sum = 0;
  for (i32 start = 0; start < size; start += TILE) {
    left[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
    right[y][x] = column < size && start + y < size ? b[(start + y) * size + column] : 0;
    barrier();
    for (i32 k = 0; k < TILE; k++) sum = __builtin_fmaf(left[y][k], right[k][x], sum);
    barrier();
  }
  if (row < size && column < size) c[row * size + column] = sum;
}
