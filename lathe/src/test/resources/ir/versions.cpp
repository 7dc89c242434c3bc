// What clang makes of this has exceptions, vtables, atomics, vectors, computed gotos and, with -g, debug information.
struct Shape {
    virtual ~Shape() {}
    virtual long double area() const = 0;
};

struct Square : Shape {
    long double side = 1.5L;
    long double area() const override { return side * side; }
};

typedef float Floats __attribute__((vector_size(16)));
thread_local int calls;
int first, second;
int unequal = &first + 1 != &second;
void use(Shape &, const char *);

Floats scale(Floats lanes, __int128 wide) {
    return __builtin_shufflevector(lanes, lanes, 3, 2, 1, 0) * 2 + (float)(wide >> 70);
}

int interpret(const unsigned char *code, int *shared) {
    static void *const handlers[] = {&&add, &&stop};
    Square square;
    goto *handlers[*code++];
add:
    __atomic_fetch_add(shared, ++calls, __ATOMIC_ACQ_REL);
    try {
        use(square, "text");
    } catch (int error) {
        *shared = error;
    }
    goto *handlers[*code++];
stop:
    asm volatile("" ::: "memory");
    return *shared;
}
