package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.F128;
import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;
import static dev.lathe.mir.MachineType.integer;
import static dev.lathe.mir.Operation.ABSOLUTE;
import static dev.lathe.mir.Operation.ADD;
import static dev.lathe.mir.Operation.AND;
import static dev.lathe.mir.Operation.ANY_EXTEND;
import static dev.lathe.mir.Operation.ARITHMETIC_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.BITCAST;
import static dev.lathe.mir.Operation.BIT_REVERSE;
import static dev.lathe.mir.Operation.BYTE_SWAP;
import static dev.lathe.mir.Operation.COMPARE;
import static dev.lathe.mir.Operation.COUNT_LEADING_ZEROS;
import static dev.lathe.mir.Operation.COUNT_ONES;
import static dev.lathe.mir.Operation.EXTRACT_LANE;
import static dev.lathe.mir.Operation.FLOAT_ADD;
import static dev.lathe.mir.Operation.FLOAT_EXTEND;
import static dev.lathe.mir.Operation.FLOAT_TO_SIGNED;
import static dev.lathe.mir.Operation.FLOAT_TO_SIGNED_SATURATING;
import static dev.lathe.mir.Operation.FLOAT_TO_UNSIGNED;
import static dev.lathe.mir.Operation.FLOAT_TO_UNSIGNED_SATURATING;
import static dev.lathe.mir.Operation.FLOAT_TRUNCATE;
import static dev.lathe.mir.Operation.INSERT_LANE;
import static dev.lathe.mir.Operation.LOGICAL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.MAXIMUM;
import static dev.lathe.mir.Operation.MAX_NUMBER;
import static dev.lathe.mir.Operation.MINIMUM;
import static dev.lathe.mir.Operation.MIN_NUMBER;
import static dev.lathe.mir.Operation.MULTIPLY;
import static dev.lathe.mir.Operation.OR;
import static dev.lathe.mir.Operation.PACK;
import static dev.lathe.mir.Operation.REDUCE;
import static dev.lathe.mir.Operation.SELECT;
import static dev.lathe.mir.Operation.SHIFT_LEFT;
import static dev.lathe.mir.Operation.SHUFFLE;
import static dev.lathe.mir.Operation.SIGNED_ADD_SATURATING;
import static dev.lathe.mir.Operation.SIGNED_MAXIMUM;
import static dev.lathe.mir.Operation.SIGNED_MINIMUM;
import static dev.lathe.mir.Operation.SIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.SIGNED_SUBTRACT_SATURATING;
import static dev.lathe.mir.Operation.SIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.SIGN_BITS;
import static dev.lathe.mir.Operation.SIGN_EXTEND;
import static dev.lathe.mir.Operation.SPLAT;
import static dev.lathe.mir.Operation.SUBTRACT;
import static dev.lathe.mir.Operation.TRUNCATE;
import static dev.lathe.mir.Operation.UNSIGNED_ADD_SATURATING;
import static dev.lathe.mir.Operation.UNSIGNED_MAXIMUM;
import static dev.lathe.mir.Operation.UNSIGNED_MINIMUM;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.UNSIGNED_SUBTRACT_SATURATING;
import static dev.lathe.mir.Operation.UNSIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.XOR;
import static dev.lathe.mir.Operation.ZERO_EXTEND;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import java.util.ArrayList;
import java.util.List;

/** The vector operations that {@code select-3-vector.desc} has rules for. */
final class Aarch64VectorLegality {
    private static final int SHORT = 64;
    private static final int LONG = 128;

    private static final List<MachineType> BYTES = vectors(I8);
    private static final List<MachineType> NARROW_INTEGERS = vectors(I8, I16, I32);
    private static final List<MachineType> INTEGERS = vectors(I8, I16, I32, I64);
    private static final List<MachineType> FLOATS = vectors(F32, F64);

    static final List<MachineType> ALL = vectors(I8, I16, I32, I64, F32, F64);

    private Aarch64VectorLegality() {}

    /** Those of both lengths, but for a vector of one lane, which is held as a scalar. */
    private static List<MachineType> vectors(MachineType... lanes) {
        List<MachineType> types = new ArrayList<>();
        for (MachineType lane : lanes) {
            if (lane.bits() < SHORT) {
                types.add(vector(SHORT, lane));
            }
            types.add(vector(LONG, lane));
        }
        return List.copyOf(types);
    }

    private static MachineType vector(int bits, MachineType lane) {
        return lane.withLanes(bits / lane.bits());
    }

    static void enter(Legality.Table table) {
        enterMoves(table);
        enterIntegers(table);
        enterConversions(table);
        Aarch64Legality.listFloatArithmetic(table, FLOATS);
        table.custom(Aarch64VectorLegality::judgeReduction, REDUCE).at(ALL);
    }

    private static void enterMoves(Legality.Table table) {
        table.legal(EXTRACT_LANE, INSERT_LANE, SPLAT, SHUFFLE, SELECT).at(ALL);
        table.legal(SELECT).between(ALL, List.of(I32));
        table.legal(SIGN_BITS).between(List.of(I32), INTEGERS);
        for (MachineType lane : List.of(I8, I16, I32, F32)) {
            table.legal(SHUFFLE)
                    .between(vector(SHORT, lane), vector(LONG, lane))
                    .between(vector(LONG, lane), vector(SHORT, lane));
        }
        List<MachineType> shorts = new ArrayList<>(List.of(I64, F64));
        List<MachineType> longs = new ArrayList<>(List.of(F128));
        for (MachineType type : ALL) {
            (type.bits() == SHORT ? shorts : longs).add(type);
        }
        table.legal(BITCAST).between(shorts, shorts).between(longs, longs);
    }

    private static void enterIntegers(Legality.Table table) {
        table.legal(ADD, SUBTRACT, MULTIPLY, AND, OR, XOR, COMPARE, ABSOLUTE).at(INTEGERS);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT, COUNT_ONES)
                .at(INTEGERS);
        table.legal(
                        SIGNED_ADD_SATURATING,
                        UNSIGNED_ADD_SATURATING,
                        SIGNED_SUBTRACT_SATURATING,
                        UNSIGNED_SUBTRACT_SATURATING)
                .at(INTEGERS);
        table.legal(SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MINIMUM, UNSIGNED_MAXIMUM, COUNT_LEADING_ZEROS)
                .at(NARROW_INTEGERS);
        table.legal(SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH).at(NARROW_INTEGERS);
        table.legal(BYTE_SWAP).at(vectors(I16, I32, I64));
        table.legal(BIT_REVERSE).at(BYTES);
    }

    /** Lanes change their width by a factor of two, to or from a 64-bit vector. */
    private static void enterConversions(Legality.Table table) {
        for (MachineType narrow : List.of(I8, I16, I32)) {
            List<MachineType> half = List.of(vector(SHORT, narrow));
            MachineType wide = integer(2 * narrow.bits());
            table.legal(ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND).between(vectors(wide), half);
            table.legal(TRUNCATE).between(half, vectors(wide));
            table.legal(PACK).between(vector(LONG, narrow), vector(LONG, wide));
        }
        table.legal(FLOAT_EXTEND).between(vector(LONG, F64), vector(SHORT, F32));
        table.legal(FLOAT_TRUNCATE).between(vector(SHORT, F32), vector(LONG, F64));
        for (MachineType type : FLOATS) {
            table.legal(SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT).between(type, type.asInteger());
            table.legal(FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED, FLOAT_TO_SIGNED_SATURATING, FLOAT_TO_UNSIGNED_SATURATING)
                    .between(type.asInteger(), type);
        }
    }

    private static CustomLowering.Outcome judgeReduction(Instruction reduction, Builder builder) {
        boolean isSelected = switch (Operation.ofOrdinal((int) reduction.immediate(2))) {
            case ADD, FLOAT_ADD, MIN_NUMBER, MAX_NUMBER, MINIMUM, MAXIMUM -> true;
            case SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MINIMUM, UNSIGNED_MAXIMUM ->
                reduction.type(1).scalar() != I64;
            default -> false;
        };
        return isSelected ? CustomLowering.Outcome.LEGAL : CustomLowering.Outcome.DERIVE;
    }
}
