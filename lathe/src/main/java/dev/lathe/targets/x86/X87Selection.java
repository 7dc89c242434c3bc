package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.transform.RuleSet;

/**
 * Arithmetic on {@code x86_fp80}, and the rounding mode.
 *
 * <p>No x87 register is allocated. A value waits in a vector register or a stack slot like any other of 16 bytes; an
 * operation pushes its operands from their slots, computes, and pops the result into its slot. The x87 stack is empty
 * between operations, and since all these instructions have side effects, nothing reorders them.
 */
final class X87Selection {
    private static final int ROUNDING_SHIFT = 10;
    /** The control word's field for the mode: 0 to nearest, 1 down, 2 up, 3 to zero. */
    private static final int ROUNDING_BITS = 3 << ROUNDING_SHIFT;
    /** How much higher the same field lies in MXCSR. */
    private static final int SSE_FIELD_DISTANCE = 3;
    /** For each mode of the machine, from the lowest two bits up, its number in {@code FLT_ROUNDS}. */
    private static final int PORTABLE_MODES = 0b00_10_11_01;
    /** The reverse. */
    private static final int MACHINE_MODES = 0b01_10_00_11;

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
        FrameObject saved = saveControlWord();
        loadControlWord(builder.binaryWith(Operation.OR, read(saved), ROUNDING_BITS));
        int result = selector.target(X86Opcodes.X87_POP_ROUNDED, MachineType.I64);
        selector.targetEffect(X86Opcodes.FLDCWm, selector.inFrame(saved));
        return result;
    }

    /** The mode as {@code FLT_ROUNDS} counts. */
    int roundingMode() {
        int field = builder.binaryWith(Operation.AND, read(saveControlWord()), ROUNDING_BITS);
        int position = builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, field, ROUNDING_SHIFT - 1);
        return lookUp(PORTABLE_MODES, position);
    }

    /** Sets the mode of the x87 and of SSE, from a number as {@code FLT_ROUNDS} counts. */
    void setRoundingMode(int mode) {
        int field = builder.binaryWith(
                Operation.SHIFT_LEFT,
                lookUp(MACHINE_MODES, builder.binaryWith(Operation.SHIFT_LEFT, mode, 1)),
                ROUNDING_SHIFT);
        loadControlWord(replaceField(read(saveControlWord()), field, 0));
        FrameObject status = newSlot(Integer.BYTES);
        selector.targetEffect(X86Opcodes.STMXCSRm, selector.inFrame(status));
        write(status, replaceField(read(status), field, SSE_FIELD_DISTANCE));
        selector.targetEffect(X86Opcodes.LDMXCSRm, selector.inFrame(status));
    }

    /** Two bits of a table. */
    private int lookUp(int table, int position) {
        int shifted = builder.binary(Operation.LOGICAL_SHIFT_RIGHT, builder.constant(MachineType.I32, table), position);
        return builder.binaryWith(Operation.AND, shifted, 3);
    }

    private int replaceField(int word, int field, int distance) {
        int others = builder.binaryWith(Operation.AND, word, ~(ROUNDING_BITS << distance));
        return builder.binary(Operation.OR, others, builder.binaryWith(Operation.SHIFT_LEFT, field, distance));
    }

    private FrameObject saveControlWord() {
        FrameObject slot = newSlot(Short.BYTES);
        selector.targetEffect(X86Opcodes.FNSTCWm, selector.inFrame(slot));
        return slot;
    }

    private void loadControlWord(int word) {
        FrameObject slot = newSlot(Short.BYTES);
        write(slot, word);
        selector.targetEffect(X86Opcodes.FLDCWm, selector.inFrame(slot));
    }

    private FrameObject newSlot(int size) {
        return builder.function().frame().create(FrameObject.Kind.LOCAL, size, size);
    }

    private int read(FrameObject slot) {
        Opcode load = slot.size() == Short.BYTES ? X86Opcodes.MOVZX32rm16 : X86Opcodes.MOV32rm;
        return selector.target(load, MachineType.I32, selector.inFrame(slot));
    }

    private void write(FrameObject slot, int value) {
        Opcode store = slot.size() == Short.BYTES ? X86Opcodes.MOV16mr : X86Opcodes.MOV32mr;
        selector.targetEffect(store, RuleSet.joined(selector.inFrame(slot), new long[] {use(value)}));
    }
}
