package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineType;
import dev.lathe.transform.RuleSet;

/**
 * Arithmetic on {@code x86_fp80}.
 *
 * <p>No x87 register is allocated. A value waits in a vector register or a stack slot like any other of 16 bytes; an
 * operation pushes its operands from their slots, computes, and pops the result into its slot. The x87 stack is empty
 * between operations, and since all these instructions have side effects, nothing reorders them.
 */
final class X87Selection {
    private static final int ROUND_TO_ZERO = 0xC00;

    private final X86Selector selector;
    private final Builder builder;

    X87Selection(X86Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
    }

    void compare(int left, int right) {
        selector.targetEffect(X86Opcodes.X87_PUSH80, use(right));
        selector.targetEffect(X86Opcodes.X87_PUSH80, use(left));
        selector.targetEffect(X86Opcodes.FUCOMIPs, immediate(1));
        selector.targetEffect(X86Opcodes.FSTPs, immediate(0));
    }

    /** Pops the top of the stack as an integer. Before SSE3 only the rounding mode can make that truncate. */
    int popTruncated() {
        if (selector.has(X86Feature.SSE3)) {
            return selector.target(X86Opcodes.X87_POP_TRUNCATED, MachineType.I64);
        }
        FrameObject words = builder.function().frame().create(FrameObject.Kind.LOCAL, 2 * Short.BYTES, Short.BYTES);
        selector.targetEffect(X86Opcodes.FNSTCWm, selector.inFrame(words, 0, Short.BYTES));
        int mode = selector.target(X86Opcodes.MOVZX32rm16, MachineType.I32, selector.inFrame(words, 0, Short.BYTES));
        int truncating = selector.target(X86Opcodes.OR32ri, MachineType.I32, use(mode), immediate(ROUND_TO_ZERO));
        selector.targetEffect(
                X86Opcodes.MOV16mr,
                RuleSet.joined(selector.inFrame(words, Short.BYTES, Short.BYTES), new long[] {use(truncating)}));
        selector.targetEffect(X86Opcodes.FLDCWm, selector.inFrame(words, Short.BYTES, Short.BYTES));
        int result = selector.target(X86Opcodes.X87_POP_ROUNDED, MachineType.I64);
        selector.targetEffect(X86Opcodes.FLDCWm, selector.inFrame(words, 0, Short.BYTES));
        return result;
    }
}
