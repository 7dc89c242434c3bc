#define _GNU_SOURCE
#include <signal.h>
#include <ucontext.h>
#include <unwind.h>

enum { TRAP_FLAG = 0x100 };

/* Calls a function with the trap flag set, and with its DWARF number in each callee-saved register. */
void step_through(void *function, long argument);
extern char stepped_return[];
__asm__(".text\n"
        "step_through:\n"
        "  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax\n"
        "  mov $3, %ebx; mov $6, %ebp; mov $12, %r12d; mov $13, %r13d; mov $14, %r14d; mov $15, %r15d\n"
        "  xchg %rdi, %rsi\n"
        "  pushfq; orq $0x100, (%rsp); popfq\n"
        "  call *%rsi\n"
        "stepped_return:\n"
        "  pop %rax; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n");

static volatile int steps, failures;

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *intact) {
  static const int saved[] = {3, 6, 12, 13, 14, 15};
  if (_Unwind_GetIP(frame) != (_Unwind_Ptr)stepped_return) return _URC_NO_REASON;
  *(int *)intact = 1;
  for (int index = 0; index < 6; index++) *(int *)intact &= _Unwind_GetGR(frame, saved[index]) == saved[index];
  return _URC_END_OF_STACK;
}

static void on_step(int signal, siginfo_t *details, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (registers[REG_RIP] == (greg_t)stepped_return) registers[REG_EFL] &= ~TRAP_FLAG;
  int intact = 0;
  _Unwind_Backtrace(visit, &intact);
  steps++;
  failures += !intact;
}

int failed_steps(void *function, long argument) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, 0);
  steps = failures = 0;
  step_through(function, argument);
  return steps < 3 ? 100 : failures;
}
