// Counts, reversals, rotations and fields, in vector and in scalar registers.
// group: 70
// arguments: u64[70] u32[1120] u64=1311768467463790320
#include "../gpu.h"

INLINE void tricks(u64 wide, u32 *results) {
  u32 low = wide, high = wide >> 32;
  results[0] = __builtin_popcount(low) + 64 * __builtin_popcountll(wide);
  results[1] = __builtin_clzg(high, 32) + 64 * __builtin_ctzg(low, 32);
  results[2] = __builtin_clzg(wide, 64) + 128 * __builtin_ctzg(wide, 64);
  results[3] = __builtin_bitreverse32(low) ^ __builtin_bswap32(high);
  results[4] = __builtin_rotateleft32(low, high) + __builtin_rotateright32(high, 5);
  results[5] = (low >> 5 & 0x7ff) + ((i32)(low << 9) >> 20);
  results[6] = (low & 0xff00ff0) | (high & ~0xff00ff0);
  results[7] = __builtin_rotateleft64(wide, low) >> 16;
}

KERNEL bit_tricks(const u64 *values, u32 *results, u64 uniform) {
  u32 i = THREAD(x);
  tricks(i % 3 ? values[i] >> i % 64 : values[i] << i % 64, results + 16 * i);
  tricks(uniform, results + 16 * i + 8);
}
