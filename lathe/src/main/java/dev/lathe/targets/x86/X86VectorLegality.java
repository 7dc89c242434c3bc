package dev.lathe.targets.x86;

import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The vector operations that the {@code select-*.desc} files have rules for. */
final class X86VectorLegality {
    private static final int NARROW = 128;
    private static final int WIDE = 256;

    private final Legality.Table table;
    private final X86Features features;

    private X86VectorLegality(Legality.Table table, X86Features features) {
        this.table = table;
        this.features = features;
    }

    static List<MachineType> types(X86Features features) {
        List<MachineType> types = new ArrayList<>(vectors(NARROW, I8, I16, I32, I64, F32, F64));
        if (features.has(X86Feature.AVX)) {
            types.addAll(vectors(WIDE, I8, I16, I32, I64, F32, F64));
        }
        return types;
    }

    static void enter(Legality.Table table, X86Features features) {
        X86VectorLegality legality = new X86VectorLegality(table, features);
        legality.enterMoves(NARROW);
        legality.enterFloats(NARROW);
        legality.enterIntegers(NARROW);
        legality.enterExtensions(NARROW);
        if (features.has(X86Feature.AVX)) {
            legality.enterMoves(WIDE);
            legality.enterFloats(WIDE);
            legality.enterHalves();
        }
        if (features.has(X86Feature.AVX2)) {
            legality.enterIntegers(WIDE);
            legality.enterExtensions(WIDE);
        }
    }

    private static List<MachineType> vectors(int bits, MachineType... scalars) {
        List<MachineType> types = new ArrayList<>();
        for (MachineType scalar : scalars) {
            types.add(vector(bits, scalar));
        }
        return types;
    }

    private static MachineType vector(int bits, MachineType scalar) {
        return scalar.withLanes(bits / scalar.bits());
    }

    private void enterMoves(int bits) {
        List<MachineType> all = vectors(bits, I8, I16, I32, I64, F32, F64);
        table.legal(Operation.EXTRACT_LANE, Operation.INSERT_LANE, Operation.SPLAT, Operation.SHUFFLE, Operation.SELECT)
                .at(all);
        table.legal(Operation.BITCAST).between(all, all);
        table.legal(Operation.SELECT).between(all, List.of(I8));
        table.legal(Operation.AND, Operation.OR, Operation.XOR).at(vectors(bits, I8, I16, I32, I64));
        table.legal(Operation.SIGN_BITS).between(List.of(I32), vectors(bits, I32, I64));
    }

    private void enterFloats(int bits) {
        List<MachineType> floats = vectors(bits, F32, F64);
        table.legal(
                        Operation.FLOAT_ADD,
                        Operation.FLOAT_SUBTRACT,
                        Operation.FLOAT_MULTIPLY,
                        Operation.FLOAT_DIVIDE,
                        Operation.SQUARE_ROOT)
                .at(floats);
        table.legal(Operation.FLOAT_NEGATE, Operation.FLOAT_ABSOLUTE, Operation.COPY_SIGN, Operation.FLOAT_COMPARE)
                .at(floats);
        table.legal(Operation.MIN_NUMBER, Operation.MAX_NUMBER).at(floats);
        table.legal(Operation.SIGNED_TO_FLOAT).between(vector(bits, F32), vector(bits, I32));
        table.legal(Operation.FLOAT_TO_SIGNED).between(vector(bits, I32), vector(bits, F32));
        table.legal(Operation.SIGNED_TO_FLOAT).between(vector(bits, F64), vector(NARROW, I32));
        table.legal(Operation.FLOAT_TO_SIGNED).between(vector(NARROW, I32), vector(bits, F64));
        table.legal(Operation.FLOAT_EXTEND).between(vector(bits, F64), vector(NARROW, F32));
        table.legal(Operation.FLOAT_TRUNCATE).between(vector(NARROW, F32), vector(bits, F64));
        if (features.has(X86Feature.SSE4_1)) {
            table.legal(Operation.FLOOR, Operation.CEILING, Operation.ROUND_TO_ZERO, Operation.ROUND_TO_EVEN)
                    .at(floats);
            table.legal(Operation.ROUND_BY_MODE, Operation.ROUND_BY_MODE_QUIETLY)
                    .at(floats);
        }
        if (features.has(X86Feature.FMA)) {
            table.legal(Operation.FUSED_MULTIPLY_ADD).at(floats);
        }
    }

    private void enterIntegers(int bits) {
        List<MachineType> integers = vectors(bits, I8, I16, I32, I64);
        table.legal(Operation.ADD, Operation.SUBTRACT, Operation.MULTIPLY, Operation.COMPARE)
                .at(integers);
        table.custom(
                        this::lowerShift,
                        Operation.SHIFT_LEFT,
                        Operation.LOGICAL_SHIFT_RIGHT,
                        Operation.ARITHMETIC_SHIFT_RIGHT)
                .at(integers);
        if (features.has(X86Feature.AVX2)) {
            table.legal(Operation.SHIFT_LEFT, Operation.LOGICAL_SHIFT_RIGHT, Operation.ARITHMETIC_SHIFT_RIGHT)
                    .at(vectors(bits, I32, I64));
        }
        table.legal(Operation.SIGNED_ADD_SATURATING, Operation.UNSIGNED_ADD_SATURATING)
                .at(vectors(bits, I8, I16));
        table.legal(Operation.SIGNED_SUBTRACT_SATURATING, Operation.UNSIGNED_SUBTRACT_SATURATING)
                .at(vectors(bits, I8, I16));
        table.legal(Operation.UNSIGNED_MULTIPLY_HIGH).at(vectors(bits, I16, I32));
        table.legal(Operation.SIGNED_MULTIPLY_HIGH, Operation.SIGNED_MINIMUM, Operation.SIGNED_MAXIMUM)
                .at(vectors(bits, I16));
        table.legal(Operation.UNSIGNED_MINIMUM, Operation.UNSIGNED_MAXIMUM).at(vectors(bits, I8, I16));
        table.legal(Operation.SIGN_BITS).between(List.of(I32), vectors(bits, I8, I16));
        table.legal(Operation.PACK).between(vector(bits, I8), vector(bits, I16));
        table.legal(Operation.PACK).between(vector(bits, I16), vector(bits, I32));
        table.legal(Operation.PACK).between(vector(bits, I32), vector(bits, I64));
        if (features.has(X86Feature.SSSE3)) {
            table.legal(Operation.ABSOLUTE).at(vectors(bits, I8, I16, I32));
        }
        if (features.has(X86Feature.SSE4_1)) {
            table.legal(
                            Operation.SIGNED_MINIMUM,
                            Operation.SIGNED_MAXIMUM,
                            Operation.UNSIGNED_MINIMUM,
                            Operation.UNSIGNED_MAXIMUM)
                    .at(vectors(bits, I8, I32));
            table.legal(Operation.SIGNED_MULTIPLY_HIGH).at(vectors(bits, I32));
        }
    }

    /** From a 128-bit vector to each vector of wider lanes. */
    private void enterExtensions(int bits) {
        Legality.Row row = table.legal(Operation.ZERO_EXTEND, Operation.SIGN_EXTEND, Operation.ANY_EXTEND);
        row.between(vectors(bits, I16, I32, I64), vectors(NARROW, I8));
        row.between(vectors(bits, I32, I64), vectors(NARROW, I16));
        row.between(vectors(bits, I64), vectors(NARROW, I32));
    }

    private void enterHalves() {
        for (MachineType scalar : List.of(I8, I16, I32, I64, F32, F64)) {
            table.legal(Operation.SHUFFLE)
                    .between(vector(NARROW, scalar), vector(WIDE, scalar))
                    .between(vector(WIDE, scalar), vector(NARROW, scalar));
        }
        table.legal(Operation.TRUNCATE)
                .between(vector(NARROW, I8), vector(WIDE, I16))
                .between(vector(NARROW, I16), vector(WIDE, I32))
                .between(vector(NARROW, I32), vector(WIDE, I64));
    }

    /** Before AVX2, and for narrow lanes even then, the machine shifts all lanes by one amount. */
    private CustomLowering.Outcome lowerShift(Instruction shift, Builder builder) {
        MachineType type = shift.type(0);
        Instruction amount = shift.source(2);
        boolean missing =
                type.scalar() == I8 || (type.scalar() == I64 && shift.operation() == Operation.ARITHMETIC_SHIFT_RIGHT);
        if (amount.operation() == Operation.CONSTANT
                || (amount.operation() == Operation.SPLAT && !missing)
                || (type.scalar() == I64 && !missing)) {
            return CustomLowering.Outcome.LEGAL;
        }
        if (amount.operation() == Operation.VECTOR_CONSTANT
                && shift.operation() == Operation.SHIFT_LEFT
                && type.scalar() != I64) {
            long[] factors = new long[type.lanes()];
            Arrays.setAll(factors, lane -> 1L << amount.immediate(1 + lane));
            return CustomLowering.Outcome.replacedBy(
                    builder.binary(Operation.MULTIPLY, shift.register(1), builder.vectorConstant(type, factors)));
        }
        return CustomLowering.Outcome.DERIVE;
    }
}
