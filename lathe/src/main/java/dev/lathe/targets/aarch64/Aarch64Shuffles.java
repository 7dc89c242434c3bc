package dev.lathe.targets.aarch64;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.select.ShuffleMask.ANY;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.select.ShuffleMask;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Selects one shuffle: as a single permuting instruction if there is one, at any width of lane; else by a table. */
final class Aarch64Shuffles {
    private static final int OUT_OF_TABLE = 0xFF;

    private final Aarch64Selector selector;
    private final Builder builder;
    private final MachineType type;
    private int first;
    private int second;

    /** If the sources are one, all its lanes are in the first. */
    private ShuffleMask mask;

    Aarch64Shuffles(Aarch64Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        Instruction shuffle = selector.root();
        type = shuffle.type(0);
        first = shuffle.register(1);
        second = shuffle.register(2);
        mask = ShuffleMask.of(shuffle);
    }

    /** Whether an instruction takes the upper half of a 128-bit vector. */
    static boolean isUpperHalf(Instruction slice) {
        return slice.operation() == Operation.SHUFFLE
                && slice.type(0).bits() < slice.type(1).bits()
                && slice.immediate(3) != 0;
    }

    int select() {
        if (builder.type(first).bits() > type.bits()) {
            return mask.at(0) == 0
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
        boolean usesFirst = mask.usesOperand(0) && !isUndefined(first);
        if (first == second || !usesFirst || !mask.usesOperand(1) || isUndefined(second)) {
            int length = mask.length();
            first = usesFirst ? first : second;
            second = first;
            mask = mask.map(lane -> lane % length);
        }
    }

    private void exchangeSources() {
        int other = first;
        first = second;
        second = other;
        mask = mask.commuted();
    }

    private boolean widenLanes() {
        ShuffleMask paired = mask.length() == 2 ? null : mask.paired();
        mask = Objects.requireNonNullElse(paired, mask);
        return paired != null;
    }

    private int laneBytes() {
        return type.bytes() / mask.length();
    }

    private long shape() {
        return immediate(Aarch64Shapes.of(laneBytes(), type.bytes()));
    }

    private int make(Opcode row, long... sources) {
        return selector.target(row, type, sources);
    }

    private boolean matches(IntUnaryOperator sourceOf) {
        return mask.matches(first == second ? lane -> sourceOf.applyAsInt(lane) % mask.length() : sourceOf);
    }

    /** How many lanes are not where they are in the first source. */
    private int movedLanes() {
        int count = 0;
        for (int lane = 0; lane < mask.length(); lane++) {
            count += mask.at(lane) == ANY || mask.at(lane) == lane ? 0 : 1;
        }
        return count;
    }

    private int inOneStep() {
        if (movedLanes() == 0) {
            return selector.lowBitsOf(first);
        }
        for (int position = 0; position < mask.length(); position++) {
            int start = position;
            if (matches(_ -> start)) {
                return make(VDUP_LANE, use(first), immediate(start), shape());
            } else if (matches(lane -> start + lane)) {
                return rotated(first, second, start * laneBytes());
            }
        }
        for (int half = 0; half < 2; half++) {
            Opcode row = permutation(half);
            if (row != null) {
                return make(row, use(first), use(second), shape());
            }
        }
        for (int block = 2 * laneBytes(); block <= Long.BYTES; block *= 2) {
            if (isMirrored(block / laneBytes())) {
                return make(
                        block == Long.BYTES ? VREV64 : block == Integer.BYTES ? VREV32 : VREV16, use(first), shape());
            }
        }
        return movedLanes() == 1 ? byInsertions() : NO_REGISTER;
    }

    private @Nullable Opcode permutation(int half) {
        int count = mask.length();
        if (matches(lane -> lane / 2 + half * count / 2 + lane % 2 * count)) {
            return half == 0 ? VZIP1 : VZIP2;
        } else if (matches(lane -> 2 * lane + half)) {
            return half == 0 ? VUZP1 : VUZP2;
        } else if (matches(lane -> (lane & ~1) + half + lane % 2 * count)) {
            return half == 0 ? VTRN1 : VTRN2;
        }
        return null;
    }

    private boolean isMirrored(int lanesPerBlock) {
        return matches(lane -> lane ^ (lanesPerBlock - 1));
    }

    private int rotated(int low, int high, int bytes) {
        return make(VEXT, use(low), use(high), immediate(bytes), immediate(Aarch64Shapes.inBytes(type)));
    }

    private int inSeveralSteps() {
        if (isMirrored(mask.length())) {
            int halves = make(VREV64, use(first), shape());
            return rotated(halves, halves, Long.BYTES);
        }
        int moved = movedLanes();
        exchangeSources();
        if (first == second || moved < movedLanes()) {
            exchangeSources();
        }
        return movedLanes() <= 2 ? byInsertions() : byTable();
    }

    private int byInsertions() {
        long full = immediate(Aarch64Shapes.of(laneBytes(), MachineType.I128.bytes()));
        int result = first;
        for (int lane = 0; lane < mask.length(); lane++) {
            int from = mask.at(lane);
            if (from != ANY && from != lane) {
                long source = use(from < mask.length() ? first : second);
                result = make(VINS_LANE, use(result), immediate(lane), source, immediate(from % mask.length()), full);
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
        ShuffleMask bytes = mask.refinedTo(type.bytes());
        long[] indices = new long[bytes.length()];
        for (int index = 0; index < indices.length; index++) {
            int source = bytes.at(index) - start;
            indices[index] = source >= 0 && source < MachineType.I128.bytes() ? source : OUT_OF_TABLE;
        }
        return builder.vectorConstant(MachineType.I8.withLanes(indices.length), indices);
    }
}
