/* A register machine whose every handler ends in a jump through a table of label addresses. Its state lives in
   locals across all handlers and across the rare calls, which is the hard case for a register allocator. */
#include "corpus.h"

#define OPERATIONS(X) \
  X(HALT) X(SET) X(MOVE) X(ADD) X(ADDI) X(SUB) X(MUL) X(REM) X(XOR) X(ANDI) X(SHL) X(SHR) X(LOAD) X(STORE) \
  X(JUMP) X(JZ) X(JLT) X(JGE) X(CALL) X(RET) X(PUSH) X(POP) X(FSTEP) X(FREAD) X(RANDOM) X(EMIT)
#define AS_NUMBER(name) name,
#define AS_LABEL(name) &&do_##name,
enum { OPERATIONS(AS_NUMBER) };

typedef struct { uint8_t op, a, b, c; int32_t k; } Insn;
enum { CELLS = 1 << 16 };
static int64_t memory[CELLS];

static __attribute__((noinline)) void emit(uint64_t value) { sum_u64(value); }

static __attribute__((noinline)) uint64_t run(const Insn *code, int64_t argument) {
  static const void *const handlers[] = {OPERATIONS(AS_LABEL)};
  int64_t r[16] = {argument}, stack[256], *top = stack;
  const Insn *returns[256], **caller = returns, *pc = code;
  uint64_t steps = 0, taken = 0;
  double level = 0.5;
  Insn i;
#define NEXT do { i = *pc++; steps++; goto *handlers[i.op]; } while (0)
#define BRANCH(condition) do { if (condition) { pc = code + i.k; taken++; NEXT; } NEXT; } while (0)
  NEXT;
do_SET: r[i.a] = i.k; NEXT;
do_MOVE: r[i.a] = r[i.b]; NEXT;
do_ADD: r[i.a] = r[i.b] + r[i.c]; NEXT;
do_ADDI: r[i.a] = r[i.b] + i.k; NEXT;
do_SUB: r[i.a] = r[i.b] - r[i.c]; NEXT;
do_MUL: r[i.a] = (uint64_t)r[i.b] * r[i.c]; NEXT;
do_REM: r[i.a] = (uint32_t)r[i.b] % (uint32_t)r[i.c]; NEXT;
do_XOR: r[i.a] = r[i.b] ^ r[i.c]; NEXT;
do_ANDI: r[i.a] = r[i.b] & i.k; NEXT;
do_SHL: r[i.a] = (uint64_t)r[i.b] << i.k; NEXT;
do_SHR: r[i.a] = (uint64_t)r[i.b] >> i.k; NEXT;
do_LOAD: r[i.a] = memory[(r[i.b] + i.k) & (CELLS - 1)]; NEXT;
do_STORE: memory[(r[i.b] + i.k) & (CELLS - 1)] = r[i.a]; NEXT;
do_JUMP: pc = code + i.k; NEXT;
do_JZ: BRANCH(r[i.a] == 0);
do_JLT: BRANCH(r[i.a] < r[i.b]);
do_JGE: BRANCH(r[i.a] >= r[i.b]);
do_CALL: *caller++ = pc; pc = code + i.k; NEXT;
do_RET: pc = *--caller; NEXT;
do_PUSH: *top++ = r[i.a]; NEXT;
do_POP: r[i.a] = *--top; NEXT;
do_FSTEP: level = (level + (double)r[i.a]) / 2; NEXT;
do_FREAD: r[i.a] = (int64_t)level; NEXT;
do_RANDOM: r[i.a] = rnd(); NEXT;
do_EMIT: emit(r[i.a]); NEXT;
do_HALT: return steps * 31 + taken + r[1];
}

/* r1 = the r0th Fibonacci number, by recursion. */
static const Insn fibonacci[] = {
  /*  0 */ {SET, 15, .k = 2}, {CALL, .k = 3}, {HALT},
  /*  3 */ {JGE, 0, 15, .k = 6}, {MOVE, 1, 0}, {RET},
  /*  6 */ {PUSH, 0}, {ADDI, 0, 0, .k = -1}, {CALL, .k = 3}, {POP, 0}, {PUSH, 1}, {ADDI, 0, 0, .k = -2}, {CALL, .k = 3},
  /* 13 */ {POP, 2}, {ADD, 1, 1, 2}, {RET},
};

/* r1 = the number of primes below r0, by a sieve. */
static const Insn sieve[] = {
  /*  0 */ {SET, 15, .k = 1}, {STORE, 15, 2}, {ADDI, 2, 2, .k = 1}, {JLT, 2, 0, .k = 1}, {SET, 2, .k = 2},
  /*  5 */ {LOAD, 3, 2}, {JZ, 3, .k = 13}, {ADDI, 1, 1, .k = 1}, {MUL, 4, 2, 2},
  /*  9 */ {JGE, 4, 0, .k = 13}, {STORE, 14, 4}, {ADD, 4, 4, 2}, {JUMP, .k = 9},
  /* 13 */ {ADDI, 2, 2, .k = 1}, {JLT, 2, 0, .k = 5}, {HALT},
};

/* Takes r0 times the greatest common divisor of two random numbers, and mixes the results. */
static const Insn divisors[] = {
  /*  0 */ {RANDOM, 2}, {RANDOM, 3},
  /*  2 */ {JZ, 3, .k = 7}, {REM, 4, 2, 3}, {MOVE, 2, 3}, {MOVE, 3, 4}, {JUMP, .k = 2},
  /*  7 */ {FSTEP, 2}, {FREAD, 5}, {SHL, 6, 1, .k = 7}, {SHR, 1, 1, .k = 3}, {XOR, 1, 1, 6}, {XOR, 1, 1, 5},
  /* 13 */ {ANDI, 7, 0, .k = 63}, {JLT, 14, 7, .k = 16}, {EMIT, 1},
  /* 16 */ {SET, 15, .k = 1}, {SUB, 0, 0, 15}, {JLT, 14, 0, .k = 0}, {HALT},
};

int main(int argc, char **argv) {
  for (int round = scale_of(argc, argv); round--;) {
    sum_u64(run(fibonacci, 28));
    for (int repeat = 0; repeat < 8; repeat++) sum_u64(run(sieve, CELLS - repeat));
    sum_u64(run(divisors, 40000));
  }
  return report("threaded-vm");
}
