// The C++ side of exceptions.ll: it throws through Lathe's frames, and catches what they let pass.
struct Base { virtual ~Base() {} };
struct Derived : Base {};

extern "C" void raise_kind(int kind) {
    if (kind == 1) throw 41;
    if (kind == 2) throw 2.5;
    if (kind == 3) throw Derived();
    if (kind == 4) throw 'c';
}

// Gives what the callback returns, or 100 if an int comes out of it and 200 if anything else does.
extern "C" int guarded(int (*callback)(int), int kind) {
    try {
        return callback(kind);
    } catch (int) {
        return 100;
    } catch (...) {
        return 200;
    }
}
