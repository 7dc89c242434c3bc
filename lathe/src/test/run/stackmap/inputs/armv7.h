// ARMv7. The core registers are 0 to 15, the singles start at 64, and the doubles that they are halves of at 256.
static const int STACK_POINTER = 13;
static const int REGISTER_COUNT = 272;
static const int PUSHED_BY_CALL = 0;
static const unsigned char BREAKPOINT[] = {0xf0, 0x01, 0xf0, 0xe7};

static inline char *savedRegister(ucontext_t *context, int number, int *size) {
  // The kernel's record of the float registers opens with its kind and its size.
  char *floats = (char *)context->uc_regspace + 8;
  *size = number >= 256 ? 8 : 4;
  if (number >= 256) return floats + 8 * (number - 256);
  if (number >= 64 && number < 96) return floats + 4 * (number - 64);
  return number < 15 ? (char *)(&context->uc_mcontext.arm_r0 + number) : nullptr;
}

static inline char *backToBreakpoint(ucontext_t *context) { return (char *)context->uc_mcontext.arm_pc; }
