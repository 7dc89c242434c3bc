package dev.lathe.ir;

/** Anything that can be an operand. */
public sealed interface Value permits Constant, LocalValue, InlineAssembly, Metadata {
    IrType type();
}
