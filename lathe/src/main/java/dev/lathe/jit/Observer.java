package dev.lathe.jit;

/** A tool that is told about loaded code. */
enum Observer {
    GDB,
    PERF
}
