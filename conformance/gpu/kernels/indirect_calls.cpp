// Calls through a table, to one function for all lanes and then to several.
// group: 70
// arguments: u32[70] u32[70] u32=2
#include "../gpu.h"

NOINLINE u32 add(u32 a, u32 b) { return a + b; }
NOINLINE u32 multiply(u32 a, u32 b) { return a * b; }
NOINLINE u32 mix(u32 a, u32 b) { return (a << 7) ^ (b >> 3); }

GLOBAL u32 (*operations[3])(u32, u32) = {add, multiply, mix};

KERNEL indirect_calls(const u32 *values, u32 *results, u32 choice) {
  u32 value = values[THREAD(x)];
  u32 result = operations[choice](value, THREAD(x));
  if (value & 3) result = operations[value % 3](result, value);
  results[THREAD(x)] = result;
}
