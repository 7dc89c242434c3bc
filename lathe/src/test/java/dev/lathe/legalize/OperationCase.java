package dev.lathe.legalize;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.legalize.Reference.Shape;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.WideIntegers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One operation at certain types, as a function that loads its operands from slots of one buffer and stores its results
 * in slots of the same. An atomic operation works on its first operand's slot, whose new contents are its last result.
 *
 * @param seed chooses the values, and the ways in which they reach the operation and leave it
 * @param constant the last operand, if that is not loaded; else empty
 */
record OperationCase(Shape shape, long seed, List<BigInteger> constant) {
    private static final int SLOT_BYTES = 160;
    private static final byte UNTOUCHED = (byte) 0xA5;

    /** How an integer operand is made, which decides what the bits above it hold. */
    enum Arrival {
        LOADED,
        TRUNCATED,
        SHIFTED,
        MERGED
    }

    /** The buffer before the function runs, and what its results should be. */
    static final class Sample {
        final byte[] buffer;
        final List<BigInteger[]> operands;
        final List<BigInteger[]> expected;

        Sample(byte[] buffer, List<BigInteger[]> operands, List<BigInteger[]> expected) {
            this.buffer = buffer;
            this.operands = operands;
            this.expected = expected;
        }
    }

    static OperationCase of(Shape shape, long seed, boolean hasConstant) {
        OperationCase loaded = new OperationCase(shape, seed, List.of());
        return hasConstant ? new OperationCase(shape, seed, loaded.constantOperand(new Random(seed))) : loaded;
    }

    private List<BigInteger> constantOperand(Random random) {
        BigInteger[] lanes = operands(random).getLast();
        if (random.nextBoolean()) {
            Arrays.fill(lanes, lanes[0]);
        }
        return List.of(lanes);
    }

    Operation operation() {
        return shape.operation();
    }

    boolean isAtomic() {
        return operation().opcode().has(Property.READS_MEMORY | Property.WRITES_MEMORY);
    }

    boolean isConstant(int operand) {
        return !constant.isEmpty() && operand == shape.operands().size() - 1;
    }

    Arrival arrival(int operand) {
        Arrival arrival = Arrival.values()[new Random(seed * 31 + operand).nextInt(1 << 20) % Arrival.values().length];
        boolean needsInteger = arrival == Arrival.TRUNCATED || arrival == Arrival.SHIFTED;
        return (needsInteger && !shape.operands().get(operand).isInteger()) || (isAtomic() && operand == 0)
                ? Arrival.LOADED
                : arrival;
    }

    /** A truncated operand has garbage above it in memory, and a shifted one has it below. */
    MachineType loadedType(int operand) {
        MachineType type = shape.operands().get(operand);
        return arrival(operand) == Arrival.TRUNCATED || arrival(operand) == Arrival.SHIFTED ? wider(type) : type;
    }

    static MachineType wider(MachineType type) {
        int bits = type.scalarBits();
        return type.withScalar(MachineType.integer(
                bits < Long.SIZE ? Math.max(Integer.highestOneBit(bits) * 2, Byte.SIZE) : bits + 8));
    }

    /** Some integer results are extended before they are stored, which shows a false claim about their upper bits. */
    Operation extension() {
        return List.of(Operation.COPY, Operation.ZERO_EXTEND, Operation.SIGN_EXTEND)
                .get(Math.floorMod(seed, 3));
    }

    MachineType storedType(int result) {
        MachineType type = shape.results().get(result);
        return type.isInteger() && extension() != Operation.COPY ? wider(type) : type;
    }

    /** A small atomic operand lies off the start of its word. */
    int operandOffset(int operand) {
        int bytes = shape.operands().get(operand).bytes();
        return operand * SLOT_BYTES + (isAtomic() && operand == 0 && bytes <= 2 ? 2 : 0);
    }

    int resultOffset(int result) {
        return (shape.operands().size() + result) * SLOT_BYTES;
    }

    /** Samples on which the operation is defined. There may be fewer than were asked for. */
    List<Sample> samples(int count) {
        Random random = new Random(seed);
        List<Sample> samples = new ArrayList<>();
        for (int attempt = 0; attempt < 4 * count && samples.size() < count; attempt++) {
            List<BigInteger[]> operands = operands(random);
            try {
                samples.add(new Sample(buffer(operands, random), operands, expected(operands)));
            } catch (ArithmeticException undefined) {
                // A division by zero, or one that overflows, has no right result.
            }
        }
        return samples;
    }

    private List<BigInteger[]> operands(Random random) {
        Boundaries boundaries = new Boundaries(random);
        List<BigInteger[]> operands = new ArrayList<>();
        for (int index = 0; index < shape.operands().size(); index++) {
            MachineType type = shape.operands().get(index);
            int limit = limitOf(index);
            BigInteger[] value = limit > 0 ? boundaries.below(limit, type) : boundaries.value(type);
            if (index > 0 && limit == 0 && type == shape.operands().get(index - 1) && random.nextInt(5) == 0) {
                value = operands.getLast().clone();
            }
            if (index == 1 && operation().opcode().has(Property.MAY_TRAP)) {
                BigInteger[] divisor = value;
                Arrays.setAll(divisor, lane -> divisor[lane].max(BigInteger.ONE));
            }
            operands.add(isConstant(index) ? constant.toArray(BigInteger[]::new) : value);
        }
        return operands;
    }

    /** A bound for an operand of which most values would give poison, or 0. */
    private int limitOf(int operand) {
        MachineType first = shape.operands().getFirst();
        boolean isLast = operand == shape.operands().size() - 1;
        return switch (operation()) {
            case SHIFT_LEFT,
                    LOGICAL_SHIFT_RIGHT,
                    ARITHMETIC_SHIFT_RIGHT,
                    SIGNED_SHIFT_SATURATING,
                    UNSIGNED_SHIFT_SATURATING -> isLast ? first.scalarBits() : 0;
            case EXTRACT_LANE, INSERT_LANE -> isLast ? first.lanes() + 1 : 0;
            case MATH -> isLast ? 40 : 0;
            case REDUCE -> first.isFloat() ? 16 : 0;
            default -> 0;
        };
    }

    private List<BigInteger[]> expected(List<BigInteger[]> operands) {
        BigInteger[] first = operands.getFirst();
        MachineType type = shape.operands().getFirst();
        List<BigInteger[]> results = switch (operation()) {
            case LOAD -> List.<BigInteger[]>of(first);
            case STORE -> List.<BigInteger[]>of(operands.get(1));
            case ATOMIC_UPDATE ->
                List.of(
                        first,
                        Reference.update(
                                AtomicUpdate.values()[shape.immediates().getFirst()], type, first, operands.get(1)));
            case COMPARE_EXCHANGE -> {
                boolean matches = Arrays.equals(first, operands.get(1));
                BigInteger[] flag = {matches ? BigInteger.ONE : BigInteger.ZERO};
                yield List.of(first, flag, matches ? operands.get(2) : first);
            }
            default -> List.of(Reference.evaluate(shape, operands.toArray(BigInteger[][]::new)));
        };
        return IntStream.range(0, results.size())
                .mapToObj(index -> extended(results.get(index), index))
                .toList();
    }

    private BigInteger[] extended(BigInteger[] lanes, int result) {
        int width = shape.results().get(result).scalarBits();
        return Arrays.stream(lanes)
                .map(lane -> lane != null && extension() == Operation.SIGN_EXTEND
                        ? WideIntegers.signExtend(lane, width)
                        : lane)
                .map(lane -> Reference.cut(lane, storedType(result)))
                .toArray(BigInteger[]::new);
    }

    private byte[] buffer(List<BigInteger[]> operands, Random random) {
        byte[] buffer = new byte[resultOffset(shape.results().size())];
        Arrays.fill(buffer, UNTOUCHED);
        for (int index = 0; index < operands.size(); index++) {
            MachineType loaded = loadedType(index);
            int width = shape.operands().get(index).scalarBits();
            int spare = loaded.scalarBits() - width;
            boolean isShifted = arrival(index) == Arrival.SHIFTED;
            BigInteger[] lanes = Arrays.stream(operands.get(index))
                    .map(lane -> isShifted
                            ? lane.shiftLeft(spare).or(new BigInteger(spare, random))
                            : new BigInteger(spare, random).shiftLeft(width).or(lane))
                    .toArray(BigInteger[]::new);
            write(buffer, operandOffset(index), loaded.bytes(), Reference.join(lanes, loaded));
        }
        return buffer;
    }

    static void write(byte[] memory, int address, int size, BigInteger bits) {
        byte[] bytes = bits.toByteArray();
        for (int index = 0; index < size; index++) {
            memory[address + index] = index < bytes.length ? bytes[bytes.length - 1 - index] : 0;
        }
    }

    static BigInteger read(byte[] memory, int address, int size) {
        byte[] bytes = new byte[size];
        for (int index = 0; index < size; index++) {
            bytes[size - 1 - index] = memory[address + index];
        }
        return new BigInteger(1, bytes);
    }

    /** What is wrong with the buffer that the function left, or null. */
    String fault(Sample sample, byte[] after) {
        byte[] rest = after.clone();
        for (int result = 0; result < shape.results().size(); result++) {
            MachineType type = storedType(result);
            BigInteger[] actual = Reference.split(read(after, resultOffset(result), type.bytes()), type);
            if (!matches(sample.expected.get(result), actual, type)) {
                return this + " of "
                        + sample.operands.stream().map(OperationCase::hex).toList() + ": result " + result + " is "
                        + hex(actual) + ", not " + hex(sample.expected.get(result));
            }
            Arrays.fill(rest, resultOffset(result), resultOffset(result) + type.bytes(), UNTOUCHED);
        }
        System.arraycopy(
                sample.buffer,
                operandOffset(0),
                rest,
                operandOffset(0),
                loadedType(0).bytes());
        return Arrays.equals(rest, sample.buffer) ? null : this + " writes outside its results";
    }

    private static boolean matches(BigInteger[] expected, BigInteger[] actual, MachineType type) {
        return IntStream.range(0, expected.length)
                .allMatch(lane -> expected[lane] == null
                        || expected[lane].equals(actual[lane])
                        || (type.isFloat()
                                && new ExactFloat(type).isNan(expected[lane])
                                && new ExactFloat(type).isNan(actual[lane])));
    }

    private static String hex(BigInteger[] lanes) {
        return Arrays.stream(lanes)
                .map(lane -> lane == null ? "_" : lane.toString(16))
                .collect(Collectors.joining(" ", "<", ">"));
    }

    @Override
    public String toString() {
        List<Arrival> arrivals = IntStream.range(0, shape.operands().size())
                .mapToObj(this::arrival)
                .limit(3)
                .toList();
        return shape.results() + " = " + operation().mnemonic() + " " + shape.operands() + " " + shape.immediates()
                + " " + arrivals + (constant.isEmpty() ? "" : " by a constant") + " then " + extension();
    }
}
