package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.BitAnalysis;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes an integer that is put together from bytes which lie side by side already, in memory or in one register,
 * in either order.
 *
 * <pre>
 * p[0] | p[1] &lt;&lt; 8     =>   a load of two bytes
 * p[1] | p[0] &lt;&lt; 8     =>   the same, and a bswap
 * </pre>
 */
final class ByteGathering {
    private static final int DEEPEST = 12;
    private static final int MOST_STEPS = 400;
    /** How many instructions may lie between the first load and the last. */
    private static final int WINDOW = 64;

    /** Byte {@code index} of a register, or zero if there is no register. */
    private record Origin(int register, int index) {}

    private static final Origin ZERO = new Origin(NO_REGISTER, 0);

    private final Workbench bench;
    private final RegisterTable registers;
    private final Instruction root;
    private int stepsLeft = MOST_STEPS;

    private ByteGathering(Instruction root, Workbench bench) {
        this.bench = bench;
        this.registers = bench.registers;
        this.root = root;
    }

    static int combine(Instruction or, Workbench bench) {
        MachineType type = or.type(0);
        boolean movesBytes = isByteShift(or.source(1))
                || isByteShift(or.source(2))
                || or.source(1).operation() == Operation.OR
                || or.source(2).operation() == Operation.OR;
        return movesBytes && !type.isVector() && bench.legality.isLegal(type) && !bench.registers.isLeaf(or.register(2))
                ? new ByteGathering(or, bench).gather()
                : NO_REGISTER;
    }

    private static boolean isByteShift(Instruction shift) {
        return (shift.operation() == Operation.SHIFT_LEFT || shift.operation() == Operation.LOGICAL_SHIFT_RIGHT)
                && Shifts.constantAmount(shift) % Byte.SIZE == 0;
    }

    private int gather() {
        List<Origin> origins = new ArrayList<>();
        for (int index = 0; index < root.type(0).bytes(); index++) {
            Origin origin = originOf(root.result(), index, 0);
            if (origin == null) {
                return NO_REGISTER;
            }
            origins.add(origin);
        }
        while (!origins.isEmpty() && origins.getLast().register == NO_REGISTER) {
            origins.removeLast();
        }
        for (Origin origin : origins) {
            if (origin.register == NO_REGISTER) {
                return NO_REGISTER;
            }
        }
        if (origins.size() < 2 || !Bits.isPowerOfTwo(origins.size())) {
            return NO_REGISTER;
        }
        int value = fromRegister(origins);
        value = value != NO_REGISTER ? value : fromMemory(origins);
        return value == NO_REGISTER
                ? NO_REGISTER
                : bench.builder.before(root).convert(Operation.ZERO_EXTEND, root.type(0), value);
    }

    /** Null if the byte mixes two sources. What has other users stays anyway, and is not looked into. */
    private @Nullable Origin originOf(int register, int index, int depth) {
        Instruction definition = registers.definition(register);
        MachineType type = registers.type(register);
        if (index < 0 || index >= type.bytes() || bench.bits.areZero(register, 0xffL << (index * Byte.SIZE))) {
            return ZERO;
        }
        if (--stepsLeft < 0 || depth > DEEPEST || type.bits() % Byte.SIZE != 0 || !BitAnalysis.covers(type)) {
            return null;
        }
        if (depth > 0 && !registers.hasOneUse(register)) {
            return new Origin(register, index);
        }
        return switch (definition.operation()) {
            case OR -> {
                Origin left = originOf(definition.register(1), index, depth + 1);
                Origin right = left == null ? null : originOf(definition.register(2), index, depth + 1);
                yield left == null || right == null ? null : onlyNonzero(left, right);
            }
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT -> {
                int direction = definition.operation() == Operation.SHIFT_LEFT ? -1 : 1;
                yield isByteShift(definition)
                        ? originOf(
                                definition.register(1),
                                index + direction * Shifts.constantAmount(definition) / Byte.SIZE,
                                depth + 1)
                        : null;
            }
            case AND -> {
                boolean keepsByte =
                        ((bench.bits.known(definition.register(2)).ones() >>> (index * Byte.SIZE)) & 0xff) == 0xff;
                yield keepsByte ? originOf(definition.register(1), index, depth + 1) : null;
            }
            case ZERO_EXTEND, TRUNCATE -> originOf(definition.register(1), index, depth + 1);
            case BYTE_SWAP -> originOf(definition.register(1), type.bytes() - 1 - index, depth + 1);
            default -> new Origin(register, index);
        };
    }

    private static @Nullable Origin onlyNonzero(Origin left, Origin right) {
        if (left.register == NO_REGISTER) {
            return right;
        }
        return right.register == NO_REGISTER ? left : null;
    }

    private int fromRegister(List<Origin> origins) {
        int source = origins.getFirst().register;
        long[] positions = new long[origins.size()];
        for (int index = 0; index < positions.length; index++) {
            if (origins.get(index).register != source) {
                return NO_REGISTER;
            }
            positions[index] = origins.get(index).index;
        }
        boolean swaps = runs(positions, -1) && positions[positions.length - 1] == 0;
        if (!swaps && !(runs(positions, 1) && positions[0] == 0)) {
            return NO_REGISTER;
        }
        int low = bench.builder.convert(Operation.TRUNCATE, typeOf(origins), source);
        return swaps ? bench.builder.unary(Operation.BYTE_SWAP, low) : low;
    }

    private int fromMemory(List<Origin> origins) {
        AliasAnalysis aliases = bench.aliases();
        long[] positions = new long[origins.size()];
        Instruction first = registers.definition(origins.getFirst().register);
        Instruction last = first;
        for (int index = 0; index < positions.length; index++) {
            Instruction load = registers.definition(origins.get(index).register);
            if (!isMergeable(load)
                    || !load.isIn(first.block())
                    || load.access().invariant() != first.access().invariant()
                    || !aliases.rangeOf(load).hasOriginOf(aliases.rangeOf(first))) {
                return NO_REGISTER;
            }
            positions[index] = aliases.rangeOf(load).offset() + origins.get(index).index;
            first = load.comesBefore(first) ? load : first;
            last = last.comesBefore(load) ? load : last;
        }
        boolean swaps = runs(positions, -1);
        if ((!swaps && !runs(positions, 1))
                || !isQuietBetween(first, last)
                || !bench.legality.allowsAccess(typeOf(origins), 1)) {
            return NO_REGISTER;
        }
        Builder builder = bench.builder.before(last);
        long distance = positions[swaps ? positions.length - 1 : 0]
                - aliases.rangeOf(first).offset();
        int value = builder.load(
                typeOf(origins),
                builder.offset(first.register(1), distance),
                first.access().part(distance, positions.length));
        return swaps ? builder.unary(Operation.BYTE_SWAP, value) : value;
    }

    private boolean isMergeable(Instruction load) {
        return load.operation() == Operation.LOAD
                && !load.hasSideEffects()
                && registers.hasOneUse(load.result())
                && load.access().size() == load.type(0).bytes();
    }

    private static boolean isQuietBetween(Instruction first, Instruction last) {
        Instruction cursor = first;
        for (int step = 0; step < WINDOW && cursor != null && !AliasAnalysis.isWriter(cursor); step++) {
            if (cursor == last) {
                return true;
            }
            cursor = cursor.next();
        }
        return false;
    }

    private static boolean runs(long[] positions, int step) {
        for (int index = 1; index < positions.length; index++) {
            if (positions[index] != positions[index - 1] + step) {
                return false;
            }
        }
        return true;
    }

    private static MachineType typeOf(List<Origin> origins) {
        return MachineType.integer(origins.size() * Byte.SIZE);
    }
}
