// RISC-V 64. The integer registers are 0 to 31, and the float registers follow.
static const int STACK_POINTER = 2;
static const int REGISTER_COUNT = 64;
static const int PUSHED_BY_CALL = 0;
static const unsigned char BREAKPOINT[] = {0x02, 0x90};

static inline char *savedRegister(ucontext_t *context, int number, int *size) {
  *size = 8;
  if (number >= 32) return (char *)&context->uc_mcontext.__fpregs.__d.__f[number - 32];
  // The program counter has the place of the zero register.
  return number == 0 ? nullptr : (char *)&context->uc_mcontext.__gregs[number];
}

static inline char *backToBreakpoint(ucontext_t *context) { return (char *)context->uc_mcontext.__gregs[REG_PC]; }
