// What the scripts of DebuggerTest step through. They find a line by the word in its comment.
struct point { int x; long y; };
struct shape { const char *name; struct point corner[2]; unsigned wide : 3; enum { ROUND, SQUARE } kind; };

struct shape unit = {"unit", {{0, 0}, {1, 1}}, 5, SQUARE};
volatile long sink;

__attribute__((noinline)) void touch(struct point *point) {
    sink += point->x; // touch
}

static inline __attribute__((always_inline)) long twice(struct point *point, long amount) {
    touch(point); // inlined
    return amount * 2;
}

__attribute__((noinline)) long fetch(long index) {
    return sink * 0 + index * 11;
}

// More values live across the calls than any machine has registers that survive them.
#define FETCH(a, b, c, d, base) long a = fetch(base), b = fetch(base + 1), c = fetch(base + 2), d = fetch(base + 3)
#define USE(a, b, c, d) sink = a, sink = b, sink = c, sink = d

__attribute__((noinline)) long crowded(int seed) {
    struct point here = {seed, 40};
    FETCH(v1, v2, v3, v4, 1);
    FETCH(v5, v6, v7, v8, 5);
    FETCH(v9, v10, v11, v12, 9);
    FETCH(v13, v14, v15, v16, 13);
    touch(&here); // spilled
    sink = 7; // next
    long doubled = twice(&here, v1); // caller
    USE(v1, v2, v3, v4), USE(v5, v6, v7, v8), USE(v9, v10, v11, v12), USE(v13, v14, v15, v16);
    return doubled;
}

__attribute__((noinline)) long triangle(long count) {
    long total = 0;
    for (long index = 1; index <= count; index++) {
        total += fetch(index); // loop
    }
    return total;
}

int main(void) {
    return crowded(3) + triangle(sink / 176 + 4) != 22 + 165;
}
