struct big { int words[20]; };
struct floats { float x, y, z; };
struct words { int a, b, c, d; };

extern struct big values;
int our_gaps(float, double, struct floats, float, double, double, double, double, double, float);
int our_split(int, struct big, int);

int their_gaps(float a, double b, struct floats c, float d, double e, double f, double g, double h, float i) {
  return a == 1 && b == 2 && c.x == 3 && c.z == 5 && d == 6 && e == 7 && f == 8 && g == 9 && h == 10 && i == 11 ? 0 : 1;
}

int their_split(int a, struct big b, int c) {
  for (int index = 0; index < 20; index++) {
    if (b.words[index] != index + 1) return 2;
  }
  return a == 7 && c == 9 ? 0 : 2;
}

// The ninth double is on the stack already, so the structure may not start in r1.
int their_unsplit(double d0, double d1, double d2, double d3, double d4, double d5, double d6, double d7, double d8, int a,
                  struct words b, int c) {
  return d8 == 1 && a == 2 && b.a == 3 && b.d == 6 && c == 7 ? 0 : 4;
}

__attribute__((pcs("aapcs"))) double their_base(int a, double b, float c) { return a + b + c; }

int they_call(void) {
  int gaps = our_gaps(0, 0, (struct floats){0, 0, 2}, 3, 0, 0, 0, 0, 1, 4);
  return (gaps == 4321 ? 0 : 16) | (our_split(2, values, 500) == 534 ? 0 : 32);
}
