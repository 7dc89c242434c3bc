// Integer division at each size: by a divergent divisor, a uniform one, and constants.
// group: 70
// arguments: u64[70] u64[70] u64[700] u32=1000003
#include "../gpu.h"

KERNEL division(const u64 *dividends, const u64 *divisors, u64 *results, u32 uniform) {
  u32 i = THREAD(x);
  u64 a = dividends[i] >> (i & 1) * 33, b = divisors[i] >> i % 60 | 2;
  results += 10 * i;
  results[0] = (u32)a / (u32)b;
  results[1] = (i32)a % (i32)b;
  results[2] = a / b;
  results[3] = (i64)a % (i64)b;
  results[4] = (u16)a / (u16)b + (i8)a % (i8)b;
  results[5] = (u32)a % uniform;
  results[6] = 0xfedcba98u / uniform + a;
  results[7] = (i32)a / 7 + (u32)a % 10;
  results[8] = a / 1000;
  results[9] = (i64)a / 16;
}
