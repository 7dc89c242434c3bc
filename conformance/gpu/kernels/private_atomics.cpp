// Atomic operations on a thread's own variables, which a GPU's atomic instructions do not reach.
// llc: gives NVIDIA's atomic instructions the address all the same
// group: 70
// arguments: u32[70] u64[70]
#include "../gpu.h"

KERNEL private_atomics(const u32 *values, u64 *results) {
  u32 value = values[THREAD(x)], words[4] = {1, 2, 3, value}, expected = 2;
  u64 wide[2] = {value, 7};
  u8 bytes[8] = {250, 251, 252, 253, 254, 255, 0, 1};
  u64 seen = ATOMIC(fetch_add, &words[value & 3], value);
  seen += ATOMIC(compare_exchange_n, &words[value >> 2 & 3], &expected, 9, false, __ATOMIC_RELAXED);
  seen += ATOMIC(fetch_max, &wide[value >> 4 & 1], 1ull << 31);
  seen += ATOMIC(fetch_add, &bytes[value >> 5 & 7], 9);
  results[THREAD(x)] = seen + expected + words[value >> 8 & 3] + wide[value >> 10 & 1] + bytes[value >> 11 & 7];
}
