// A seven-point stencil. It uses all three axes, and offsets below zero.
// grid: 2 2 3
// group: 8 4 2
// arguments: f32[588] f32[588] i32=14 i32=7 i32=6
#include "../gpu.h"

KERNEL stencil(const float *__restrict from, float *__restrict to, i32 width, i32 height, i32 depth) {
  i32 x = INDEX(x), y = INDEX(y), z = INDEX(z), plane = width * height;
  if (x >= width || y >= height || z >= depth) return;
  i32 at = z * plane + y * width + x;
  const float *centre = from + at;
  bool edge = x == 0 || y == 0 || z == 0 || x == width - 1 || y == height - 1 || z == depth - 1;
  if (edge) {
    to[at] = *centre;
  } else {
    float around = centre[-1] + centre[1] + centre[-width] + centre[width] + centre[-plane] + centre[plane];
    to[at] = 0.25f * *centre + 0.125f * around;
  }
}
