// Vectors and adjacent fields, which a compiler may move with wide loads and stores only where they are aligned.
// group: 70
// arguments: f32[280] f32[280] u32[350] u32[350] u8[280]
#include "../gpu.h"

typedef float f32x4 __attribute__((ext_vector_type(4)));
typedef u8 u8x4 __attribute__((ext_vector_type(4)));

struct Record {
  u32 fields[5];
};

KERNEL wide_copies(const f32x4 *from, f32x4 *to, const Record *records, Record *copies, u8x4 *pixels) {
  SHARED f32x4 staged[70];
  u32 i = THREAD(x);
  staged[i] = from[i] * 2 + to[i].wzyx;
  barrier();
  to[i] = staged[69 - i];
  Record record = records[69 - i];
  record.fields[2] += record.fields[4];
  copies[i] = record;
  pixels[i] = pixels[i].zyxw + u8x4{1, 2, 3, 250};
}
