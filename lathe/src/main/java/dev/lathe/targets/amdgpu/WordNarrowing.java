package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;

/**
 * Does in one word what IR does in 64 bits but only the low word of which is used. Optimizers widen such arithmetic,
 * since it is free on a processor; here it takes twice the registers and up to five times the instructions.
 *
 * <p>It needs a legal function, and leaves dead instructions for selection to drop.
 *
 * <pre>
 * %s:i64 = add (zext %a), %b                %s:i32 = add %a, (trunc %b)
 * %o = ashr (shl %s, 32), 30          =>    %o = shl (sext %s), 2
 * </pre>
 */
final class WordNarrowing {
    private final RegisterTable registers;
    private final Builder builder;

    private WordNarrowing(PassContext context) {
        registers = context.function().registers();
        builder = context.newBuilder();
    }

    /** Users come first, so a chain is narrowed from its end. */
    static void run(PassContext context) {
        WordNarrowing pass = new WordNarrowing(context);
        for (Instruction instruction : AllInstructions.of(context.function()).reversed()) {
            if (instruction.isPlaced() && instruction.isDead()) {
                instruction.erase();
            } else if (instruction.isPlaced()
                    && instruction.operandCount() == 3
                    && Operand.isVirtualDefinition(instruction.operand(0))
                    && instruction.type(0) == I64) {
                pass.visit(instruction);
            }
        }
    }

    private void visit(Instruction instruction) {
        builder.before(instruction);
        switch (instruction.operation()) {
            case ARITHMETIC_SHIFT_RIGHT -> exposeSignExtension(instruction);
            case AND -> {
                if (registers.isConstant(instruction.register(2), Bits.mask(Banks.WORD_BITS))) {
                    instruction.replaceWith(builder.convert(Operation.ZERO_EXTEND, I64, low(instruction.register(1))));
                } else {
                    narrow(instruction);
                }
            }
            case SHIFT_LEFT -> {
                if (isShiftWithinWord(instruction.register(2))) {
                    narrow(instruction);
                }
            }
            case ADD, SUBTRACT, MULTIPLY, OR, XOR -> narrow(instruction);
            default -> {}
        }
    }

    private boolean isShiftWithinWord(int amount) {
        return registers.isConstant(amount)
                && Long.compareUnsigned(registers.constantValue(amount), Banks.WORD_BITS) < 0;
    }

    private void exposeSignExtension(Instruction down) {
        Instruction up = down.source(1);
        int amount = down.register(2);
        if (up.operation() == Operation.SHIFT_LEFT
                && registers.isConstant(up.register(2), Banks.WORD_BITS)
                && (isShiftWithinWord(amount) || registers.isConstant(amount, Banks.WORD_BITS))) {
            int extended = builder.convert(Operation.SIGN_EXTEND, I64, low(up.register(1)));
            down.replaceWith(builder.binaryWith(
                    Operation.SHIFT_LEFT, extended, Banks.WORD_BITS - registers.constantValue(amount)));
        }
    }

    private void narrow(Instruction wide) {
        int result = wide.result();
        for (int use = 0; use < registers.useCount(result); use++) {
            Instruction user = registers.user(result, use);
            if (user.operation() != Operation.TRUNCATE || user.type(0) != I32) {
                return;
            }
        }
        int word = builder.binary(wide.operation(), low(wide.register(1)), low(wide.register(2)));
        while (registers.useCount(result) > 0) {
            registers.user(result, 0).replaceWith(word);
        }
        wide.erase();
    }

    private int low(int value) {
        Instruction maker = registers.definition(value);
        boolean isExtension = maker.operation() == Operation.ZERO_EXTEND
                || maker.operation() == Operation.SIGN_EXTEND
                || maker.operation() == Operation.ANY_EXTEND;
        return isExtension && maker.type(1) == I32
                ? maker.register(1)
                : builder.convert(Operation.TRUNCATE, I32, value);
    }
}
