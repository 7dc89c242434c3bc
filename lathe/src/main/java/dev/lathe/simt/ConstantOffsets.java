package dev.lathe.simt;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.ir.Flags;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;

/**
 * Pulls the constants out of the sums that make an address. Neighbouring accesses then share one base register, the
 * constant goes into the instruction for free, and {@link WideAccesses} sees that they are neighbours. It needs generic
 * SSA, and leaves dead instructions behind.
 *
 * <pre>
 * %j = add nsw %i, 3                       %w = sext %i
 * %w = sext %j                       =>    %b = pointer_add %p, (shl %w, 2)
 * %a = pointer_add %p, (shl %w, 2)         %a = pointer_add %b, 12
 * </pre>
 */
public final class ConstantOffsets {
    private static final int MOST_DEPTH = 6;

    /** Larger offsets fit no machine's instructions. */
    private static final int OFFSET_BITS = 24;

    /** What stands between a value and the address. Below an extension, only what cannot wrap is taken apart. */
    private enum Extension {
        NONE(Operation.ANY_EXTEND, 0),
        SIGN(Operation.SIGN_EXTEND, Flags.NO_SIGNED_WRAP),
        ZERO(Operation.ZERO_EXTEND, Flags.NO_UNSIGNED_WRAP);

        final Operation operation;
        final int promise;

        Extension(Operation operation, int promise) {
            this.operation = operation;
            this.promise = promise;
        }
    }

    private final RegisterTable registers;
    private final Builder builder;

    private ConstantOffsets(PassContext context) {
        registers = context.function().registers();
        builder = context.newBuilder();
    }

    public static void run(PassContext context) {
        ConstantOffsets pass = new ConstantOffsets(context);
        for (Block block : BlockOrder.of(context.function()).blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.operation() == Operation.POINTER_ADD
                        && !cursor.type(0).isVector()) {
                    pass.split(cursor);
                }
            }
        }
    }

    private void split(Instruction sum) {
        Instruction base = sum.source(1);
        boolean isDisplaced = base.operation() == Operation.POINTER_ADD && registers.isConstant(base.register(2));
        long inOffset = constantIn(sum.register(2), Extension.NONE, MOST_DEPTH);
        long constant = inOffset + (isDisplaced ? registers.constantValue(base.register(2)) : 0);
        boolean gains = isDisplaced || (inOffset != 0 && !registers.isConstant(sum.register(2)));
        if (!gains || !Bits.fitsSigned(constant, OFFSET_BITS)) {
            return;
        }
        builder.before(sum);
        MachineType type = sum.type(2);
        int variable = withoutConstant(sum.register(2), type, Extension.NONE, MOST_DEPTH);
        sum.setRegister(1, builder.binary(Operation.POINTER_ADD, (isDisplaced ? base : sum).register(1), variable));
        sum.setRegister(2, builder.constant(type, constant));
        sum.setFlags(0);
    }

    /** The constant term of a value, once it is extended. */
    private long constantIn(int value, Extension extension, int depth) {
        if (registers.isConstant(value)) {
            return extended(value, extension);
        }
        Instruction definition = registers.definition(value);
        if (depth == 0 || !canTakeApart(definition, extension)) {
            return 0;
        }
        long left = constantIn(definition.register(1), below(definition, extension), depth - 1);
        return switch (definition.operation()) {
            case ADD, OR -> left + constantIn(definition.register(2), extension, depth - 1);
            case SHIFT_LEFT -> left << registers.constantValue(definition.register(2));
            case MULTIPLY -> left * extended(definition.register(2), extension);
            default -> left;
        };
    }

    /** The value, extended to the type, less its {@link #constantIn constant term}. */
    private int withoutConstant(int value, MachineType type, Extension extension, int depth) {
        if (registers.isConstant(value)) {
            return builder.constant(type, 0);
        } else if (constantIn(value, extension, depth) == 0) {
            return builder.resize(extension.operation, type, value);
        }
        Instruction definition = registers.definition(value);
        int left = withoutConstant(definition.register(1), type, below(definition, extension), depth - 1);
        return switch (definition.operation()) {
            case ADD, OR ->
                builder.binary(
                        Operation.ADD, left, withoutConstant(definition.register(2), type, extension, depth - 1));
            case SHIFT_LEFT, MULTIPLY ->
                builder.binaryWith(definition.operation(), left, extended(definition.register(2), extension));
            default -> left;
        };
    }

    private long extended(int constant, Extension extension) {
        long value = registers.constantValue(constant);
        return extension == Extension.ZERO
                ? Bits.zeroExtend(value, registers.type(constant).bits())
                : value;
    }

    private boolean canTakeApart(Instruction definition, Extension extension) {
        boolean isExact = (definition.flags() & extension.promise) == extension.promise;
        // The extensions of two terms cost more than that of their sum.
        return switch (definition.operation()) {
            case ADD -> isExact && (extension == Extension.NONE || registers.isConstant(definition.register(2)));
            case OR ->
                definition.hasFlag(Flags.DISJOINT)
                        && (extension == Extension.NONE || registers.isConstant(definition.register(2)));
            case SHIFT_LEFT, MULTIPLY -> isExact && registers.isConstant(definition.register(2));
            case SIGN_EXTEND, ZERO_EXTEND -> extension == Extension.NONE;
            default -> false;
        };
    }

    private static Extension below(Instruction definition, Extension extension) {
        return switch (definition.operation()) {
            case SIGN_EXTEND -> Extension.SIGN;
            case ZERO_EXTEND -> Extension.ZERO;
            default -> extension;
        };
    }
}
