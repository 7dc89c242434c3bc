package dev.lathe.targets.x86;

import dev.lathe.object.Expression;
import dev.lathe.targets.x86.X86Names.Named;
import org.jspecify.annotations.Nullable;

/** An operand as assembly text has it, before it is known which row it belongs to. */
final class X86Argument {
    enum Form {
        REGISTER,
        IMMEDIATE,
        MEMORY,
        /** An expression with nothing around it: the target of a branch, or else an absolute address. */
        BARE
    }

    /** Where it starts in the text. */
    final int start;

    Form form = Form.BARE;
    /** The register itself, or the base of an address. */
    @Nullable
    Named register;

    @Nullable
    Named index;

    long scale = 1;
    int segment;
    /** The immediate or the displacement. */
    Expression value = Expression.of(0);
    /** The size of the memory, if the text states it. */
    int bits;
    /** Whether a star marks it as the target of an indirect jump. */
    boolean indirect;

    X86Argument(int start) {
        this.start = start;
    }

    boolean isMemory() {
        return form == Form.MEMORY || form == Form.BARE;
    }

    boolean isRegister(X86Names.File file) {
        return form == Form.REGISTER && register != null && register.file() == file;
    }

    int baseNumber() {
        return register == null ? X86Code.ABSENT : register.number();
    }

    int indexNumber() {
        return index == null ? X86Code.ABSENT : index.number();
    }

    /** Whether the address is made of 32-bit registers. */
    boolean isNarrow() {
        return (register != null && register.bits() == Integer.SIZE) || (index != null && index.bits() == Integer.SIZE);
    }
}
