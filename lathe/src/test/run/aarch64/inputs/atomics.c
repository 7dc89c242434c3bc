// Each update and exchange, at each size and with each ordering.
#include <stdio.h>

#define SHOW(expression) printf(" %llx", (unsigned long long)(expression))
#define ALL(type, order)                                                                                               \
  {                                                                                                                    \
    static type cell[3] = {-1, 0x35, -1};                                                                              \
    type value = -0x6b * count, expected = value;                                                                      \
    SHOW(__atomic_fetch_add(cell + 1, value, order)), SHOW(__atomic_fetch_sub(cell + 1, 3, order));                    \
    SHOW(__atomic_fetch_and(cell + 1, value, order)), SHOW(__atomic_fetch_or(cell + 1, 0x52, order));                  \
    SHOW(__atomic_fetch_xor(cell + 1, value, order)), SHOW(__atomic_fetch_nand(cell + 1, 0x0f, order));                \
    SHOW(__atomic_fetch_max(cell + 1, 9, order)), SHOW(__atomic_fetch_min(cell + 1, value, order));                    \
    SHOW(__atomic_exchange_n(cell + 1, value - 1, order));                                                             \
    for (int again = 0; again < 2; again++)                                                                            \
      SHOW(__atomic_compare_exchange_n(cell + 1, &expected, 77, 0, order, __ATOMIC_RELAXED)), SHOW(expected);          \
    __atomic_store_n(cell + 1, cell[1] + value, __ATOMIC_RELEASE);                                                     \
    SHOW(__atomic_load_n(cell + 1, __ATOMIC_ACQUIRE)), SHOW(cell[0]), SHOW(cell[2]), puts("");                         \
  }

int main(int count, char **arguments) {
  ALL(signed char, __ATOMIC_RELAXED)
  ALL(unsigned short, __ATOMIC_ACQUIRE)
  ALL(int, __ATOMIC_RELEASE)
  ALL(unsigned long, __ATOMIC_SEQ_CST)
  ALL(__int128, __ATOMIC_ACQ_REL)
}
