// Every kind of atomic update, in ways whose outcome does not depend on the order of the threads.
// grid: 2
// group: 70
// arguments: i32[140] i32[32] u64[8] f32[4]=0 u32[140]
#include "../gpu.h"

KERNEL atomics(const i32 *values, i32 *words, u64 *wide, float *sums, u32 *own) {
  SHARED i32 least[4];
  i32 value = values[INDEX(x)], slot = value & 3;
  if (THREAD(x) < 4) least[THREAD(x)] = 0;
  barrier();
  GROUP_ATOMIC(fetch_min, &least[slot], value);
  ATOMIC(fetch_sub, &words[slot], value);
  ATOMIC(fetch_max, &words[4 + slot], value);
  ATOMIC(fetch_min, (u32 *)&words[8 + slot], (u32)value);
  ATOMIC(fetch_xor, &words[12 + slot], value);
  ATOMIC(fetch_or, &words[16 + slot], 1 << (value >> 8 & 15));
  ATOMIC(fetch_and, &words[20 + slot], ~(1 << (value >> 8 & 15)));
  ATOMIC(fetch_add, &wide[slot], (u64)value << 9);
  ATOMIC(fetch_add, &sums[slot], (float)(value >> 24));
  i32 *product = &words[24 + (THREAD(x) & 7)], seen = ATOMIC(load_n, product);
  while (!ATOMIC(compare_exchange_n, product, &seen, (i32)((u32)seen * (value | 1)), false, __ATOMIC_RELAXED)) {}
  u32 before = ATOMIC(exchange_n, &own[INDEX(x)], value);
  before += ATOMIC(fetch_add, &own[INDEX(x)], 5);
  barrier();
  ATOMIC(fetch_xor, &own[INDEX(x)], before + least[slot]);
}
