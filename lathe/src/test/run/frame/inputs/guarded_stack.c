#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, SIZE = 256 * PAGE };

static char *lowest_open;
static volatile int opened, skipped;

static void open_page(int signal, siginfo_t *fault, void *context) {
  char *page = (char *)((uintptr_t)fault->si_addr & -(uintptr_t)PAGE);
  skipped |= page != lowest_open - PAGE;
  opened++;
  mprotect(page, lowest_open - page, PROT_READ | PROT_WRITE);
  lowest_open = page;
}

/* Runs a function on a closed stack. Gives the number of pages that it opened, or -1 if it stepped over one. */
int pages_touched(void (*function)(void), int argument) {
  static char handler_stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  char *stack = mmap(0, SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  lowest_open = stack + SIZE;
  opened = skipped = 0;
  ucontext_t inside, outside;
  getcontext(&inside);
  inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
  inside.uc_link = &outside;
  makecontext(&inside, function, 1, argument);
  swapcontext(&outside, &inside);
  return skipped ? -1 : opened;
}
