// A function with a frame, and a kernel that stores on line 10.
__attribute__((noinline)) int pick(int index) {
    volatile int table[8];
    table[index] = 1;
    return table[2];
}

kernel void fill(global int *out, int count) {
    int picked = pick(count);
    out[count] = picked;
}
