// Doubles, with a correctly rounded division and square root.
// group: 48
// arguments: f64[144] f64[144] u32=12 f64=0.01
#include "../gpu.h"

KERNEL n_body(const double *__restrict positions, double *__restrict forces, u32 count, double softening) {
  const double *own = positions + 3 * THREAD(x);
  double force[3] = {};
  for (u32 other = 0; other < count; other++) {
    double offset[3], square = softening;
    for (u32 axis = 0; axis < 3; axis++) {
      offset[axis] = positions[3 * other + axis] - own[axis];
      square = __builtin_fma(offset[axis], offset[axis], square);
    }
    double pull = 1.5 / (square * __builtin_sqrt(square));
    for (u32 axis = 0; axis < 3; axis++) force[axis] += pull * offset[axis];
  }
  for (u32 axis = 0; axis < 3; axis++) forces[3 * THREAD(x) + axis] = force[axis];
}
