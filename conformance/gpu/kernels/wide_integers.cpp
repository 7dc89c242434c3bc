// 64- and 128-bit arithmetic, in vector and in scalar registers.
// group: 70
// arguments: u64[70] u64[70] u64[560] u64=81985529216486895
#include "../gpu.h"

INLINE u64 scramble(u64 a, u64 b) {
  u64 shifted = (a << (b & 63)) ^ (a >> (b >> 8 & 63)) ^ (u64)((i64)a >> (b >> 16 & 63));
  return shifted * b + ((i64)a < (i64)b ? a - b : a + 0x123456789);
}

KERNEL wide_integers(const u64 *left, const u64 *right, u64 *results, u64 uniform) {
  u32 i = THREAD(x);
  u64 a = left[i], b = right[i], sum;
  unsigned __int128 product = (unsigned __int128)a * b + uniform;
  results += 8 * i;
  results[0] = scramble(a, b);
  results[1] = scramble(uniform, uniform * uniform) + i;
  results[2] = product >> 64;
  results[3] = product >> (i + 20);
  results[4] = __builtin_add_overflow(a, b, &sum) ? ~0ull : sum;
  results[5] = (i64)(i32)a * (i32)b + (u64)(u32)a * (u32)uniform;
  results[6] = a < b ? a : b;
  results[7] = (i64)a < 0 ? -a : a;
}
