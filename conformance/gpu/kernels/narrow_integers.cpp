// Bytes and shorts: loads that extend, arithmetic that wraps or saturates, and stores that spare their neighbours.
// group: 70
// arguments: i8[70] u16[70] u8[280] i16[280] i8=-77 u16=51234
#include "../gpu.h"

KERNEL narrow_integers(const i8 *bytes, const u16 *shorts, u8 *small, i16 *medium, i8 bias, u16 scale) {
  u32 i = THREAD(x);
  i8 a = bytes[i];
  u16 b = shorts[i];
  small += 4 * i, medium += 4 * i;
  small[0] = a * bias + (b >> 9);
  small[1] = (u8)a + (u8)b > 255 ? 255 : (u8)a + (u8)b;
  small[3] = a >> (b & 7);
  medium[0] = (u32)b * scale;
  medium[1] = (i16)b < a ? (i16)b >> 3 : a;
  medium[3] = (u16)(b << (a & 15)) > scale ? b - scale : -b;
}
