package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Flags;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.target.Carrier;
import java.util.Arrays;

/** Cuts a value into the pieces that its {@link Carrier} asks for, and joins them again, with generic operations. */
final class ValuePieces {
    private final Builder builder;

    private final MachineType word;

    ValuePieces(Builder builder, MachineType word) {
        this.builder = builder;
        this.word = word;
    }

    /** Whether the value travels as it is. */
    static boolean isWhole(MachineType type, Carrier carrier) {
        boolean isAddress = type.isPointer() && type.asInteger() == carrier.type() && !type.isVector();
        return carrier.count() == 1 && (type == carrier.type() || isAddress);
    }

    int[] split(int value, Passing.Extension extension, Carrier carrier) {
        MachineType type = builder.type(value);
        if (isWhole(type, carrier)) {
            return new int[] {value};
        }
        int plain = type.isPointer() ? builder.bitcast(type.asInteger(), value) : value;
        int[] pieces = new int[carrier.count()];
        if (carrier.piece().isVector()) {
            splitVector(plain, carrier.piece(), pieces);
        } else {
            int perLane = pieces.length / type.lanes();
            for (int lane = 0; lane < type.lanes(); lane++) {
                int scalar = type.isVector() ? extractLane(plain, lane) : plain;
                splitScalar(scalar, extension, carrier.piece(), pieces, lane * perLane, perLane);
            }
        }
        for (int index = 0; index < pieces.length; index++) {
            int piece =
                    carrier.kind() == Carrier.Kind.BOXED_HALF ? boxed(pieces[index], carrier.type()) : pieces[index];
            pieces[index] = reinterpret(carrier.type(), piece);
        }
        return pieces;
    }

    private int boxed(int half, MachineType box) {
        return builder.binaryWith(Operation.OR, reinterpret(box.asInteger(), half), -1L << Short.SIZE);
    }

    private void splitScalar(
            int value, Passing.Extension extension, MachineType piece, int[] pieces, int first, int count) {
        if (builder.type(value) == piece) {
            pieces[first] = value;
            return;
        }
        Operation widening = switch (extension) {
            case NONE -> Operation.ANY_EXTEND;
            case SIGN -> Operation.SIGN_EXTEND;
            case ZERO -> Operation.ZERO_EXTEND;
        };
        int bits = reinterpret(builder.type(value).asInteger(), value);
        int wide = builder.resize(widening, MachineType.integer(piece.bits() * count), bits);
        for (int index = 0; index < count; index++) {
            int shifted = builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, wide, (long) index * piece.bits());
            pieces[first + index] = builder.resize(widening, piece, shifted);
        }
    }

    private void splitVector(int value, MachineType piece, int[] pieces) {
        MachineType type = builder.type(value);
        MachineType promoted = type.withScalar(piece.scalar());
        int wide = type == promoted ? value : builder.convert(Operation.ANY_EXTEND, promoted, value);
        for (int index = 0; index < pieces.length; index++) {
            int first = index * piece.lanes();
            pieces[index] = lanes(piece, wide, builder.undefined(promoted), first, type.lanes());
        }
    }

    /** The reverse of {@link #split}. It trusts the sender to have extended the value as {@code extension} says. */
    int join(int[] received, MachineType type, Passing.Extension extension, Carrier carrier) {
        if (isWhole(type, carrier)) {
            return received[0];
        }
        int[] pieces = new int[received.length];
        for (int index = 0; index < pieces.length; index++) {
            pieces[index] = reinterpret(carrier.piece(), received[index]);
        }
        MachineType plain = type.isPointer() ? type.asInteger() : type;
        int value;
        if (carrier.piece().isVector()) {
            value = joinVector(plain, pieces);
        } else if (type.isVector()) {
            value = joinLanes(plain, pieces);
        } else {
            value = joinScalar(plain, extension, pieces);
        }
        return reinterpret(type, value);
    }

    private int joinScalar(MachineType type, Passing.Extension extension, int[] pieces) {
        int pieceBits = builder.type(pieces[0]).bits();
        int value = pieces[0];
        if (pieces.length > 1) {
            MachineType wide = MachineType.integer(pieceBits * pieces.length);
            value = builder.convert(Operation.ZERO_EXTEND, wide, value);
            for (int index = 1; index < pieces.length; index++) {
                int piece = builder.convert(Operation.ZERO_EXTEND, wide, pieces[index]);
                int shifted = builder.binaryWith(Operation.SHIFT_LEFT, piece, (long) index * pieceBits);
                value = builder.binary(Operation.OR, value, shifted);
            }
        }
        int flags = switch (extension) {
            case NONE -> 0;
            case SIGN -> Flags.NO_SIGNED_WRAP;
            case ZERO -> Flags.NO_UNSIGNED_WRAP;
        };
        if (type.isFloat()) {
            return reinterpret(type, value);
        }
        return builder.type(value) == type ? value : builder.convert(Operation.TRUNCATE, type, value, flags);
    }

    private int joinLanes(MachineType type, int[] pieces) {
        int perLane = pieces.length / type.lanes();
        long[] lanes = new long[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            int[] ofLane = Arrays.copyOfRange(pieces, lane * perLane, (lane + 1) * perLane);
            lanes[lane] = use(joinScalar(type.scalar(), Passing.Extension.NONE, ofLane));
        }
        return builder.value(Operation.BUILD_VECTOR, type, 0, lanes);
    }

    /** The number of pieces is a power of two, so they join in pairs. */
    private int joinVector(MachineType type, int[] pieces) {
        for (int count = pieces.length / 2; count > 0; count /= 2) {
            MachineType half = builder.type(pieces[0]);
            MachineType pair = half.withLanes(2 * half.lanes());
            for (int index = 0; index < count; index++) {
                pieces[index] = lanes(pair, pieces[2 * index], pieces[2 * index + 1], 0, pair.lanes());
            }
        }
        MachineType joined = builder.type(pieces[0]);
        int value = lanes(joined.withLanes(type.lanes()), pieces[0], builder.undefined(joined), 0, type.lanes());
        return builder.type(value) == type ? value : builder.convert(Operation.TRUNCATE, type, value);
    }

    /** The lanes of two vectors from {@code first} on; those from {@code limit} on are undefined. */
    private int lanes(MachineType type, int low, int high, int first, int limit) {
        if (type == builder.type(low)) {
            return low;
        }
        long[] operands = new long[2 + type.lanes()];
        operands[0] = use(low);
        operands[1] = use(high);
        for (int lane = 0; lane < type.lanes(); lane++) {
            operands[2 + lane] = Operand.immediate(first + lane < limit ? first + lane : -1);
        }
        return builder.value(Operation.SHUFFLE, type, 0, operands);
    }

    int extractLane(int vector, int lane) {
        int index = builder.constant(word, lane);
        return builder.value(Operation.EXTRACT_LANE, builder.type(vector).scalar(), 0, use(vector), use(index));
    }

    /** The same low bits as another type. */
    private int reinterpret(MachineType type, int value) {
        MachineType from = builder.type(value);
        if (from == type) {
            return value;
        }
        if (from.bits() == type.bits()) {
            return builder.bitcast(type, value);
        }
        int bits = builder.bitcast(from.asInteger(), value);
        return builder.bitcast(type, builder.resize(Operation.ANY_EXTEND, type.asInteger(), bits));
    }
}
