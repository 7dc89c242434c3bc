package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.BitAnalysis;
import dev.lathe.analysis.KnownBits;
import dev.lathe.ir.Flags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.support.Bits;

/**
 * Drops the work that only makes bits which nobody looks at, or which are known anyway.
 *
 * <pre>
 * %h = shl %y, 8
 * %o = or %x, %h        =>   %t = and %x, 255
 * %t = and %o, 255
 * </pre>
 *
 * <p>Where a chain of instructions has no other user, their operands are changed in place. That changes bits of their
 * results, so they lose their flags, and what was known of them is forgotten.
 */
final class DemandedBits {
    private static final int DEEPEST = 4;

    private final Workbench bench;
    private final RegisterTable registers;
    private final BitAnalysis bits;
    private int changeCount;

    DemandedBits(Workbench bench) {
        this.bench = bench;
        this.registers = bench.registers;
        this.bits = bench.bits;
    }

    /** A value that can replace the instruction, or {@link Operand#NO_REGISTER}. */
    int simplify(Instruction instruction) {
        boolean discardsBits = switch (instruction.operation()) {
            case AND, OR, SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> true;
            // A promise about the bits that are cut off is worth more.
            case TRUNCATE -> instruction.flags() == 0;
            default -> false;
        };
        if (!discardsBits || !instruction.type(0).isInteger()) {
            return NO_REGISTER;
        }
        int value = reduce(instruction.result(), Bits.mask(instruction.type(0).scalarBits()), true, 0);
        return value == instruction.result() ? NO_REGISTER : value;
    }

    /** Simplifies an operand of which its instruction reads only some bits. */
    void simplifyOperand(Instruction user, int index, long demanded) {
        if (BitAnalysis.covers(user.type(index))) {
            reduceOperand(user, index, demanded, 0);
        }
    }

    private void reduceOperand(Instruction user, int index, long demanded, int depth) {
        int old = user.register(index);
        int changesBefore = changeCount;
        int value = reduce(old, demanded, registers.hasOneUse(old), depth + 1);
        if (depth > 0 && (value != old || changeCount != changesBefore)) {
            DebugTrail.alter(user);
        }
        if (value != old) {
            bench.setOperand(user, index, value);
            changeCount++;
        }
        if (changeCount != changesBefore && Operand.isVirtualDefinition(user.operand(0))) {
            user.setFlags(user.flags() & ~Flags.ALL);
            bits.forget(user.result());
        }
    }

    /** A register that agrees with {@code value} in the demanded bits. Only an exclusive value may be changed. */
    private int reduce(int value, long demanded, boolean isExclusive, int depth) {
        Instruction definition = registers.definition(value);
        if (!definition.isPlaced() || depth > DEEPEST) {
            return value;
        }
        KnownBits known = bits.known(value);
        if (known.knowsAll(demanded)) {
            return bench.builder.constant(registers.type(value), known.ones());
        }
        int bypass = bypass(definition, demanded);
        if (bypass != NO_REGISTER) {
            return reduce(bypass, demanded, false, depth + 1);
        }
        if (isExclusive) {
            reduceOperands(definition, demanded, depth);
        }
        return value;
    }

    /** An operand, or an operand's operand, that has the demanded bits already. */
    private int bypass(Instruction definition, long demanded) {
        return switch (definition.operation()) {
            case AND, OR, XOR, ADD -> {
                if (changesNothing(definition, 2, demanded)) {
                    yield definition.register(1);
                }
                yield changesNothing(definition, 1, demanded) ? definition.register(2) : NO_REGISTER;
            }
            case ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND -> {
                Instruction inner = definition.source(1);
                boolean undoes = inner.operation() == Operation.TRUNCATE && inner.type(1) == definition.type(0);
                yield undoes && Bits.fitsUnsigned(demanded, inner.type(0).scalarBits())
                        ? inner.register(1)
                        : NO_REGISTER;
            }
            case LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> {
                Instruction inner = definition.source(1);
                int amount = Shifts.constantAmount(definition);
                boolean undoes = amount > 0
                        && inner.operation() == Operation.SHIFT_LEFT
                        && Shifts.constantAmount(inner) == amount;
                yield undoes && Bits.fitsUnsigned(demanded, definition.type(0).scalarBits() - amount)
                        ? inner.register(1)
                        : NO_REGISTER;
            }
            default -> NO_REGISTER;
        };
    }

    /** Whether operand 1 or 2 leaves the demanded bits as the other has them. */
    private boolean changesNothing(Instruction definition, int index, long demanded) {
        KnownBits idle = bits.known(definition.register(index));
        KnownBits other = bits.known(definition.register(3 - index));
        long harmless = switch (definition.operation()) {
            case AND -> idle.ones() | other.zeros();
            case OR -> idle.zeros() | other.ones();
            case XOR -> idle.zeros();
            default -> Bits.mask(idle.trailingZeros());
        };
        return (demanded & ~harmless) == 0;
    }

    private void reduceOperands(Instruction definition, long demanded, int depth) {
        switch (definition.operation()) {
            case AND, OR -> {
                reduceOperand(definition, 2, demanded, depth);
                KnownBits right = bits.known(definition.register(2));
                // Only a constant is sure to go on masking these bits, whatever else is simplified.
                long masked = definition.operation() == Operation.AND ? right.zeros() : right.ones();
                reduceOperand(
                        definition, 1, registers.isLeaf(definition.register(2)) ? demanded & ~masked : demanded, depth);
            }
            case XOR -> reduceBoth(definition, 1, demanded, depth);
            case SELECT -> reduceBoth(definition, 2, demanded, depth);
            case ADD, SUBTRACT, MULTIPLY ->
                reduceBoth(definition, 1, Bits.mask(Long.SIZE - Long.numberOfLeadingZeros(demanded)), depth);
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> reduceShifted(definition, demanded, depth);
            case TRUNCATE, ZERO_EXTEND, ANY_EXTEND, SIGN_EXTEND -> reduceResized(definition, demanded, depth);
            default -> {}
        }
    }

    private void reduceBoth(Instruction definition, int firstIndex, long demanded, int depth) {
        reduceOperand(definition, firstIndex, demanded, depth);
        reduceOperand(definition, firstIndex + 1, demanded, depth);
    }

    private void reduceShifted(Instruction shift, long demanded, int depth) {
        int amount = Shifts.constantAmount(shift);
        int width = shift.type(0).scalarBits();
        if (amount < 0 || (depth == 0 && shift.hasFlag(Flags.ALL))) {
            return;
        }
        if (shift.operation() == Operation.SHIFT_LEFT) {
            reduceOperand(shift, 1, demanded >>> amount, depth);
            return;
        }
        boolean readsSign =
                shift.operation() == Operation.ARITHMETIC_SHIFT_RIGHT && !Bits.fitsUnsigned(demanded, width - amount);
        reduceOperand(
                shift, 1, Bits.zeroExtend(demanded << amount, width) | (readsSign ? 1L << (width - 1) : 0), depth);
    }

    private void reduceResized(Instruction conversion, long demanded, int depth) {
        MachineType source = conversion.type(1);
        if (!BitAnalysis.covers(source)) {
            return;
        }
        boolean readsNewBits = !Bits.fitsUnsigned(demanded, source.scalarBits());
        long sign =
                conversion.operation() == Operation.SIGN_EXTEND && readsNewBits ? 1L << (source.scalarBits() - 1) : 0;
        reduceOperand(conversion, 1, Bits.zeroExtend(demanded, source.scalarBits()) | sign, depth);
        if (!readsNewBits && canLeaveNewBitsUndefined(conversion)) {
            DebugTrail.alter(conversion);
            conversion.setOpcode(Operation.ANY_EXTEND.opcode());
            conversion.setFlags(0);
            bits.forget(conversion.result());
            changeCount++;
        }
    }

    /** A load and a boolean are extended as they are made, which spares the machine a merge with the old upper bits. */
    private boolean canLeaveNewBitsUndefined(Instruction conversion) {
        Instruction source = conversion.source(1);
        return !bench.isEarly()
                && (conversion.operation() == Operation.ZERO_EXTEND || conversion.operation() == Operation.SIGN_EXTEND)
                && !source.has(Property.READS_MEMORY)
                && source.operation() != Operation.COMPARE
                && bench.canMake(Operation.ANY_EXTEND, conversion.type(0), conversion.type(1));
    }
}
