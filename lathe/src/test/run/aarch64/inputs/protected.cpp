// With signed return addresses, exceptions pass through frames, and a return address can still be compared.
#include <cstdio>

struct Noisy {
  int number;
  ~Noisy() { printf("left %d\n", number); }
};

__attribute__((noinline)) static void *caller() {
  puts("asked");
  return __builtin_return_address(0);
}

__attribute__((noinline)) static int descend(int depth) {
  if (depth > 5) return -1;
  Noisy noisy{depth};
  switch (depth) {
  case 0: throw depth;
  case 1: puts("one"); break;
  case 2: printf("%d\n", depth); break;
  case 3: putchar('3'); break;
  case 4: fflush(stdout); break;
  }
  return descend(depth - 1) + 1;
}

int main(int count, char **) {
  printf("%d\n", (unsigned long)((char *)caller() - (char *)main) < 4096);
  try {
    descend(descend(count + 5) + 5);
  } catch (int thrown) {
    printf("caught %d\n", thrown);
  }
}
