int leaf(int);

__attribute__((target("thumb"))) int thumb_twice(int x) { return 2 * x; }

__attribute__((target("thumb"))) int thumb_calls_back(int (*callee)(int), int x) {
  return leaf(callee(leaf(x)));
}
