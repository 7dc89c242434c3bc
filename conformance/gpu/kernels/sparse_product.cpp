// A sparse matrix times a vector: rows of different lengths, and loads that depend on loads.
// grid: 2
// group: 50
// arguments: u8[100]<12 u16[1200]<64 f32[1200] f32[64] f32[100]
#include "../gpu.h"

KERNEL sparse_product(const u8 *lengths, const u16 *columns, const float *entries, const float *vector, float *product) {
  u32 row = INDEX(x);
  float sum = 0;
  for (u32 i = row * 12, end = i + lengths[row]; i < end; i++) sum += entries[i] * vector[columns[i]];
  product[row] = sum;
}
