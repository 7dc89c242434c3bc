// Calls with narrow, wide, aggregate and very many arguments, some of them made by only a part of the lanes.
// group: 70
// arguments: u32[70] u64[70]
#include "../gpu.h"

struct Pair {
  float weight;
  u64 key;
};

struct Row {
  u32 cells[20];
};

NOINLINE i16 narrow(i8 small, u16 medium, bool negate) { return negate ? -small * medium : small + medium; }

NOINLINE bool is_odd(u64 value) { return __builtin_popcountll(value) & 1; }

NOINLINE Pair advance(Pair pair, double step) { return {pair.weight + (float)step, pair.key * 0x9e3779b97f4a7c15 + 1}; }

NOINLINE Row rotate(Row row, u32 distance) {
  Row rotated;
  for (u32 i = 0; i < 20; i++) rotated.cells[i] = row.cells[(i + distance) % 20];
  return rotated;
}

template <class... Words> NOINLINE u64 many(Words... words) {
  u64 digest = 0;
  ((digest = digest * 31 + words), ...);
  return is_odd(digest) ? digest : ~digest;
}

KERNEL calls(const u32 *values, u64 *results) {
  u32 value = values[THREAD(x)];
  Pair pair = {(float)(value & 255), value};
  for (u32 i = 0; i < value % 4; i++) pair = advance(pair, value >> 24);
  Row row;
  for (u32 i = 0; i < 20; i++) row.cells[i] = value + i * i;
  if (is_odd(value)) row = rotate(row, value >> 8);
  u64 k = pair.key;
  u64 digest = many(k, k + 1, k ^ 2, k * 3, k >> 4, k << 5, k | 6, k & 7, k - 8, k + 9, k ^ 10, k * 11, k >> 12, k << 13,
                    k | 14, k & 15, k - 16, value, k + 18);
  results[THREAD(x)] = digest + narrow(value, value >> 8, value & 64) + (u32)pair.weight + row.cells[value % 20];
}
