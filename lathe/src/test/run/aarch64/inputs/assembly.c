// Inline assembly with each kind of operand.
#include <arm_neon.h>
#include <stdio.h>

long table[2] = {11, 31};

asm(".text\n.p2align 2\nfrom_module: add x0, x0, #-3 // a comment\n ret");
long from_module(long);

__attribute__((noinline)) static int jumps(long value) {
  asm goto("cbz %0, %l1\n tbnz %0, #63, %l2" : : "r"(value) : : zero, negative);
  return 1;
zero:
  return 0;
negative:
  return -1;
}

__attribute__((noinline)) static long destroys_link(long value) {
  asm volatile("bl 1f\n b 2f\n1: add %0, %0, %0, lsl #1\n ret\n2:" : "+r"(value) : : "lr", "x17", "x19", "d8");
  return value;
}

// The branches around the padding are too long for tbz and for b.cond.
__attribute__((noinline)) static long far(long value) {
  if (value & 4) asm volatile("b 1f\n .space 40000\n1: add %0, %0, #1" : "+r"(value));
  if (value > 5) asm volatile("b 1f\n .space 1100000\n1: add %0, %0, #16" : "+r"(value));
  return value;
}

int main(int count, char **arguments) {
  long wide, old;
  int narrow, failed, less;
  asm("add %w0, %w1, %2\n and %w0, %w0, %3\n orr %w0, %w0, %w4" : "=&r"(narrow) : "r"(count), "I"(4096), "K"(0xff00ff00), "rZ"(0));
  asm("adrp %0, %1\n add %0, %0, :lo12:%1\n ldr %0, [%0, #8]" : "=r"(wide) : "S"("0123456789abcdef"));
  printf("%d %lx\n", narrow, wide);
  asm volatile("1: ldaxr %0, %2\n add x9, %0, #5\n stlxr %w1, x9, %2\n cbnz %w1, 1b\n dmb ish" : "=&r"(old), "=&r"(failed), "+Q"(table[0]) : : "x9");
  asm("ldaddal %2, %0, %1" : "=r"(wide), "+Q"(table[1]) : "r"(old));
  asm("cmp %1, %2" : "=@cclt"(less) : "r"(old), "r"(wide));
  printf("%ld %ld %ld %ld %d\n", old, wide, table[0], table[1], less);

  double half = count;
  uint32x4_t lanes = vdupq_n_u32(count);
  register uint32x4_t fixed asm("v9") = vdupq_n_u32(100);
  asm("fmov d31, #0.5\n fmul %d0, %d0, d31" : "+w"(half) : : "v31");
  asm("# a comment\n ld1 {v2.4s}, [%1]\n add %0.4s, %0.4s, v2.4s\n mla %0.4s, %2.4s, v2.4s" : "+x"(lanes) : "r"(table), "w"(fixed) : "v2", "memory");
  asm volatile("mrs %0, tpidr_el0\n yield" : "=r"(wide));
  printf("%g %d\n", half, wide == (long)__builtin_thread_pointer());
  printf("%u %u\n", lanes[0], lanes[2]);
  printf("%d %d %d %ld %ld\n", jumps(count), jumps(count - 1), jumps(-count), destroys_link(count + 4), from_module(count));
  printf("%ld %ld %ld\n", far(count), far(count + 3), far(count + 7));
}
