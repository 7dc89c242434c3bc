// Each lane leaves the loop in an iteration of its own.
// grid: 2 2
// group: 16 6
// arguments: u16[384] u32=40
#include "../gpu.h"

KERNEL mandelbrot(u16 *escapes, u32 limit) {
  float real = INDEX(x) * 0.09375f - 2.1f, imaginary = INDEX(y) * 0.2f - 1.1f, x = 0, y = 0;
  u32 steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
    steps++;
  }
  escapes[INDEX(y) * 32 + INDEX(x)] = steps;
}
