package dev.lathe.select;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import java.util.Arrays;

/**
 * Follows the bytes of a vector of at most 64 bytes through bitcasts, masks, shifts and shuffles. A set of bytes is a
 * {@code long} whose bit n stands for byte n in memory order.
 */
public final class VectorBytes {
    private static final int DEPTH_LIMIT = 5;

    private final Builder builder;
    private final RegisterTable registers;

    public VectorBytes(Builder builder) {
        this.builder = builder;
        this.registers = builder.function().registers();
    }

    /** The bytes from {@code first} on of each lane. */
    public static long upperBytes(MachineType type, int first) {
        int laneBytes = type.scalar().bytes();
        return inEachLane(type, Bits.mask(laneBytes) & ~Bits.mask(first));
    }

    private static long inEachLane(MachineType type, long bytesOfLane) {
        long all = 0;
        for (int lane = 0; lane < type.lanes(); lane++) {
            all |= bytesOfLane << (lane * type.scalar().bytes());
        }
        return all;
    }

    public boolean areZero(int vector, long bytes) {
        return (bytes & ~zeroes(vector, 0)) == 0;
    }

    private long zeroes(int vector, int depth) {
        Instruction definition = registers.definition(vector);
        MachineType type = registers.type(vector);
        if (depth > DEPTH_LIMIT || !type.isVector()) {
            return 0;
        }
        return switch (definition.operation()) {
            case CONSTANT, VECTOR_CONSTANT -> bytesEqualTo(definition, 0);
            case BITCAST -> zeroes(definition.register(1), depth + 1);
            case AND -> zeroes(definition.register(1), depth + 1) | zeroes(definition.register(2), depth + 1);
            case OR, XOR -> zeroes(definition.register(1), depth + 1) & zeroes(definition.register(2), depth + 1);
            case ZERO_EXTEND -> upperBytes(type, definition.type(1).scalar().bytes());
            case CONVERT_LOW ->
                definition.immediate(2) == Operation.ZERO_EXTEND.ordinal()
                        ? upperBytes(type, definition.type(1).scalar().bytes())
                        : 0;
            case LOGICAL_SHIFT_RIGHT -> shiftedIn(definition);
            case SHUFFLE -> shuffledZeroes(definition, depth);
            default -> 0;
        };
    }

    private long shiftedIn(Instruction shift) {
        MachineType type = shift.type(0);
        long amount = registers.isConstant(shift.register(2)) ? registers.constantValue(shift.register(2)) : 0;
        return amount < 0 || amount >= type.scalarBits()
                ? 0
                : upperBytes(type, type.scalar().bytes() - (int) amount / Byte.SIZE);
    }

    private long shuffledZeroes(Instruction shuffle, int depth) {
        int laneBytes = shuffle.type(0).scalar().bytes();
        int sourceLanes = shuffle.type(1).lanes();
        long[] sources = {zeroes(shuffle.register(1), depth + 1), zeroes(shuffle.register(2), depth + 1)};
        long result = 0;
        for (int position = 0; position < shuffle.type(0).lanes(); position++) {
            int lane = (int) shuffle.immediate(3 + position);
            if (lane >= 0) {
                result |= (sources[lane / sourceLanes] >>> (lane % sourceLanes * laneBytes) & Bits.mask(laneBytes))
                        << (position * laneBytes);
            }
        }
        return result;
    }

    private static long bytesEqualTo(Instruction constant, int value) {
        MachineType type = constant.type(0);
        int laneBytes = type.scalar().bytes();
        long result = 0;
        for (int position = 0; position < type.bytes(); position++) {
            long lane = constant.immediate(constant.operation() == Operation.CONSTANT ? 1 : 1 + position / laneBytes);
            result |= (byte) (lane >> (position % laneBytes * Byte.SIZE)) == value ? 1L << position : 0;
        }
        return result;
    }

    /** A vector that agrees with the given one in the {@code needed} bytes, without the masks that only clear others. */
    public int withoutMasks(int vector, long needed) {
        return withoutMasks(vector, needed & Bits.mask(registers.type(vector).bytes()), 0);
    }

    private int withoutMasks(int vector, long needed, int depth) {
        Instruction definition = registers.definition(vector);
        if (definition.operation() == Operation.AND && registers.isLeaf(definition.register(2))) {
            Instruction mask = definition.source(2);
            return mask.operation() != Operation.UNDEFINED && (needed & ~bytesEqualTo(mask, -1)) == 0
                    ? definition.register(1)
                    : vector;
        }
        boolean canRebuild = depth < DEPTH_LIMIT && registers.hasOneUse(vector) && definition.isIn(builder.block());
        if (canRebuild
                && definition.operation() == Operation.BITCAST
                && definition.type(1).isVector()) {
            return rebuilt(definition, withoutMasks(definition.register(1), needed, depth + 1));
        } else if (canRebuild && definition.operation() == Operation.SHUFFLE) {
            return rebuilt(
                    definition, withoutMasks(definition.register(1), neededOfFirst(definition, needed), depth + 1));
        }
        return vector;
    }

    private static long neededOfFirst(Instruction shuffle, long needed) {
        int laneBytes = shuffle.type(0).scalar().bytes();
        long result = 0;
        for (int position = 0; position < shuffle.type(0).lanes(); position++) {
            long lane = shuffle.immediate(3 + position);
            if (lane >= 0 && lane < shuffle.type(1).lanes()) {
                result |= (needed >>> (position * laneBytes) & Bits.mask(laneBytes)) << (lane * laneBytes);
            }
        }
        return result;
    }

    /** The same instruction on another first operand. */
    private int rebuilt(Instruction original, int source) {
        if (source == original.register(1)) {
            return original.result();
        }
        long[] sources = Arrays.copyOfRange(original.operands(), 1, original.operandCount());
        sources[0] = Operand.use(source);
        return builder.value(original.operation(), original.type(0), 0, sources);
    }
}
