// x86-64.
static const int STACK_POINTER = 7;
static const int REGISTER_COUNT = 33;
static const int PUSHED_BY_CALL = 8;
static const unsigned char BREAKPOINT[] = {0xcc};

static inline char *savedRegister(ucontext_t *context, int number, int *size) {
  static const int GENERAL[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  *size = number < 16 ? 8 : 16;
  if (number < 16) return (char *)&context->uc_mcontext.gregs[GENERAL[number]];
  return number == 16 ? nullptr : (char *)&context->uc_mcontext.fpregs->_xmm[number - 17];
}

static inline char *backToBreakpoint(ucontext_t *context) { return (char *)--context->uc_mcontext.gregs[REG_RIP]; }
