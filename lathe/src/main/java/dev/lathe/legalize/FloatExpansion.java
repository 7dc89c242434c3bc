package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.Legality;
import java.math.BigInteger;

/** Does the float arithmetic that a machine lacks: on the bits, at a wider type, in simpler steps or by the library. */
final class FloatExpansion extends Expansion {
    private final MachineType bitsType;

    FloatExpansion(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
        this.bitsType = type.asInteger();
    }

    /** Gives no register for a vector that has to go lane by lane. */
    int rewrite(Legality.Action action) {
        if (action == Legality.Action.LIBRARY) {
            return type.isVector() ? NO_REGISTER : new FloatLibrary(code, instruction).call();
        }
        int result = !type.isVector() || code.has(Operation.AND, bitsType) ? onBits() : NO_REGISTER;
        if (result != NO_REGISTER) {
            return result;
        }
        if (type.scalarBits() == Short.SIZE || action == Legality.Action.WIDEN) {
            return type.isVector() && operation == Operation.MATH ? NO_REGISTER : promote();
        }
        result = !type.isVector() || code.has(Operation.FLOAT_ADD, type) ? inSimplerSteps() : NO_REGISTER;
        return result != NO_REGISTER || type.isVector() ? result : new FloatLibrary(code, instruction).call();
    }

    private int onBits() {
        return switch (operation) {
            case FLOAT_NEGATE -> code.bitcast(type, code.xor(code.bitsOf(operand(1)), code.signBit(bitsType)));
            case FLOAT_ABSOLUTE -> code.bitcast(type, magnitude(operand(1)));
            case COPY_SIGN -> {
                int sign = code.and(code.bitsOf(operand(2)), code.signBit(bitsType));
                yield code.bitcast(type, code.or(magnitude(operand(1)), sign));
            }
            case IS_FLOAT_CLASS -> new FloatClasses(code, operand(1)).test((int) instruction.immediate(2));
            default -> NO_REGISTER;
        };
    }

    private int magnitude(int value) {
        return code.and(code.bitsOf(value), code.lowBits(bitsType, type.scalarBits() - 1));
    }

    /** A {@code float} has more than twice the precision of a 16-bit type, so rounding twice changes nothing. */
    private int promote() {
        if (operation == Operation.FUSED_MULTIPLY_ADD && type.scalarBits() == Short.SIZE) {
            return code.convert(Operation.FLOAT_TRUNCATE, type, fusedInDouble());
        }
        MachineType wide = type.withScalar(type.scalarBits() == Short.SIZE ? MachineType.F32 : MachineType.F64);
        if (operation == Operation.MULTIPLY_ADD) {
            return multiplyThenAdd();
        }
        MachineType resultType = instruction.type(0) == type ? wide : instruction.type(0);
        int result = code.registers().create(resultType);
        long[] operands = instruction.operands();
        operands[0] = Operand.define(result);
        for (int index = 1; index < operands.length; index++) {
            if (Operand.isVirtual(operands[index]) && instruction.type(index) == type) {
                operands[index] = Operand.use(code.convert(Operation.FLOAT_EXTEND, wide, operand(index)));
            }
        }
        code.place(instruction.copyWith(operands));
        result = code.values().current(result);
        return resultType == wide ? code.convert(Operation.FLOAT_TRUNCATE, type, result) : result;
    }

    /**
     * The product is exact in a {@code double}. The sum is rounded to odd, by its exact error, so that rounding it
     * again is the same as rounding once.
     */
    private int fusedInDouble() {
        MachineType wide = type.withScalar(MachineType.F64);
        int left = code.convert(Operation.FLOAT_EXTEND, wide, operand(1));
        int right = code.convert(Operation.FLOAT_EXTEND, wide, operand(2));
        int addend = code.convert(Operation.FLOAT_EXTEND, wide, operand(3));
        int product = code.binary(Operation.FLOAT_MULTIPLY, left, right);
        int sum = code.binary(Operation.FLOAT_ADD, product, addend);
        int ofAddend = minus(sum, product);
        int error = code.binary(Operation.FLOAT_ADD, minus(product, minus(sum, ofAddend)), minus(addend, ofAddend));
        int bits = code.bitsOf(sum);
        int towardZero = code.add(bits, code.signMask(code.xor(bits, code.bitsOf(error))));
        int isInexact = code.compare(Predicate.FLOAT_ONE, error, code.constant(wide, 0));
        return code.bitcast(wide, code.select(isInexact, code.with(Operation.OR, towardZero, 1), bits));
    }

    private int minus(int left, int right) {
        return code.binary(Operation.FLOAT_SUBTRACT, left, right);
    }

    private int inSimplerSteps() {
        return switch (operation) {
            case MULTIPLY_ADD ->
                code.has(Operation.FUSED_MULTIPLY_ADD, type)
                        ? code.ternary(Operation.FUSED_MULTIPLY_ADD, operand(1), operand(2), operand(3))
                        : multiplyThenAdd();
            case MIN_NUMBER -> preferringNumber(Predicate.FLOAT_OLT);
            case MAX_NUMBER -> preferringNumber(Predicate.FLOAT_OGT);
            case MINIMUM_NUMBER, MINIMUM -> extremum(Predicate.FLOAT_OLT, Operation.OR);
            case MAXIMUM_NUMBER, MAXIMUM -> extremum(Predicate.FLOAT_OGT, Operation.AND);
            case CANONICALIZE -> {
                int one = code.constant(type, FloatFormat.of(type).powerOfTwo(0));
                yield code.binary(Operation.FLOAT_MULTIPLY, operand(1), one, InstructionFlags.PINNED);
            }
            case ROUND_AWAY -> roundAway(operand(1));
            default -> NO_REGISTER;
        };
    }

    private int multiplyThenAdd() {
        int product = code.binary(Operation.FLOAT_MULTIPLY, operand(1), operand(2), instruction.flags());
        return code.binary(Operation.FLOAT_ADD, product, operand(3), instruction.flags());
    }

    private int isNotANumber(int value) {
        return code.compare(Predicate.FLOAT_UNO, value, value);
    }

    /** The better operand, or the right one if either is a NaN. */
    private int better(Predicate predicate) {
        return code.select(code.compare(predicate, operand(1), operand(2)), operand(1), operand(2));
    }

    private int preferringNumber(Predicate predicate) {
        return instruction.hasFlag(Flags.NO_NANS)
                ? better(predicate)
                : code.select(isNotANumber(operand(2)), operand(1), better(predicate));
    }

    /** Equal operands differ at most in the sign of zero, which {@code mergeSigns} settles. */
    private int extremum(Predicate predicate, Operation mergeSigns) {
        int left = operand(1);
        int right = operand(2);
        boolean prefersNumber = operation == Operation.MINIMUM_NUMBER || operation == Operation.MAXIMUM_NUMBER;
        int result = prefersNumber ? preferringNumber(predicate) : better(predicate);
        if (!instruction.hasFlag(Flags.NO_SIGNED_ZEROS)) {
            int merged = code.bitcast(type, code.binary(mergeSigns, code.bitsOf(left), code.bitsOf(right)));
            result = code.select(code.compare(Predicate.FLOAT_OEQ, left, right), merged, result);
        }
        if (instruction.hasFlag(Flags.NO_NANS)) {
            return result;
        }
        int givesNan = prefersNumber ? isNotANumber(result) : code.compare(Predicate.FLOAT_UNO, left, right);
        return code.select(givesNan, code.binary(Operation.FLOAT_ADD, left, right), result);
    }

    /** Adding a whole half would round the largest number below one half up to one. */
    private int roundAway(int value) {
        if (!code.has(Operation.ROUND_TO_ZERO, type)
                || type == MachineType.F80
                || instruction.hasFlag(InstructionFlags.PINNED)) {
            return NO_REGISTER;
        }
        int almostHalf = code.constant(type, FloatFormat.of(type).powerOfTwo(-1).subtract(BigInteger.ONE));
        int step = code.binary(Operation.COPY_SIGN, almostHalf, value);
        return code.unary(Operation.ROUND_TO_ZERO, code.binary(Operation.FLOAT_ADD, value, step));
    }
}
