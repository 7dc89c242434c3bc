// A kernel's parameters at every size and alignment, and a structure that is indexed by the lane.
// group: 40
// arguments: u8=200 f64=2.5 i16=-1234 u8=7,i64=-5000000000,f32=0.75,u32=11,u32=22,u32=33 f64[40] u8=1
#include "../gpu.h"

struct Settings {
  u8 mode;
  i64 origin;
  float step;
  u32 weights[3];
};

KERNEL parameters(u8 small, double scale, i16 offset, Settings settings, double *results, bool negate) {
  u32 i = THREAD(x);
  double result = (small + offset + settings.mode + settings.origin) * scale + settings.step * settings.weights[i % 3];
  results[i] = negate ? -result : result;
}
