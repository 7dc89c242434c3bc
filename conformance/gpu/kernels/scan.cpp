// An exclusive prefix sum: up the tree, then down.
// grid: 2
// group: 128
// arguments: u32[512] u32[512]
#include "../gpu.h"

KERNEL scan(const u32 *values, u32 *sums) {
  const u32 SIZE = 256;
  SHARED u32 tree[SIZE];
  u32 thread = THREAD(x), first = GROUP(x) * SIZE + 2 * thread, stride = 1;
  tree[2 * thread] = values[first];
  tree[2 * thread + 1] = values[first + 1];
  for (u32 active = SIZE / 2; active > 0; active /= 2, stride *= 2) {
    barrier();
    if (thread < active) tree[stride * (2 * thread + 2) - 1] += tree[stride * (2 * thread + 1) - 1];
  }
  if (thread == 0) tree[SIZE - 1] = 0;
  for (u32 active = 1; active < SIZE; active *= 2) {
    stride /= 2;
    barrier();
    if (thread < active) {
      u32 left = stride * (2 * thread + 1) - 1, right = left + stride, moved = tree[left];
      tree[left] = tree[right];
      tree[right] += moved;
    }
  }
  barrier();
  sums[first] = tree[2 * thread];
  sums[first + 1] = tree[2 * thread + 1];
}
