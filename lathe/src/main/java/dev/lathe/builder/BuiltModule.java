package dev.lathe.builder;

/** A finished module. It is immutable, and may be compiled and loaded any number of times, on any thread. */
public sealed interface BuiltModule permits FinishedModule {
    /** {@return the module as LLVM IR text} */
    String toIr();
}
