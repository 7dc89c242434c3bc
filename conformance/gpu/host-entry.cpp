// Makes the kernel NAME of the file SOURCE into a function that host.c can call with an array of arguments.
#include SOURCE

template <class Index, Index... indices> struct Unpacker {
  template <class... Parameters> static void call(void (*kernel)(Parameters...), void **arguments) {
    kernel(*(Parameters *)arguments[indices]...);
  }
};

template <class... Parameters> static void unpack(void (*kernel)(Parameters...), void **arguments) {
  __make_integer_seq<Unpacker, int, sizeof...(Parameters)>::call(kernel, arguments);
}

#define JOIN(prefix, name) prefix##name
#define ENTRY(name) JOIN(enter_, name)
extern "C" void ENTRY(NAME)(void **arguments) { unpack(NAME, arguments); }
