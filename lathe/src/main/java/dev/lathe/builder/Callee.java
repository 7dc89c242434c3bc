package dev.lathe.builder;

import dev.lathe.ir.InlineAssembly;
import java.util.List;

/** What can be called: a declared function, one that is being built, a pointer with a signature, or assembly text. */
public sealed interface Callee permits GlobalValue, FunctionBuilder, CallTarget {
    /** {@return the function at an address} */
    static Callee at(Value address, Signature signature) {
        return new CallTarget(address, signature.ir, List.of());
    }

    /** {@return inline assembly with side effects, whose constraints are written as in LLVM IR} */
    static Callee assembly(Signature signature, String text, String constraints) {
        InlineAssembly assembly = new InlineAssembly(Misuse.bytesOf(text), constraints, true, false, false, false);
        return new CallTarget(new Value(assembly, null), signature.ir, List.of());
    }

    /** {@return this callee, for a call that has an operand bundle such as {@code deopt} or {@code gc-live}} */
    default Callee withBundle(String tag, Value... values) {
        return CallTarget.of(this).plus(new CallTarget.Bundle(tag, List.of(values)));
    }
}
