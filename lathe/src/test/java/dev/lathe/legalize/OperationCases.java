package dev.lathe.legalize;

import static dev.lathe.mir.MachineType.BF16;
import static dev.lathe.mir.MachineType.F128;
import static dev.lathe.mir.MachineType.F16;
import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.F80;
import static dev.lathe.mir.MachineType.I1;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.integer;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Predicate;
import dev.lathe.legalize.Reference.Shape;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every generic operation that computes, at every kind of type. The system property {@code lathe.seed} chooses other
 * values, shuffles and vector conversions, and {@code lathe.only} is a pattern for the names of the cases to keep.
 */
final class OperationCases {
    private static final List<MachineType> INTEGERS = integers(1, 3, 8, 16, 24, 32, 48, 64, 65, 96, 128, 129, 256);
    private static final List<MachineType> FLOATS = List.of(F16, BF16, F32, F64, F80, F128);
    private static final List<MachineType> LANES = Stream.concat(
                    integers(1, 3, 8, 16, 24, 32, 64, 128).stream(), FLOATS.stream())
            .toList();
    private static final List<Integer> LANE_COUNTS = List.of(1, 2, 3, 4, 5, 8, 13, 16, 32, 64);
    private static final int MOST_BITS = 512;

    private final Random random = new Random(Long.getLong("lathe.seed", 1));
    private final List<OperationCase> cases = new ArrayList<>();
    private final MachineType indexType;

    private OperationCases(MachineType indexType) {
        this.indexType = indexType;
    }

    static List<OperationCase> all(MachineType indexType) {
        OperationCases all = new OperationCases(indexType);
        for (Operation operation : Operation.values()) {
            all.enumerate(operation);
        }
        Pattern wanted = Pattern.compile(System.getProperty("lathe.only", ""));
        return all.cases.stream()
                .filter(each -> wanted.matcher(each.toString()).find())
                .toList();
    }

    /** The first fault of each operation, since one cause mostly shows at many types. */
    static String summary(List<String> faults) {
        Map<String, List<String>> byOperation = faults.stream()
                .collect(Collectors.groupingBy(
                        fault -> fault.replaceAll("(?s).*? = (\\w+).*", "$1"), TreeMap::new, Collectors.toList()));
        return byOperation.values().stream()
                .limit(12)
                .map(same -> "\n" + same.size() + " like " + same.getFirst())
                .collect(Collectors.joining());
    }

    private static List<MachineType> integers(int... widths) {
        return Arrays.stream(widths).mapToObj(MachineType::integer).toList();
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A vector that fills 128 bits, one that fills 256, and two of any length, for each type of lane. */
    private List<MachineType> vectors() {
        Set<MachineType> vectors = new LinkedHashSet<>();
        for (MachineType lane : LANES) {
            if (Bits.isPowerOfTwo(lane.bits()) && lane.bits() >= Byte.SIZE && lane.bits() <= Long.SIZE) {
                vectors.add(lane.withLanes(128 / lane.bits()));
                vectors.add(lane.withLanes(256 / lane.bits()));
            }
            vectors.add(lane.withLanes(laneCount(lane.bits())));
            vectors.add(lane.withLanes(laneCount(lane.bits())));
        }
        return List.copyOf(vectors);
    }

    private int laneCount(int laneBits) {
        return anyOf(LANE_COUNTS.stream()
                .filter(count -> count * laneBits <= MOST_BITS)
                .toList());
    }

    private List<MachineType> types() {
        return Stream.of(INTEGERS, FLOATS, vectors()).flatMap(List::stream).toList();
    }

    private static boolean isBetween(Operation operation, Operation first, Operation last) {
        return operation.compareTo(first) >= 0 && operation.compareTo(last) <= 0;
    }

    private void enumerate(Operation operation) {
        if (isBetween(operation, Operation.TRUNCATE, Operation.UNSIGNED_TO_FLOAT)) {
            conversions(operation);
            return;
        }
        for (MachineType type : types()) {
            if (type.isInteger()
                    ? isBetween(operation, Operation.ADD, Operation.SUBTRACT_WITH_BORROW)
                    : isBetween(operation, Operation.FLOAT_ADD, Operation.CANONICALIZE)) {
                arithmetic(operation, type);
            } else if (type.isVector() && isBetween(operation, Operation.BUILD_VECTOR, Operation.REDUCE)) {
                onLanes(operation, type);
            } else {
                others(operation, type);
            }
        }
        if (operation == Operation.MULTIPLY || operation == Operation.ARITHMETIC_SHIFT_RIGHT) {
            arithmetic(operation, integer(1100));
        }
    }

    private void add(
            Operation operation, List<MachineType> results, List<MachineType> operands, Integer... immediates) {
        Shape shape = new Shape(operation, results, operands, List.of(immediates));
        cases.add(OperationCase.of(shape, random.nextLong(), false));
        if (operands.size() > 1) {
            cases.add(OperationCase.of(shape, random.nextLong(), true));
        }
    }

    private void arithmetic(Operation operation, MachineType type) {
        if (operation == Operation.BYTE_SWAP && type.scalarBits() % Short.SIZE != 0) {
            return;
        }
        MachineType flag = type.withScalar(I1);
        List<MachineType> operands =
                Collections.nCopies(operation.shape().replace("d", "").length(), type);
        if (!operation.shape().startsWith("dd")) {
            add(operation, List.of(type), operands);
        } else if (operation == Operation.UNSIGNED_MULTIPLY_WIDE) {
            add(operation, List.of(type, type), operands);
        } else {
            add(operation, List.of(type, flag), operands.size() == 3 ? List.of(type, type, flag) : operands);
        }
    }

    private void conversions(Operation operation) {
        for (MachineType from :
                Stream.concat(INTEGERS.stream(), FLOATS.stream()).toList()) {
            for (MachineType to :
                    Stream.concat(INTEGERS.stream(), FLOATS.stream()).toList()) {
                if (converts(operation, to, from)) {
                    add(operation, List.of(to), List.of(from));
                }
            }
        }
        for (MachineType from : LANES) {
            for (MachineType to : LANES) {
                for (int round = 0; round < 2 && converts(operation, to, from); round++) {
                    int lanes = laneCount(Math.max(to.bits(), from.bits()));
                    add(operation, List.of(to.withLanes(lanes)), List.of(from.withLanes(lanes)));
                }
            }
        }
    }

    private static boolean converts(Operation operation, MachineType to, MachineType from) {
        return switch (operation) {
            case TRUNCATE -> to.isInteger() && from.isInteger() && to.bits() < from.bits();
            case ZERO_EXTEND, SIGN_EXTEND -> to.isInteger() && from.isInteger() && to.bits() > from.bits();
            case ANY_EXTEND -> false;
            case FLOAT_TRUNCATE -> to.isFloat() && from.isFloat() && to.bits() < from.bits();
            case FLOAT_EXTEND -> to.isFloat() && from.isFloat() && to.bits() > from.bits();
            case SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT -> to.isFloat() && from.isInteger();
            default -> to.isInteger() && from.isFloat();
        };
    }

    private void onLanes(Operation operation, MachineType type) {
        List<MachineType> vector = List.of(type);
        MachineType lane = type.scalar();
        switch (operation) {
            case BUILD_VECTOR -> add(operation, vector, Collections.nCopies(type.lanes(), lane));
            case SPLAT -> add(operation, vector, List.of(lane));
            case EXTRACT_LANE -> add(operation, List.of(lane), List.of(type, indexType));
            case INSERT_LANE -> add(operation, vector, List.of(type, lane, indexType));
            case SHUFFLE -> {
                for (int count : List.of(type.lanes(), type.lanes(), laneCount(lane.bits()), laneCount(lane.bits()))) {
                    add(operation, List.of(type.withLanes(count)), List.of(type, type), mask(count, type.lanes()));
                }
            }
            default -> {
                for (Operation combining : type.isFloat() ? floatReductions() : integerReductions()) {
                    add(operation, List.of(lane), vector, combining.ordinal());
                }
            }
        }
    }

    private static List<Operation> floatReductions() {
        return List.of(Operation.FLOAT_ADD, Operation.MIN_NUMBER, Operation.MAXIMUM);
    }

    private static List<Operation> integerReductions() {
        return List.of(
                Operation.ADD,
                Operation.MULTIPLY,
                Operation.AND,
                Operation.OR,
                Operation.XOR,
                Operation.SIGNED_MINIMUM,
                Operation.UNSIGNED_MAXIMUM);
    }

    /** Lanes in a row, at a stride, or anywhere. */
    private Integer[] mask(int count, int sourceLanes) {
        int stride = random.nextInt(4);
        int start = random.nextBoolean() ? 0 : random.nextInt(2 * sourceLanes);
        Integer[] lanes = new Integer[count];
        Arrays.setAll(
                lanes,
                lane -> stride == 3
                        ? random.nextInt(2 * sourceLanes + 1) - 1
                        : (start + lane * stride) % (2 * sourceLanes));
        return lanes;
    }

    private void others(Operation operation, MachineType type) {
        List<MachineType> one = List.of(type);
        List<MachineType> flag = List.of(type.withScalar(I1));
        switch (operation) {
            case FREEZE -> add(operation, one, one);
            case BITCAST -> bitcasts(type);
            case COMPARE, FLOAT_COMPARE -> {
                for (Predicate predicate : Predicate.values()) {
                    if (predicate.isFloat() == type.isFloat()
                            && type.isFloat() == (operation == Operation.FLOAT_COMPARE)) {
                        add(operation, flag, List.of(type, type), predicate.ordinal());
                    }
                }
            }
            case SELECT -> {
                add(operation, one, List.of(I1, type, type));
                add(operation, one, List.of(type.withScalar(I1), type, type));
            }
            case IS_FLOAT_CLASS -> {
                for (int round = 0; round < 4 && type.isFloat(); round++) {
                    add(operation, flag, one, random.nextInt(1 << 10));
                }
            }
            case MATH -> {
                if (type.isFloat() && type.lanes() <= 16) {
                    add(operation, one, List.of(type, type.withScalar(I32)));
                }
            }
            default -> atomics(operation, type);
        }
    }

    private void bitcasts(MachineType from) {
        Set<MachineType> targets = new LinkedHashSet<>(List.of(integer(from.bits())));
        for (MachineType lane : LANES) {
            if (from.bits() % lane.bits() == 0 && from.bits() / lane.bits() <= 64) {
                targets.add(lane.withLanes(from.bits() / lane.bits()));
                targets.add(lane.bits() == from.bits() ? lane : from);
            }
        }
        targets.remove(from);
        for (MachineType to : targets) {
            add(Operation.BITCAST, List.of(to), List.of(from));
            add(Operation.BITCAST, List.of(from), List.of(to));
        }
    }

    private void atomics(Operation operation, MachineType type) {
        if (type.isVector() || type.bits() < Byte.SIZE || !Bits.isPowerOfTwo(type.bits())) {
            return;
        }
        List<MachineType> one = List.of(type);
        List<MachineType> two = List.of(type, type);
        switch (operation) {
            case LOAD -> add(operation, one, one);
            case STORE -> add(operation, one, two);
            case COMPARE_EXCHANGE -> {
                if (type.isInteger()) {
                    add(operation, List.of(type, I1, type), List.of(type, type, type));
                }
            }
            case ATOMIC_UPDATE -> {
                for (AtomicUpdate update : AtomicUpdate.values()) {
                    if (update == AtomicUpdate.XCHG || update.name().startsWith("F") == type.isFloat()) {
                        add(operation, two, two, update.ordinal());
                    }
                }
            }
            default -> {}
        }
    }
}
