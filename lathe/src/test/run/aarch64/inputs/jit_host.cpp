// Maps an image that Aarch64JitTest has linked, and calls its entry. The image's `name` is `host_name` here.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>

extern "C" {
void __register_frame(void *);

long host_variable = 1000;
long host_twice(long value) { return 2 * value; }
void host_raise(long value) { throw value; }

// The one thread's copy of the template. A pair holds the template's address, and an offset in it.
void *host___tls_get_addr(long *pair) {
  static char block[64];
  static void *copied = memcpy(block, (void *)pair[0], sizeof block);
  return (char *)copied + pair[1];
}
}

int main(int, char **arguments) {
  char *base = (char *)atol(arguments[2]);
  long size = atol(arguments[3]), codeSize = atol(arguments[4]);
  if (mmap(base, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != base) return 1;
  if (fread(base, size, 1, fopen(arguments[1], "rb")) != 1 || mprotect(base, codeSize, PROT_READ | PROT_EXEC)) return 2;
  __builtin___clear_cache(base, base + codeSize);
  __register_frame((void *)atol(arguments[6]));
  for (long which = 0; which < 8; which++) {
    try {
      printf("%ld: %ld\n", which, ((long (*)(long))atol(arguments[5]))(which));
    } catch (long thrown) {
      printf("%ld: caught %ld\n", which, thrown);
    }
  }
}
