package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;

/** Follows scalars into and out of vectors, before legalization. */
final class Lanes {
    private static final int MOST_STEPS = 64;

    private Lanes() {}

    static int fold(Instruction instruction, Builder builder) {
        return switch (instruction.operation()) {
            case EXTRACT_LANE -> {
                int lane = constantLane(instruction, 2, instruction.type(1));
                yield lane < 0 ? NO_REGISTER : scalarAt(instruction.register(1), lane, builder);
            }
            case BUILD_VECTOR -> uniformOrConstant(instruction, builder);
            default -> rebuilt(instruction, builder);
        };
    }

    /** Negative unless the operand is a constant that names a lane. */
    private static int constantLane(Instruction instruction, int index, MachineType vector) {
        Instruction source = instruction.source(index);
        boolean inRange = source.operation() == Operation.CONSTANT
                && Long.compareUnsigned(source.immediate(1), vector.lanes()) < 0;
        return inRange ? (int) source.immediate(1) : -1;
    }

    /** The scalar that was put in a lane, if there is one. */
    private static int scalarAt(int vector, int wanted, Builder builder) {
        Instruction definition = builder.function().registers().definition(vector);
        MachineType scalar = builder.type(vector).scalar();
        int lane = wanted;
        for (int step = 0; step < MOST_STEPS; step++) {
            if (definition.operation() == Operation.INSERT_LANE) {
                int inserted = constantLane(definition, 3, definition.type(0));
                if (inserted < 0 || inserted == lane) {
                    return inserted < 0 ? NO_REGISTER : definition.register(2);
                }
                definition = definition.source(1);
            } else if (definition.operation() == Operation.SHUFFLE) {
                int chosen = (int) definition.immediate(3 + lane);
                if (chosen < 0) {
                    return builder.undefined(scalar);
                }
                lane = chosen % definition.type(1).lanes();
                definition = definition.source(1 + chosen / definition.type(1).lanes());
            } else {
                break;
            }
        }
        return switch (definition.operation()) {
            case UNDEFINED -> builder.undefined(scalar);
            case CONSTANT -> builder.constant(scalar, definition.immediate(1));
            case VECTOR_CONSTANT -> builder.constant(scalar, definition.immediate(1 + lane));
            case SPLAT -> definition.register(1);
            case BUILD_VECTOR -> definition.register(1 + lane);
            default -> NO_REGISTER;
        };
    }

    /** An insertion or a shuffle all of whose lanes are known scalars is a vector built from them. */
    private static int rebuilt(Instruction instruction, Builder builder) {
        MachineType type = instruction.type(0);
        if (type.lanes() > MOST_STEPS / 2) {
            return NO_REGISTER;
        }
        long[] scalars = new long[type.lanes()];
        boolean isUniform = true;
        for (int lane = scalars.length - 1; lane >= 0; lane--) {
            int scalar = scalarAt(instruction.result(), lane, builder);
            if (scalar == NO_REGISTER
                    || builder.function().registers().definition(scalar).operation() == Operation.UNDEFINED) {
                return NO_REGISTER;
            }
            scalars[lane] = Operand.use(scalar);
            isUniform &= scalars[lane] == scalars[scalars.length - 1];
        }
        if (isUniform) {
            return builder.convert(Operation.SPLAT, type, Operand.register(scalars[0]));
        }
        boolean replacesChain = instruction.operation() == Operation.INSERT_LANE
                && (!instruction.source(1).isPlaced()
                        || builder.function().registers().hasOneUse(instruction.register(1)));
        return replacesChain ? builder.value(Operation.BUILD_VECTOR, type, 0, scalars) : NO_REGISTER;
    }

    private static int uniformOrConstant(Instruction build, Builder builder) {
        long[] values = new long[build.operandCount() - 1];
        boolean isUniform = true;
        boolean isConstant = build.type(0).scalarBits() <= Long.SIZE;
        for (int lane = 0; lane < values.length; lane++) {
            isUniform &= build.register(1 + lane) == build.register(1);
            isConstant &= build.source(1 + lane).operation() == Operation.CONSTANT;
            values[lane] = isConstant ? build.source(1 + lane).immediate(1) : 0;
        }
        if (isConstant) {
            return builder.vectorConstant(build.type(0), values);
        }
        return isUniform ? builder.convert(Operation.SPLAT, build.type(0), build.register(1)) : NO_REGISTER;
    }
}
