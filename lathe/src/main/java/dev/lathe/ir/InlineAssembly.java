package dev.lathe.ir;

import dev.lathe.ir.IrType.PointerType;

/** The callee of a call that is assembly text. */
public record InlineAssembly(
        String text, String constraints, boolean sideEffects, boolean alignsStack, boolean intelSyntax, boolean unwinds)
        implements Value {
    @Override
    public IrType type() {
        return PointerType.DEFAULT;
    }
}
