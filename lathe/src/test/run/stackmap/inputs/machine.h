// All that the tests of stack maps know about a machine is in one header. Registers go by DWARF numbers.
//
//   STACK_POINTER, REGISTER_COUNT
//   PUSHED_BY_CALL                       the bytes of a return address on the stack
//   BREAKPOINT                           the bytes of an instruction that raises SIGTRAP
//   savedRegister(context, number, size) where a signal's context keeps a register; null if the number names none
//   backToBreakpoint(context)            makes the thread go on at the breakpoint that it has hit, and gives its address
#include <ucontext.h>

#if defined(__x86_64__)
#include "x86_64.h"
#elif defined(__aarch64__)
#include "aarch64.h"
#elif defined(__riscv)
#include "riscv64.h"
#elif defined(__arm__)
#include "armv7.h"
#endif
