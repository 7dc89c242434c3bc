package dev.lathe.translate;

import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.Arrays;

/** Builds what takes vectors apart and puts them together. */
final class Lanes {
    private final Builder builder;
    private final RegisterTable registers;
    private final MachineType word;

    Lanes(Builder builder, MachineType word) {
        this.builder = builder;
        this.word = word;
        registers = builder.function().registers();
    }

    int get(int vector, int lane) {
        return extract(vector, builder.constant(word, lane));
    }

    /** Here, as in {@link #insert}, {@code index} is a register of a pointer's width. */
    int extract(int vector, int index) {
        MachineType type = builder.type(vector).scalar();
        if (registers.isConstant(vector)) {
            return builder.constant(type, registers.constantValue(vector));
        }
        Instruction source = registers.definition(vector);
        if (source.operation() == Operation.VECTOR_CONSTANT && registers.isConstant(index)) {
            long lane = registers.constantValue(index);
            boolean exists = lane >= 0 && lane < builder.type(vector).lanes();
            return exists ? builder.constant(type, source.immediate(1 + (int) lane)) : builder.undefined(type);
        }
        return builder.value(Operation.EXTRACT_LANE, type, 0, use(vector), use(index));
    }

    int insert(int vector, int value, int index) {
        return builder.value(Operation.INSERT_LANE, builder.type(vector), 0, use(vector), use(value), use(index));
    }

    int join(int[] lanes) {
        MachineType type = builder.type(lanes[0]).withLanes(lanes.length);
        return builder.value(Operation.BUILD_VECTOR, type, 0, Translation.uses(lanes));
    }

    /** The vector of 0, 1, 2 and so on. */
    int numbers(MachineType type) {
        long[] numbers = new long[type.lanes()];
        Arrays.setAll(numbers, lane -> lane);
        return builder.resize(
                Operation.ZERO_EXTEND, type, builder.vectorConstant(type.withScalar(MachineType.I32), numbers));
    }

    /** The value itself, unless it is a scalar and {@code shape} a vector: then it fills every lane. */
    int spread(int value, MachineType shape) {
        return !shape.isVector() || builder.type(value).isVector()
                ? value
                : builder.convert(Operation.SPLAT, shape.withScalar(builder.type(value)), value);
    }

    /** Picks lanes of two vectors; -1 stands for any. */
    int shuffle(int first, int second, int[] lanes) {
        long[] operands = new long[2 + lanes.length];
        operands[0] = use(first);
        operands[1] = use(second);
        for (int lane = 0; lane < lanes.length; lane++) {
            operands[2 + lane] = Operand.immediate(lanes[lane]);
        }
        return builder.value(Operation.SHUFFLE, builder.type(first).withLanes(lanes.length), 0, operands);
    }
}
