package dev.lathe.legalize;

import static dev.lathe.mir.MachineType.F128;
import static dev.lathe.mir.MachineType.F16;
import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I1;
import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;
import static dev.lathe.mir.Operation.ADD;
import static dev.lathe.mir.Operation.AND;
import static dev.lathe.mir.Operation.ANY_EXTEND;
import static dev.lathe.mir.Operation.ARITHMETIC_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.ATOMIC_UPDATE;
import static dev.lathe.mir.Operation.BITCAST;
import static dev.lathe.mir.Operation.BIT_REVERSE;
import static dev.lathe.mir.Operation.COMPARE;
import static dev.lathe.mir.Operation.COMPARE_EXCHANGE;
import static dev.lathe.mir.Operation.COUNT_LEADING_ZEROS;
import static dev.lathe.mir.Operation.EXTRACT_LANE;
import static dev.lathe.mir.Operation.FLOAT_ADD;
import static dev.lathe.mir.Operation.FLOAT_COMPARE;
import static dev.lathe.mir.Operation.FLOAT_DIVIDE;
import static dev.lathe.mir.Operation.FLOAT_MULTIPLY;
import static dev.lathe.mir.Operation.FLOAT_SUBTRACT;
import static dev.lathe.mir.Operation.FLOAT_TO_SIGNED;
import static dev.lathe.mir.Operation.FLOOR;
import static dev.lathe.mir.Operation.INSERT_LANE;
import static dev.lathe.mir.Operation.LOGICAL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.MULTIPLY;
import static dev.lathe.mir.Operation.OR;
import static dev.lathe.mir.Operation.ROTATE_RIGHT;
import static dev.lathe.mir.Operation.SELECT;
import static dev.lathe.mir.Operation.SHIFT_LEFT;
import static dev.lathe.mir.Operation.SHUFFLE;
import static dev.lathe.mir.Operation.SIGNED_DIVIDE;
import static dev.lathe.mir.Operation.SIGNED_MINIMUM;
import static dev.lathe.mir.Operation.SIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.SQUARE_ROOT;
import static dev.lathe.mir.Operation.STORE;
import static dev.lathe.mir.Operation.SUBTRACT;
import static dev.lathe.mir.Operation.TRUNCATE;
import static dev.lathe.mir.Operation.UNSIGNED_ADD_SATURATING;
import static dev.lathe.mir.Operation.UNSIGNED_DIVIDE;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.XOR;
import static dev.lathe.mir.Operation.ZERO_EXTENDING_LOAD;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Legality;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tables with as little as a machine may have, in the shapes of the common kinds of machine. */
final class ModelMachines {
    private ModelMachines() {}

    /** The core: what every machine has at each of its integer types. */
    private static Legality.Table core(List<MachineType> integers, List<MachineType> others) {
        Legality.Table table = new Legality.Table(
                integers.getLast(),
                Stream.concat(integers.stream(), others.stream()).toList());
        table.longDouble(MachineType.F80);
        table.legal(ADD, SUBTRACT, AND, OR, XOR, COMPARE).at(integers);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT).at(integers);
        for (MachineType integer : integers) {
            List<MachineType> narrower = Stream.of(I8, I16, I32)
                    .filter(type -> type.bits() < integer.bits())
                    .toList();
            table.legal(ZERO_EXTENDING_LOAD, STORE).between(List.of(integer), narrower);
            List<MachineType> below = integers.subList(0, integers.indexOf(integer));
            table.legal(ANY_EXTEND).between(List.of(integer), below);
            table.legal(TRUNCATE).between(below, List.of(integer));
        }
        return table;
    }

    private static void addFloats(Legality.Table table, List<MachineType> floats, List<MachineType> integers) {
        table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE, FLOAT_COMPARE)
                .at(floats);
        table.legal(FLOAT_TO_SIGNED).between(integers, floats);
        table.legal(SIGNED_TO_FLOAT).between(floats, integers);
    }

    /** Only {@code i64}: no floats, no select, no multiplier, and no atomics narrower than 32 bits. */
    static Legality bare64() {
        Legality.Table table = core(List.of(I64), List.of());
        table.atomicsUpTo(I64.bytes());
        table.legal(COMPARE_EXCHANGE, ATOMIC_UPDATE).between(List.of(I64), List.of(I32, I64));
        return table.finish();
    }

    /** Only {@code i32}, with floats whose bits it cannot all reach, and accesses that must be aligned. */
    static Legality strict32() {
        Legality.Table table = core(List.of(I32), List.of(F32, F64));
        addFloats(table, List.of(F32, F64), List.of(I32));
        table.legal(MULTIPLY, SELECT, UNSIGNED_DIVIDE, COUNT_LEADING_ZEROS, ROTATE_RIGHT)
                .at(List.of(I32));
        table.legal(BITCAST).between(F32, I32).between(I32, F32);
        table.alignedOnly(List.of(I16, I32, F32, F64));
        table.atomicsUpTo(I32.bytes());
        table.legal(COMPARE_EXCHANGE).between(List.of(I32), List.of(I8, I16, I32));
        return table.finish();
    }

    /** Registers for booleans, and none for bytes. */
    static Legality predicated() {
        List<MachineType> integers = List.of(I16, I32, I64);
        Legality.Table table = core(integers, List.of(I1, F32, F64));
        addFloats(table, List.of(F32, F64), List.of(I32, I64));
        table.legal(AND, OR, XOR).at(List.of(I1));
        table.widened(SIGNED_MINIMUM, UNSIGNED_ADD_SATURATING).at(List.of(I16));
        table.widened(SQUARE_ROOT, FLOOR).at(List.of(F32));
        table.legal(MULTIPLY, SELECT, UNSIGNED_MULTIPLY_HIGH, SIGNED_DIVIDE, UNSIGNED_DIVIDE)
                .at(integers);
        return table.finish();
    }

    /** Vectors of 64 and 128 bits, whose narrow lanes have no scalar registers. */
    static Legality shortVectors() {
        List<MachineType> integers = new ArrayList<>();
        List<MachineType> floats = List.of(F32.withLanes(2), F32.withLanes(4), F64.withLanes(2));
        for (int lanes = 2; lanes <= 16; lanes *= 2) {
            integers.add(MachineType.integer(128 / lanes).withLanes(lanes));
            if (lanes < 16) {
                integers.add(MachineType.integer(64 / lanes).withLanes(lanes));
            }
        }
        List<MachineType> vectors =
                Stream.concat(integers.stream(), floats.stream()).toList();
        Legality.Table table = core(
                List.of(I32, I64),
                Stream.concat(Stream.of(F16, F32, F64, F128), vectors.stream()).toList());
        addFloats(table, List.of(F32, F64), List.of(I32, I64));
        table.legal(MULTIPLY, SELECT, COUNT_LEADING_ZEROS, BIT_REVERSE).at(List.of(I32, I64));
        table.legal(BITCAST)
                .between(F16, I32)
                .between(I32, F16)
                .between(F32, I32)
                .between(I32, F32);
        table.legal(EXTRACT_LANE, INSERT_LANE, SHUFFLE).at(vectors);
        table.legal(ADD, SUBTRACT, AND, OR, XOR, COMPARE, UNSIGNED_DIVIDE).at(integers);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, MULTIPLY)
                .at(integers.stream().filter(type -> type.scalar() != I8).toList());
        table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_COMPARE).at(floats);
        for (MachineType vector : vectors) {
            table.legal(BITCAST)
                    .between(
                            List.of(vector),
                            vectors.stream()
                                    .filter(type -> type.bits() == vector.bits())
                                    .toList());
        }
        return table.finish();
    }
}
