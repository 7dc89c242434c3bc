package dev.lathe.pipeline;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.object.Fragment;
import org.jspecify.annotations.Nullable;

/** A global that the module defines, and what has become of it. The larger of two comes first. */
final class Definition implements Comparable<Definition> {
    final Global global;
    /** Its position in the module. */
    final int number;

    final Report report = new Report();
    final int size;

    /** Whether the output needs it. */
    boolean needed;

    @Nullable
    Fragment fragment;
    /** A function's machine IR, if that is the output. */
    String text = "";

    @Nullable
    CompileException failure;

    Definition(Global global, int number) {
        this.global = global;
        this.number = number;
        size = global instanceof IrFunction function ? function.sizeEstimate() : 0;
    }

    @Override
    public int compareTo(Definition other) {
        return size != other.size ? Integer.compare(other.size, size) : Integer.compare(number, other.number);
    }
}
