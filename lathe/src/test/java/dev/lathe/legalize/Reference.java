package dev.lathe.legalize;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.WideIntegers;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * What the generic operations mean, written from their definitions and sharing nothing with the legalizer. A value is
 * the list of its lanes' bits, as numbers that are not negative. A null lane is poison, or may be one of several values.
 */
final class Reference {
    /** An instruction without its registers. */
    record Shape(Operation operation, List<MachineType> results, List<MachineType> operands, List<Integer> immediates) {
        Shape with(Operation other, MachineType result, MachineType... newOperands) {
            return new Shape(other, List.of(result), List.of(newOperands), List.of());
        }
    }

    private Reference() {}

    /** Gives the results. Throws an {@link ArithmeticException} where a division is undefined. */
    static BigInteger[][] evaluate(Shape shape, BigInteger[]... operands) {
        BigInteger[][] results = new BigInteger[shape.results().size()]
                [shape.results().getFirst().lanes()];
        BigInteger[] whole = acrossLanes(shape, operands);
        if (whole != null) {
            results[0] = whole;
            return results;
        }
        for (int lane = 0; lane < results[0].length; lane++) {
            BigInteger[] scalars = new BigInteger[operands.length];
            for (int index = 0; index < scalars.length; index++) {
                scalars[index] = operands[index][Math.min(lane, operands[index].length - 1)];
            }
            BigInteger[] outcome = onScalars(shape, scalars);
            for (int index = 0; index < results.length; index++) {
                results[index][lane] = cut(outcome[index], shape.results().get(index));
            }
        }
        return results;
    }

    static BigInteger cut(BigInteger value, MachineType type) {
        boolean fits = value == null || (value.signum() >= 0 && value.bitLength() <= type.scalarBits());
        return fits ? value : WideIntegers.zeroExtend(value, type.scalarBits());
    }

    static BigInteger join(BigInteger[] lanes, MachineType type) {
        BigInteger bits = ZERO;
        for (int lane = lanes.length - 1; lane >= 0; lane--) {
            bits = bits.shiftLeft(type.scalarBits()).or(lanes[lane]);
        }
        return bits;
    }

    static BigInteger[] split(BigInteger bits, MachineType type) {
        BigInteger[] lanes = new BigInteger[type.lanes()];
        Arrays.setAll(lanes, lane -> cut(bits.shiftRight(lane * type.scalarBits()), type));
        return lanes;
    }

    private static BigInteger[] acrossLanes(Shape shape, BigInteger[][] operands) {
        MachineType type = shape.results().getFirst();
        MachineType source = shape.operands().getFirst();
        BigInteger[] first = operands[0];
        IntFunction<BigInteger> lanes;
        switch (shape.operation()) {
            case BITCAST -> {
                return split(join(first, source), type);
            }
            case BUILD_VECTOR -> lanes = lane -> operands[lane][0];
            case SPLAT -> lanes = _ -> first[0];
            case EXTRACT_LANE -> lanes = _ -> isLane(operands[1][0], source) ? first[operands[1][0].intValue()] : null;
            case INSERT_LANE ->
                lanes = lane -> !isLane(operands[2][0], type)
                        ? null
                        : lane == operands[2][0].intValue() ? operands[1][0] : first[lane];
            case SHUFFLE ->
                lanes = lane -> laneOfTwo(operands, shape.immediates().get(lane));
            case PACK -> lanes = lane -> laneOfTwo(operands, lane);
            case CONVERT_LOW ->
                lanes = lane -> lane < first.length ? onScalars(embedded(shape, source), first[lane])[0] : null;
            case SIGN_BITS -> {
                BigInteger[] signs = Arrays.stream(first)
                        .map(lane -> lane.shiftRight(source.scalarBits() - 1))
                        .toArray(BigInteger[]::new);
                lanes = _ -> join(signs, MachineType.I1);
            }
            case REDUCE ->
                lanes = _ -> Arrays.stream(first)
                        .reduce((left, right) -> cut(onScalars(embedded(shape, source), left, right)[0], source))
                        .orElseThrow();
            default -> {
                return null;
            }
        }
        BigInteger[] result = new BigInteger[type.lanes()];
        Arrays.setAll(result, lane -> cut(lanes.apply(lane), type));
        return result;
    }

    private static Shape embedded(Shape shape, MachineType source) {
        return shape.with(
                Operation.ofOrdinal(shape.immediates().getFirst()),
                shape.results().getFirst(),
                source);
    }

    private static boolean isLane(BigInteger index, MachineType vector) {
        return index.compareTo(BigInteger.valueOf(vector.lanes())) < 0;
    }

    private static BigInteger laneOfTwo(BigInteger[][] operands, int lane) {
        return lane < 0 ? null : operands[lane / operands[0].length][lane % operands[0].length];
    }

    private static BigInteger truth(boolean value, MachineType type) {
        return !value ? ZERO : type.isVector() ? ONE.negate() : ONE;
    }

    private static BigInteger[] onScalars(Shape shape, BigInteger... operands) {
        MachineType type = shape.results().getFirst();
        MachineType source = shape.operands().getFirst();
        if (shape.operation() == Operation.SELECT) {
            BigInteger yes = cut(truth(true, source), source);
            boolean isBoolean = operands[0].signum() == 0 || operands[0].equals(yes);
            return new BigInteger[] {isBoolean ? operands[operands[0].signum() == 0 ? 2 : 1] : null};
        }
        if (shape.operation() == Operation.FREEZE || shape.operation() == Operation.COPY) {
            return operands;
        }
        if (source.isFloat()) {
            return new BigInteger[] {onFloats(shape, new ExactFloat(source), operands)};
        }
        BigInteger[] signed = new BigInteger[operands.length];
        Arrays.setAll(signed, index -> WideIntegers.signExtend(operands[index], source.scalarBits()));
        if (type.isFloat()) {
            boolean isSigned = shape.operation() == Operation.SIGNED_TO_FLOAT;
            return new BigInteger[] {new ExactFloat(type).ofInteger(isSigned ? signed[0] : operands[0])};
        }
        return shape.results().size() == 2
                ? withOverflow(shape, operands, signed)
                : new BigInteger[] {onIntegers(shape, source.scalarBits(), operands, signed)};
    }

    private static BigInteger[] withOverflow(Shape shape, BigInteger[] unsigned, BigInteger[] signed) {
        int width = shape.results().getFirst().scalarBits();
        boolean isSigned = shape.operation().name().startsWith("SIGNED");
        BigInteger[] numbers = isSigned ? signed : unsigned;
        BigInteger carry = numbers.length == 3 ? numbers[2].and(ONE) : ZERO;
        BigInteger exact = switch (shape.operation()) {
            case SIGNED_ADD_OVERFLOW, UNSIGNED_ADD_OVERFLOW, ADD_WITH_CARRY ->
                numbers[0].add(numbers[1]).add(carry);
            case SIGNED_SUBTRACT_OVERFLOW, UNSIGNED_SUBTRACT_OVERFLOW, SUBTRACT_WITH_BORROW ->
                numbers[0].subtract(numbers[1]).subtract(carry);
            default -> numbers[0].multiply(numbers[1]);
        };
        BigInteger second = shape.operation() == Operation.UNSIGNED_MULTIPLY_WIDE
                ? exact.shiftRight(width)
                : truth(
                        !saturate(exact, width, isSigned).equals(exact),
                        shape.results().get(1));
        return new BigInteger[] {exact, second};
    }

    private static BigInteger saturate(BigInteger value, int width, boolean isSigned) {
        BigInteger limit = ONE.shiftLeft(isSigned ? width - 1 : width);
        return value.min(limit.subtract(ONE)).max(isSigned ? limit.negate() : ZERO);
    }

    private static BigInteger onIntegers(Shape shape, int width, BigInteger[] unsigned, BigInteger[] signed) {
        Operation operation = shape.operation();
        boolean isSigned = operation.name().startsWith("SIGN") || operation == Operation.ARITHMETIC_SHIFT_RIGHT;
        BigInteger[] numbers = isSigned ? signed : unsigned;
        BigInteger left = numbers[0];
        BigInteger right = numbers[numbers.length - 1];
        BigInteger amount = unsigned[unsigned.length - 1];
        int distance = amount.mod(BigInteger.valueOf(width)).intValue();
        boolean inRange = amount.equals(BigInteger.valueOf(distance));
        return switch (operation) {
            case ADD -> left.add(right);
            case SUBTRACT -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case SIGNED_DIVIDE, UNSIGNED_DIVIDE -> quotient(left, right, width, isSigned);
            case SIGNED_REMAINDER, UNSIGNED_REMAINDER ->
                left.subtract(quotient(left, right, width, isSigned).multiply(right));
            case AND -> left.and(right);
            case OR -> left.or(right);
            case XOR -> left.xor(right);
            case SHIFT_LEFT -> inRange ? left.shiftLeft(distance) : null;
            case LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> inRange ? left.shiftRight(distance) : null;
            case ROTATE_LEFT, FUNNEL_SHIFT_LEFT ->
                left.shiftLeft(width).or(numbers[numbers.length - 2]).shiftRight(width - distance);
            case ROTATE_RIGHT, FUNNEL_SHIFT_RIGHT ->
                left.shiftLeft(width).or(numbers[numbers.length - 2]).shiftRight(distance);
            case SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH ->
                left.multiply(right).shiftRight(width);
            case SIGNED_MINIMUM, UNSIGNED_MINIMUM -> left.min(right);
            case SIGNED_MAXIMUM, UNSIGNED_MAXIMUM -> left.max(right);
            case ABSOLUTE -> signed[0].abs();
            case COUNT_LEADING_ZEROS -> BigInteger.valueOf(width - left.bitLength());
            case COUNT_TRAILING_ZEROS -> BigInteger.valueOf(left.setBit(width).getLowestSetBit());
            case COUNT_ONES -> BigInteger.valueOf(left.bitCount());
            case BYTE_SWAP -> reverse(left, MachineType.I8.withLanes(width / Byte.SIZE));
            case BIT_REVERSE -> reverse(left, MachineType.I1.withLanes(width));
            case SIGNED_ADD_SATURATING, UNSIGNED_ADD_SATURATING -> saturate(left.add(right), width, isSigned);
            case SIGNED_SUBTRACT_SATURATING, UNSIGNED_SUBTRACT_SATURATING ->
                saturate(left.subtract(right), width, isSigned);
            case SIGNED_SHIFT_SATURATING, UNSIGNED_SHIFT_SATURATING ->
                inRange ? saturate(left.shiftLeft(distance), width, isSigned) : null;
            case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND -> left;
            case ANY_EXTEND ->
                BigInteger.valueOf(0x5555_5555_5555_5555L).shiftLeft(width).or(left);
            case COMPARE -> {
                Predicate predicate = Predicate.ofOrdinal(shape.immediates().getFirst());
                BigInteger[] compared = predicate.isSigned() ? signed : unsigned;
                yield truth(
                        predicate.holdsFor(compared[0].compareTo(compared[1])),
                        shape.results().getFirst());
            }
            default -> throw new IllegalArgumentException("no meaning for " + shape);
        };
    }

    private static BigInteger quotient(BigInteger left, BigInteger right, int width, boolean isSigned) {
        BigInteger quotient = left.divide(right);
        if (!saturate(quotient, width, isSigned).equals(quotient)) {
            throw new ArithmeticException("a quotient overflows");
        }
        return quotient;
    }

    private static BigInteger reverse(BigInteger value, MachineType fields) {
        return join(Arrays.asList(split(value, fields)).reversed().toArray(BigInteger[]::new), fields);
    }

    private static BigInteger onFloats(Shape shape, ExactFloat format, BigInteger[] operands) {
        MachineType type = shape.results().getFirst();
        BigInteger left = operands[0];
        BigInteger right = operands[Math.min(operands.length - 1, 1)];
        return switch (shape.operation()) {
            case FLOAT_ADD -> format.add(left, right);
            case FLOAT_SUBTRACT -> format.add(left, format.withSign(right, !format.isNegative(right)));
            case FLOAT_MULTIPLY -> format.multiply(left, right);
            case FLOAT_DIVIDE -> format.divide(left, right);
            case FLOAT_REMAINDER -> format.remainder(left, right);
            case FLOAT_NEGATE -> format.withSign(left, !format.isNegative(left));
            case FLOAT_ABSOLUTE -> format.withSign(left, false);
            case COPY_SIGN -> format.withSign(left, format.isNegative(right));
            case SQUARE_ROOT -> format.squareRoot(left);
            case FUSED_MULTIPLY_ADD -> format.multiplyAdd(left, right, operands[2]);
            case MULTIPLY_ADD -> {
                BigInteger fused = format.multiplyAdd(left, right, operands[2]);
                yield fused.equals(format.add(format.multiply(left, right), operands[2])) ? fused : null;
            }
            case MIN_NUMBER, MAX_NUMBER, MINIMUM, MAXIMUM, MINIMUM_NUMBER, MAXIMUM_NUMBER ->
                extremum(shape.operation(), format, left, right);
            case CANONICALIZE -> left;
            case MATH -> format.scale(format, left, right.intValue());
            case IS_FLOAT_CLASS -> truth((shape.immediates().getFirst() >> format.classOf(left) & 1) != 0, type);
            case FLOAT_COMPARE -> truth((shape.immediates().getFirst() & outcome(format, left, right)) != 0, type);
            case FLOAT_TRUNCATE, FLOAT_EXTEND -> new ExactFloat(type).scale(format, left, 0);
            case FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED, FLOAT_TO_SIGNED_SATURATING, FLOAT_TO_UNSIGNED_SATURATING ->
                toInteger(shape.operation(), format, left, type.scalarBits());
            default -> format.roundToInteger(shape.operation(), left);
        };
    }

    /** The bit of a float predicate's ordinal that decides it. */
    static int outcome(ExactFloat format, BigInteger left, BigInteger right) {
        if (format.isNan(left) || format.isNan(right)) {
            return 8;
        }
        int order = format.compare(left, right);
        return order == 0 ? 1 : order > 0 ? 2 : 4;
    }

    private static BigInteger extremum(Operation operation, ExactFloat format, BigInteger left, BigInteger right) {
        boolean wantsLess = operation.name().startsWith("MIN");
        if (format.isNan(left) || format.isNan(right)) {
            return !operation.name().endsWith("NUMBER") ? format.nan() : format.isNan(left) ? right : left;
        }
        if (format.compare(left, right) != 0 || left.equals(right)) {
            return (format.compare(left, right) < 0) == wantsLess ? left : right;
        }
        boolean ordersZeros = operation != Operation.MIN_NUMBER && operation != Operation.MAX_NUMBER;
        return ordersZeros ? format.withSign(left, wantsLess) : null;
    }

    private static BigInteger toInteger(Operation operation, ExactFloat format, BigInteger bits, int width) {
        boolean saturates = operation.name().endsWith("SATURATING");
        if (format.isNan(bits)) {
            return saturates ? ZERO : null;
        }
        BigInteger beyond = BigInteger.valueOf(format.isNegative(bits) ? -1 : 1).shiftLeft(width + 1);
        BigInteger exact = format.isInfinite(bits) ? beyond : format.toInteger(bits);
        BigInteger fitted = saturate(exact, width, !operation.name().contains("UNSIGNED"));
        return saturates || fitted.equals(exact) ? fitted : null;
    }

    /** What an atomic update leaves in memory. */
    static BigInteger[] update(AtomicUpdate update, MachineType type, BigInteger[] old, BigInteger[] operand) {
        Operation operation = switch (update) {
            case SUB -> Operation.SUBTRACT;
            case MAX -> Operation.SIGNED_MAXIMUM;
            case MIN -> Operation.SIGNED_MINIMUM;
            case UMAX -> Operation.UNSIGNED_MAXIMUM;
            case UMIN -> Operation.UNSIGNED_MINIMUM;
            case FADD -> Operation.FLOAT_ADD;
            case FSUB -> Operation.FLOAT_SUBTRACT;
            case FMAX -> Operation.MAX_NUMBER;
            case FMIN -> Operation.MIN_NUMBER;
            case FMAXIMUM -> Operation.MAXIMUM;
            case FMINIMUM -> Operation.MINIMUM;
            case USUB_SAT -> Operation.UNSIGNED_SUBTRACT_SATURATING;
            case ADD, AND, OR, XOR -> Operation.valueOf(update.name());
            default -> null;
        };
        if (operation != null) {
            return evaluate(new Shape(operation, List.of(type), List.of(type, type), List.of()), old, operand)[0];
        }
        int order = old[0].compareTo(operand[0]);
        BigInteger result = switch (update) {
            case NAND -> old[0].and(operand[0]).not();
            case UINC_WRAP -> order >= 0 ? ZERO : old[0].add(ONE);
            case UDEC_WRAP -> old[0].signum() == 0 || order > 0 ? operand[0] : old[0].subtract(ONE);
            case USUB_COND -> order >= 0 ? old[0].subtract(operand[0]) : old[0];
            default -> operand[0];
        };
        return new BigInteger[] {cut(result, type)};
    }
}
