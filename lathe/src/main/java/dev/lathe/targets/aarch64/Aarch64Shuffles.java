package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I8;
import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.MOV_LANE;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VDUP_LANE;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VEXT;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VINS_LANE;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VREV16;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VREV32;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VREV64;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VTBL1;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VTBX1;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VTRN1;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VTRN2;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VUZP1;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VUZP2;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VZIP1;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.VZIP2;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import org.jspecify.annotations.Nullable;

/** Selects one shuffle: as a single permuting instruction if there is one, at any width of lane; else by a table. */
final class Aarch64Shuffles {
    private static final int OUT_OF_TABLE = 0xFF;

    private final Aarch64Selector selector;
    private final Builder builder;
    private final MachineType type;
    private int first;
    private int second;

    /** Where each lane comes from, or -1. If the sources are one, all are in the first. */
    private int[] lanes;

    Aarch64Shuffles(Aarch64Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        Instruction shuffle = selector.root();
        type = shuffle.type(0);
        first = shuffle.register(1);
        second = shuffle.register(2);
        lanes = new int[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = (int) shuffle.immediate(3 + lane);
        }
    }

    /** Whether an instruction takes the upper half of a 128-bit vector. */
    static boolean isUpperHalf(Instruction slice) {
        return slice.operation() == Operation.SHUFFLE
                && slice.type(0).bits() < slice.type(1).bits()
                && slice.immediate(3) != 0;
    }

    int select() {
        if (builder.type(first).bits() > type.bits()) {
            return lanes[0] == 0
                    ? selector.lowBitsOf(first)
                    : make(MOV_LANE, use(first), immediate(1), immediate(Aarch64Shapes.TWO_DOUBLES));
        } else if (builder.type(first).bits() < type.bits()) {
            return isUndefined(second) ? selector.lowBitsOf(first) : joined();
        }
        dropUnusedSource();
        do {
            int result = inOneStep();
            if (result == NO_REGISTER && first != second) {
                exchangeSources();
                result = inOneStep();
            }
            if (result != NO_REGISTER) {
                return result;
            }
        } while (widenLanes());
        return inSeveralSteps();
    }

    private boolean isUndefined(int vector) {
        return builder.function().registers().definition(vector).operation() == Operation.UNDEFINED;
    }

    private int joined() {
        MachineType whole =
                builder.type(first).withLanes(2 * builder.type(first).lanes());
        return selector.target(VZIP1, whole, use(first), use(second), immediate(Aarch64Shapes.TWO_DOUBLES));
    }

    private void dropUnusedSource() {
        boolean usesFirst = false;
        boolean usesSecond = false;
        for (int lane : lanes) {
            usesFirst |= lane >= 0 && lane < lanes.length && !isUndefined(first);
            usesSecond |= lane >= lanes.length && !isUndefined(second);
        }
        if (first == second || !usesFirst || !usesSecond) {
            first = usesFirst ? first : second;
            second = first;
            for (int lane = 0; lane < lanes.length; lane++) {
                lanes[lane] = lanes[lane] < 0 ? -1 : lanes[lane] % lanes.length;
            }
        }
    }

    private void exchangeSources() {
        int other = first;
        first = second;
        second = other;
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = lanes[lane] < 0 ? -1 : lanes[lane] ^ lanes.length;
        }
    }

    /** Takes the lanes in pairs, if each pair stays together. */
    private boolean widenLanes() {
        if (laneBytes() == Long.BYTES || lanes.length == 2) {
            return false;
        }
        int[] wider = new int[lanes.length / 2];
        for (int lane = 0; lane < wider.length; lane++) {
            int low = lanes[2 * lane];
            int high = lanes[2 * lane + 1];
            wider[lane] = Math.max(low, high) >> 1;
            if ((low >= 0 && low != 2 * wider[lane]) || (high >= 0 && high != 2 * wider[lane] + 1)) {
                return false;
            }
        }
        lanes = wider;
        return true;
    }

    private int laneBytes() {
        return type.bytes() / lanes.length;
    }

    private long shape() {
        return immediate(Aarch64Shapes.of(laneBytes(), type.bytes()));
    }

    private int make(Opcode row, long... sources) {
        return selector.target(row, type, sources);
    }

    /** The patterns that one instruction has. Each has a parameter: which half, or how far. */
    private enum Pattern {
        ROTATED,
        SPREAD,
        MIRRORED,
        ZIPPED,
        UNZIPPED,
        TRANSPOSED;

        int sourceOf(int lane, int count, int parameter) {
            return switch (this) {
                case ROTATED -> lane + parameter;
                case SPREAD -> parameter;
                case MIRRORED -> lane ^ parameter;
                case ZIPPED -> lane / 2 + parameter * count / 2 + lane % 2 * count;
                case UNZIPPED -> 2 * lane + parameter;
                case TRANSPOSED -> (lane & ~1) + parameter + lane % 2 * count;
            };
        }
    }

    private int mismatches(Pattern pattern, int parameter) {
        int count = 0;
        for (int lane = 0; lane < lanes.length; lane++) {
            int source = pattern.sourceOf(lane, lanes.length, parameter);
            count += lanes[lane] < 0 || lanes[lane] == (first == second ? source % lanes.length : source) ? 0 : 1;
        }
        return count;
    }

    private boolean matches(Pattern pattern, int parameter) {
        return mismatches(pattern, parameter) == 0;
    }

    private int inOneStep() {
        if (matches(Pattern.ROTATED, 0)) {
            return selector.lowBitsOf(first);
        }
        for (int lane = 0; lane < lanes.length; lane++) {
            if (matches(Pattern.SPREAD, lane)) {
                return make(VDUP_LANE, use(first), immediate(lane), shape());
            } else if (matches(Pattern.ROTATED, lane)) {
                return rotated(first, second, lane * laneBytes());
            }
        }
        for (int half = 0; half < 2; half++) {
            Opcode row = permutation(half);
            if (row != null) {
                return make(row, use(first), use(second), shape());
            }
        }
        for (int block = 2 * laneBytes(); block <= Long.BYTES; block *= 2) {
            if (matches(Pattern.MIRRORED, block / laneBytes() - 1)) {
                return make(
                        block == Long.BYTES ? VREV64 : block == Integer.BYTES ? VREV32 : VREV16, use(first), shape());
            }
        }
        return mismatches(Pattern.ROTATED, 0) == 1 ? byInsertions() : NO_REGISTER;
    }

    private @Nullable Opcode permutation(int half) {
        if (matches(Pattern.ZIPPED, half)) {
            return half == 0 ? VZIP1 : VZIP2;
        } else if (matches(Pattern.UNZIPPED, half)) {
            return half == 0 ? VUZP1 : VUZP2;
        } else if (matches(Pattern.TRANSPOSED, half)) {
            return half == 0 ? VTRN1 : VTRN2;
        }
        return null;
    }

    private int rotated(int low, int high, int bytes) {
        return make(VEXT, use(low), use(high), immediate(bytes), immediate(Aarch64Shapes.inBytes(type)));
    }

    private int inSeveralSteps() {
        if (matches(Pattern.MIRRORED, lanes.length - 1)) {
            int halves = make(VREV64, use(first), shape());
            return rotated(halves, halves, Long.BYTES);
        }
        int kept = mismatches(Pattern.ROTATED, 0);
        exchangeSources();
        if (first == second || kept < mismatches(Pattern.ROTATED, 0)) {
            exchangeSources();
        }
        return mismatches(Pattern.ROTATED, 0) <= 2 ? byInsertions() : byTable();
    }

    private int byInsertions() {
        long full = immediate(Aarch64Shapes.of(laneBytes(), MachineType.I128.bytes()));
        int result = first;
        for (int lane = 0; lane < lanes.length; lane++) {
            if (lanes[lane] >= 0 && lanes[lane] != lane) {
                int source = lanes[lane] < lanes.length ? first : second;
                result = make(
                        VINS_LANE,
                        use(result),
                        immediate(lane),
                        use(source),
                        immediate(lanes[lane] % lanes.length),
                        full);
            }
        }
        return result;
    }

    /** A table of two registers would have to be in consecutive ones, so a second source is a second look-up. */
    private int byTable() {
        long bytes = immediate(Aarch64Shapes.inBytes(type));
        if (first == second || type.bytes() == Long.BYTES) {
            return make(VTBL1, use(first == second ? first : joined()), use(indices(0)), bytes);
        }
        int low = make(VTBL1, use(first), use(indices(0)), bytes);
        return builder.function().registers().isConstant(second, 0)
                ? low
                : make(VTBX1, use(low), use(second), use(indices(type.bytes())), bytes);
    }

    /** The indices of the result's bytes in a table that starts at this byte of the sources. */
    private int indices(int start) {
        long[] indices = new long[type.bytes()];
        for (int index = 0; index < indices.length; index++) {
            int source = lanes[index / laneBytes()] * laneBytes() + index % laneBytes() - start;
            indices[index] = source >= 0 && source < MachineType.I128.bytes() ? source : OUT_OF_TABLE;
        }
        return builder.vectorConstant(I8.withLanes(indices.length), indices);
    }
}
