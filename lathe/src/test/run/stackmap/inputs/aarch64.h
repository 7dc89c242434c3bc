// AArch64. The general registers are 0 to 30, the stack pointer is 31, and the SIMD registers start at 64.
static const int STACK_POINTER = 31;
static const int REGISTER_COUNT = 96;
static const int PUSHED_BY_CALL = 0;
static const unsigned char BREAKPOINT[] = {0x00, 0x00, 0x20, 0xd4};

static inline char *savedRegister(ucontext_t *context, int number, int *size) {
  *size = number >= 64 ? 16 : 8;
  // The first record after the general registers has a header, the two status registers, and then the SIMD registers.
  if (number >= 64) return (char *)context->uc_mcontext.__reserved + 16 + 16 * (number - 64);
  if (number == STACK_POINTER) return (char *)&context->uc_mcontext.sp;
  return number < 31 ? (char *)&context->uc_mcontext.regs[number] : nullptr;
}

static inline char *backToBreakpoint(ucontext_t *context) { return (char *)context->uc_mcontext.pc; }
