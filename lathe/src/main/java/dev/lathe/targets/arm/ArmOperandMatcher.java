package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.SelectionRules;
import dev.lathe.support.Bits;

/** Finds how much of a computation an instruction can do in its second operand, or in its address. */
final class ArmOperandMatcher {
    private static final int NO_SHIFT = -1;

    private final SelectionRules selector;
    private final Builder builder;
    private final RegisterTable registers;

    ArmOperandMatcher(SelectionRules selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        registers = builder.function().registers();
    }

    static long[] constant(int value) {
        return new long[] {Operand.NONE, Operand.NONE, immediate(value)};
    }

    static long[] shifted(int register, int type, int amount) {
        return new long[] {use(register), Operand.NONE, immediate(ArmOperands.shift(type, amount))};
    }

    /** Whether the second operand at an index of a selected instruction is a register without a shift. */
    static boolean isPlainRegister(Instruction instruction, int index) {
        return Operand.isRegister(instruction.operand(index))
                && instruction.operand(index + 1) == Operand.NONE
                && instruction.operand(index + 2) == immediate(0);
    }

    long[] flexible(int value) {
        if (registers.isConstant(value) && ArmImmediates.fits((int) registers.constantValue(value))) {
            return constant((int) registers.constantValue(value));
        }
        if (!isShift(value)) {
            return shifted(value, ArmFormats.LSL, 0);
        }
        Instruction shift = registers.definition(value);
        return registers.isConstant(shift.register(2))
                ? new long[] {use(shift.register(1)), Operand.NONE, immediate(constantShift(shift))}
                : new long[] {use(shift.register(1)), use(shift.register(2)), immediate(typeOf(shift))};
    }

    /** Whether some row can take a value as a constant, if only by its twin. */
    boolean isImmediate(int value) {
        if (!registers.isConstant(value)) {
            return false;
        }
        int constant = (int) registers.constantValue(value);
        return ArmImmediates.fits(constant) || ArmImmediates.fits(~constant);
    }

    /** A shift by a constant costs nothing to repeat. One in another block stays there, where it may run less often. */
    boolean isShift(int value) {
        Instruction shift = registers.definition(value);
        if (typeOf(shift) == NO_SHIFT || !shift.isIn(selector.root().block())) {
            return false;
        }
        if (registers.isConstant(shift.register(2))) {
            long amount = registers.constantValue(shift.register(2));
            return amount > 0 && amount < Integer.SIZE;
        }
        return registers.hasOneUse(value) && shift.operation() != Operation.ROTATE_LEFT;
    }

    private static int typeOf(Instruction shift) {
        return switch (shift.operation()) {
            case SHIFT_LEFT -> ArmFormats.LSL;
            case LOGICAL_SHIFT_RIGHT -> ArmFormats.LSR;
            case ARITHMETIC_SHIFT_RIGHT -> ArmFormats.ASR;
            case ROTATE_RIGHT, ROTATE_LEFT -> ArmFormats.ROR;
            default -> NO_SHIFT;
        };
    }

    private int constantShift(Instruction shift) {
        int amount = (int) registers.constantValue(shift.register(2));
        return ArmOperands.shift(typeOf(shift), shift.operation() == Operation.ROTATE_LEFT ? -amount : amount);
    }

    /** Whether a factor is not one that a shift and a sum can stand for. */
    boolean needsMultiplier(int factor) {
        if (!registers.isConstant(factor)) {
            return true;
        }
        long value = registers.constantValue(factor);
        return value < 2 || !(Bits.isPowerOfTwo(value) || Bits.isPowerOfTwo(value - 1) || Bits.isPowerOfTwo(value + 1));
    }

    /** The base, the offset and the index of an access whose offsets have this codec. */
    long[] address(int address, int codec) {
        Instruction definition = registers.definition(address);
        if (SelectionRules.isSum(definition) && registers.isConstant(definition.register(2))) {
            return withOffset(definition.register(1), registers.constantValue(definition.register(2)), address, codec);
        }
        boolean subtracts = definition.operation() == Operation.SUBTRACT;
        if ((SelectionRules.isSum(definition) || subtracts)
                && codec != ArmFormats.FLOAT_OFFSET
                && definition.isIn(selector.root().block())) {
            return indexed(definition.register(1), definition.register(2), subtracts, codec);
        }
        return withOffset(address, 0, address, codec);
    }

    private long[] withOffset(int base, long offset, int whole, int codec) {
        Instruction definition = registers.definition(base);
        if (definition.operation() == Operation.FRAME_ADDRESS) {
            long within = Bits.signExtend(definition.immediate(2) + offset, Integer.SIZE);
            return new long[] {definition.operand(1), immediate(within), Operand.NONE};
        }
        if (definition.operation() == Operation.SYMBOL_ADDRESS
                && ArmOperands.fitsOffset(codec, definition.immediate(2) + offset)) {
            // Accesses to the fields of one variable then share its address.
            return at(
                    builder.symbolAddress(MachineType.I32, definition.symbol(1), 0), definition.immediate(2) + offset);
        }
        if (ArmOperands.fitsOffset(codec, offset)) {
            return at(base, offset);
        }
        long low = ArmOperands.lowOffset(codec, offset);
        if (low != 0 && ArmImmediates.fits((int) Math.abs(offset - low))) {
            return at(builder.offset(base, offset - low), low);
        }
        return codec == ArmFormats.FLOAT_OFFSET
                ? at(whole, 0)
                : indexed(base, builder.constant(MachineType.I32, offset), false, codec);
    }

    private static long[] at(int base, long offset) {
        return new long[] {use(base), immediate(offset), Operand.NONE};
    }

    private long[] indexed(int left, int right, boolean subtracts, int codec) {
        int direction = subtracts ? ArmOperands.SUBTRACTED : 0;
        if (codec == ArmFormats.WORD_OFFSET && isScaled(right)) {
            Instruction shift = registers.definition(right);
            return new long[] {use(left), immediate(direction | constantShift(shift)), use(shift.register(1))};
        }
        if (codec == ArmFormats.WORD_OFFSET && !subtracts && isScaled(left)) {
            return indexed(/* left= */ right, /* right= */ left, false, codec);
        }
        return new long[] {use(left), immediate(direction), use(right)};
    }

    private boolean isScaled(int index) {
        return isShift(index)
                && registers.isConstant(registers.definition(index).register(2));
    }
}
