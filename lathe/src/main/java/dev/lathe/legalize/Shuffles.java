package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.IntList;
import java.util.Arrays;

/**
 * Turns any shuffle into those with two operands and a result of one legal type, and between legal types of different
 * lengths into taking a slice and joining two.
 */
final class Shuffles {
    /** Where each lane of a result comes from: a legal vector, or no register if it does not matter, and its lane. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Origins(int[] vectors, int[] lanes) {
        Origins(int count) {
            this(new int[count], new int[count]);
        }
    }

    private final LegalBuilder code;
    private final Values values;

    Shuffles(LegalBuilder code) {
        this.code = code;
        this.values = code.values();
    }

    /** Whether a shuffle between two types gives an aligned stretch of its first operand, or both side by side. */
    static boolean slicesOrJoins(Instruction shuffle) {
        int count = shuffle.type(0).lanes();
        int sourceCount = shuffle.type(1).lanes();
        long first = shuffle.immediate(3);
        boolean slices = count < sourceCount && first % count == 0 && first < sourceCount;
        if (first < 0 || !(slices || count == 2 * sourceCount)) {
            return false;
        }
        for (int lane = 1; lane < count; lane++) {
            if (shuffle.immediate(3 + lane) != first + lane) {
                return false;
            }
        }
        return true;
    }

    int rewrite(Instruction shuffle) {
        MachineType type = shuffle.type(0);
        int first = shuffle.register(1);
        int second = shuffle.register(2);
        int[] lanes = new int[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = (int) shuffle.immediate(3 + lane);
        }
        boolean wasDeclined = code.isLegal(type)
                && code.isLegal(shuffle.type(1))
                && (type == shuffle.type(1) || slicesOrJoins(shuffle));
        if (wasDeclined) {
            return byLanes(type, first, second, lanes);
        }
        int packed = byPacking(first, lanes);
        return packed != NO_REGISTER ? packed : shuffle(first, second, lanes);
    }

    /**
     * Taking every second or fourth narrow lane of a long vector, as a loop over pixels does, is a truncation of wider
     * lanes. Gives no register for any other shuffle.
     */
    private int byPacking(int vector, int[] lanes) {
        MachineType source = code.type(vector);
        int stride = source.lanes() / lanes.length;
        int wideBits = stride * source.scalarBits();
        if (code.kind(source) != Layout.Kind.PIECES
                || code.layout(source).count() == 1
                || lanes.length == 1
                || stride * lanes.length != source.lanes()
                || (stride != 2 && stride != 4)
                || wideBits > Integer.SIZE
                || lanes[0] < 0
                || lanes[0] >= stride) {
            return NO_REGISTER;
        }
        for (int lane = 0; lane < lanes.length; lane++) {
            if (lanes[lane] != lanes[0] + lane * stride) {
                return NO_REGISTER;
            }
        }
        MachineType wide = MachineType.integer(wideBits).withLanes(lanes.length);
        MachineType type = source.withLanes(lanes.length);
        if (!source.isInteger()
                || !code.has(Operation.LOGICAL_SHIFT_RIGHT, wide)
                || new VectorConversions(code).packedPiece(wide) == null) {
            return NO_REGISTER;
        }
        int lowered = code.shiftRight(code.bitcast(wide, vector), lanes[0] * source.scalarBits());
        int cleared = lanes[0] == stride - 1 ? lowered : code.and(lowered, code.lowBits(wide, source.scalarBits()));
        return code.truncate(type, cleared, Fill.ZEROS);
    }

    int slice(int vector, int firstLane, int count) {
        MachineType type = code.type(vector);
        if (firstLane == 0 && count == type.lanes()) {
            return vector;
        }
        int[] lanes = new int[count];
        for (int lane = 0; lane < count; lane++) {
            lanes[lane] = firstLane + lane < type.lanes() ? firstLane + lane : -1;
        }
        return shuffle(vector, code.undefined(type), lanes);
    }

    /** A vector in registers, from the first {@code step} lanes of each of some vectors. */
    int join(MachineType type, int[] vectors, int step) {
        Origins origins = new Origins(type.lanes());
        for (int index = 0; index * step < type.lanes(); index++) {
            int vector = vectors[index];
            if (!code.isInVectors(code.type(vector))) {
                vector = code.withLane(code.undefined(code.layout(type).part()), code.lane(vector, 0), 0);
            }
            for (int lane = 0; lane < Math.min(step, type.lanes() - index * step); lane++) {
                locate(origins, index * step + lane, vector, lane);
            }
        }
        return gather(type, origins);
    }

    /** A vector in registers, each of whose lanes is the same lane of another. */
    int blend(MachineType type, int[] vectorOfLane) {
        Origins origins = new Origins(type.lanes());
        for (int lane = 0; lane < type.lanes(); lane++) {
            locate(origins, lane, vectorOfLane[lane], lane);
        }
        return gather(type, origins);
    }

    private int shuffle(int first, int second, int[] lanes) {
        MachineType source = code.type(first);
        MachineType type = source.withLanes(lanes.length);
        if (code.kind(source) == Layout.Kind.LANES || code.kind(type) == Layout.Kind.LANES) {
            return byLanes(type, first, second, lanes);
        }
        if (code.kind(source) == Layout.Kind.BITS) {
            return code.bitcast(type, shuffle(values.carrier(first), values.carrier(second), lanes));
        }
        if (code.kind(source) == Layout.Kind.WIDENED) {
            return shuffleCarriers(type, first, second, lanes);
        }
        Origins origins = new Origins(lanes.length);
        for (int lane = 0; lane < lanes.length; lane++) {
            if (lanes[lane] >= 0) {
                locate(origins, lane, lanes[lane] < source.lanes() ? first : second, lanes[lane] % source.lanes());
            }
        }
        return gather(type, origins);
    }

    /** Lanes that a shuffle leaves open are poison, so they need not have the fill. */
    private int shuffleCarriers(MachineType type, int first, int second, int[] lanes) {
        MachineType carrier = Widening.commonCarrier(code, first, second);
        int fill = Widening.commonFill(code, first, second);
        int shuffled = shuffle(carrierOf(first, fill, carrier), carrierOf(second, fill, carrier), lanes);
        return code.truncate(type, shuffled, fill);
    }

    private int carrierOf(int value, int fill, MachineType carrier) {
        return code.isUndefined(value) ? code.undefined(carrier) : code.extend(fill, carrier, value);
    }

    private int byLanes(MachineType type, int first, int second, int[] lanes) {
        if (code.isLegal(type)) {
            code.count("legalize.scalarized.shuffle." + type);
        }
        int sourceCount = code.type(first).lanes();
        int[] scalars = new int[lanes.length];
        for (int lane = 0; lane < lanes.length; lane++) {
            scalars[lane] = lanes[lane] < 0
                    ? code.undefined(type.scalar())
                    : code.lane(lanes[lane] < sourceCount ? first : second, lanes[lane] % sourceCount);
        }
        return code.vector(type, scalars);
    }

    private void locate(Origins origins, int position, int vector, int lane) {
        int pieceLanes = code.layout(code.type(vector)).part().lanes();
        int piece = values.parts(vector)[lane / pieceLanes];
        origins.vectors()[position] = code.isUndefined(piece) ? NO_REGISTER : piece;
        origins.lanes()[position] = lane % pieceLanes;
    }

    private int gather(MachineType type, Origins origins) {
        Layout layout = code.layout(type);
        int count = layout.part().lanes();
        int[] pieces = new int[layout.count()];
        for (int index = 0; index < pieces.length; index++) {
            Origins own = new Origins(
                    Arrays.copyOfRange(origins.vectors(), index * count, (index + 1) * count),
                    Arrays.copyOfRange(origins.lanes(), index * count, (index + 1) * count));
            pieces[index] = gatherPiece(layout.part(), own);
        }
        return values.assemble(type, pieces);
    }

    /** Sources are merged in pairs, and then the merged ones. */
    private int gatherPiece(MachineType type, Origins origins) {
        int[] vectors = origins.vectors();
        for (int lane = 0; lane < vectors.length; lane++) {
            while (vectors[lane] != NO_REGISTER && code.type(vectors[lane]) != type) {
                if (code.type(vectors[lane]).lanes() > type.lanes()) {
                    takeSlice(type, origins, lane);
                } else {
                    joinWithNext(origins, lane);
                }
            }
        }
        IntList sources = new IntList();
        for (int vector : vectors) {
            if (vector != NO_REGISTER && !sources.contains(vector)) {
                sources.add(vector);
            }
        }
        if (sources.isEmpty()) {
            return code.undefined(type);
        }
        for (int next = 0; next + 1 < sources.size(); next += 2) {
            sources.add(merge(type, origins, sources.get(next), sources.get(next + 1)));
        }
        return isInPlace(origins) ? sources.last() : merge(type, origins, sources.last(), NO_REGISTER);
    }

    /** The first source from a lane on that is not {@code known}, or no register. */
    private static int nextSource(Origins origins, int known, int firstLane) {
        for (int lane = firstLane; lane < origins.vectors().length; lane++) {
            int vector = origins.vectors()[lane];
            if (vector != NO_REGISTER && vector != known) {
                return vector;
            }
        }
        return NO_REGISTER;
    }

    private static boolean isInPlace(Origins origins) {
        for (int lane = 0; lane < origins.lanes().length; lane++) {
            if (origins.vectors()[lane] != NO_REGISTER && origins.lanes()[lane] != lane) {
                return false;
            }
        }
        return true;
    }

    /** Puts the lanes of two sources in their places, in a vector that becomes their source. */
    private int merge(MachineType type, Origins origins, int first, int second) {
        int[] lanes = new int[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            int vector = origins.vectors()[lane];
            boolean takesPart = vector != NO_REGISTER && (vector == first || vector == second);
            lanes[lane] = takesPart ? origins.lanes()[lane] + (vector == first ? 0 : lanes.length) : -1;
        }
        int merged = code.shuffle(first, second == NO_REGISTER ? code.undefined(type) : second, lanes);
        for (int lane = 0; lane < lanes.length; lane++) {
            if (lanes[lane] >= 0) {
                origins.vectors()[lane] = merged;
                origins.lanes()[lane] = lane;
            }
        }
        return merged;
    }

    private void takeSlice(MachineType type, Origins origins, int lane) {
        int vector = origins.vectors()[lane];
        int start = origins.lanes()[lane] / type.lanes() * type.lanes();
        Instruction maker = code.registers().definition(vector);
        boolean wasJoined = maker.operation() == Operation.SHUFFLE && maker.type(1) == type;
        int slice = wasJoined
                ? maker.register(1 + start / type.lanes())
                : code.shuffle(vector, code.undefined(code.type(vector)), ascending(start, type.lanes()));
        redirect(origins, vector, start, type.lanes(), slice, 0);
    }

    private void joinWithNext(Origins origins, int lane) {
        int vector = origins.vectors()[lane];
        MachineType type = code.type(vector);
        int next = nextSource(origins, vector, lane);
        int other = next != NO_REGISTER && code.type(next) == type ? next : code.undefined(type);
        int joined = code.shuffle(vector, other, ascending(0, 2 * type.lanes()));
        redirect(origins, vector, 0, type.lanes(), joined, 0);
        redirect(origins, other, 0, type.lanes(), joined, type.lanes());
    }

    /** Notes that {@code count} lanes of a vector are now also in another. */
    private static void redirect(Origins origins, int vector, int start, int count, int other, int otherStart) {
        for (int lane = 0; lane < origins.vectors().length; lane++) {
            int distance = origins.lanes()[lane] - start;
            if (origins.vectors()[lane] == vector && distance >= 0 && distance < count) {
                origins.vectors()[lane] = other;
                origins.lanes()[lane] = otherStart + distance;
            }
        }
    }

    private static int[] ascending(int start, int count) {
        int[] lanes = new int[count];
        for (int lane = 0; lane < count; lane++) {
            lanes[lane] = start + lane;
        }
        return lanes;
    }
}
