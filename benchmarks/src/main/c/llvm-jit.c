/* llvm-jit FILE FUNCTION: prints the nanoseconds that LLVM's warm JIT takes from a module in memory to an address.
   That is the -O2 pipeline, code generation and linking. Making the module and removing its code are not timed. */
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARMUP = 50, ROUNDS = 300 };

static void check(LLVMErrorRef error) {
  if (error) {
    fprintf(stderr, "%s\n", LLVMGetErrorMessage(error));
    exit(1);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static double compile(LLVMOrcLLJITRef jit, const char *file, const char *function) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef text;
  LLVMModuleRef module;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(file, &text, &message) || LLVMParseIRInContext(context, text, &module, &message)) {
    fprintf(stderr, "%s\n", message);
    exit(1);
  }
  LLVMOrcThreadSafeContextRef shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
  LLVMOrcResourceTrackerRef tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMOrcExecutorAddress address;

  double start = now();
  check(LLVMRunPasses(module, "default<O2>", NULL, options));
  check(LLVMOrcLLJITAddLLVMIRModuleWithRT(jit, tracker, LLVMOrcCreateNewThreadSafeModule(module, shared)));
  check(LLVMOrcLLJITLookup(jit, &address, function));
  double elapsed = now() - start;

  check(LLVMOrcResourceTrackerRemove(tracker));
  LLVMOrcReleaseResourceTracker(tracker);
  LLVMDisposePassBuilderOptions(options);
  LLVMOrcDisposeThreadSafeContext(shared);
  return elapsed;
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMOrcLLJITRef jit;
  check(LLVMOrcCreateLLJIT(&jit, NULL));
  double total = 0;
  for (int round = -WARMUP; round < ROUNDS; round++) {
    double elapsed = compile(jit, arguments[1], arguments[2]);
    total += round < 0 ? 0 : elapsed;
  }
  printf("%.0f\n", total / ROUNDS);
  return 0;
}
