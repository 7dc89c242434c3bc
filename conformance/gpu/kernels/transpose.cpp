// Transposes through a padded tile of doubles.
// grid: 2 3
// group: 8 8
// arguments: f64[384] f64[384] u32=16 u32=24
#include "../gpu.h"

KERNEL transpose(const double *from, double *to, u32 width, u32 height) {
  SHARED double tile[8][9];
  tile[THREAD(y)][THREAD(x)] = from[INDEX(y) * width + INDEX(x)];
  barrier();
  to[(GROUP(x) * 8 + THREAD(y)) * height + GROUP(y) * 8 + THREAD(x)] = tile[THREAD(x)][THREAD(y)];
}
