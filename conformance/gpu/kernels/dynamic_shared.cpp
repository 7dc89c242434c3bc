// Shared memory whose size the launch gives, beside some of fixed size that a called function uses.
// grid: 2
// group: 90
// shared: 720
// arguments: u64[180]
#include "../gpu.h"

NOINLINE u32 from_next_thread(u16 value) {
  SHARED u16 ring[91];
  ring[THREAD(x)] = value;
  barrier();
  return ring[(THREAD(x) + 1) % 90];
}

KERNEL dynamic_shared(u64 *values) {
  DYNAMIC_SHARED(u64, mirror);
  u64 value = values[INDEX(x)];
  mirror[THREAD(x)] = value;
  u32 next = from_next_thread(value);
  values[INDEX(x)] = mirror[89 - THREAD(x)] + next;
}
