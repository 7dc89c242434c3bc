// A switch in a loop, where each lane runs a program of its own and may stop early.
// group: 70
// arguments: u8[1120] u32[70]
#include "../gpu.h"

KERNEL interpreter(const u8 *programs, u32 *results) {
  const u8 *program = programs + 16 * THREAD(x);
  u32 value = THREAD(x), saved = 1;
  for (u32 at = 0; at < 16; at++) {
    u32 operand = program[at] >> 4;
    switch (program[at] & 15) {
    case 0: value += operand; break;
    case 1: value *= saved; break;
    case 2: saved = value; [[fallthrough]];
    case 3: value ^= value >> operand; break;
    case 4: at += value & 1; continue;
    case 5:
    case 9: value = value << 3 | operand; break;
    case 6:
      if (operand > 11) {
        results[THREAD(x)] = ~value;
        return;
      }
      break;
    default: value -= saved;
    }
    saved += 3;
  }
  results[THREAD(x)] = value;
}
