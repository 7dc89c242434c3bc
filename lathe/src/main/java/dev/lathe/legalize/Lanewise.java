package dev.lathe.legalize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;

/** Repeats an operation that works lane by lane: on each legal piece of its vectors or, as a last resort, each lane. */
final class Lanewise {
    private final LegalBuilder code;
    private final Instruction instruction;
    private final int resultCount;

    Lanewise(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.resultCount = Operand.isDefinition(instruction.operand(1)) ? 2 : 1;
    }

    /** Whether a strict operation on floats would also work on spare lanes, and might raise exceptions for them. */
    static boolean isStrictWithSpareLanes(LegalBuilder code, Instruction instruction) {
        for (int index = 0;
                instruction.hasFlag(InstructionFlags.PINNED) && index < instruction.operandCount();
                index++) {
            if (Operand.isVirtual(instruction.operand(index)) && hasSpareFloats(code, instruction.type(index))) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasSpareFloats(LegalBuilder code, MachineType type) {
        return type.isFloat()
                && code.isInVectors(type)
                && type.lanes() % code.layout(type).part().lanes() != 0;
    }

    /** All vectors must have lanes of one width, but for booleans, which are given that width. */
    int byPieces(int lanes) {
        MachineType working = Rules.workingType(instruction);
        int[][] parts = new int[instruction.operandCount()][];
        MachineType[] pieceTypes = new MachineType[resultCount];
        for (int index = 0; index < parts.length; index++) {
            if (!isVector(index)) {
                continue;
            }
            parts[index] = new int[Math.ceilDiv(working.lanes(), lanes)];
            if (index < resultCount) {
                pieceTypes[index] = inVectors(index).withLanes(lanes);
                continue;
            }
            int whole = code.signExtend(inVectors(index), instruction.register(index));
            int source = isDivisor(index) ? withSpareLanesOne(whole) : whole;
            for (int piece = 0; piece < parts[index].length; piece++) {
                parts[index][piece] = code.slice(source, piece * lanes, lanes);
            }
        }
        repeat(parts, pieceTypes);
        int[] results = new int[resultCount];
        for (int result = 0; result < resultCount; result++) {
            int whole = new Shuffles(code).join(inVectors(result), parts[result], lanes);
            results[result] = code.truncate(instruction.type(result), whole, Fill.SIGN);
        }
        return finish(results);
    }

    private MachineType inVectors(int index) {
        return isBoolean(index) ? Rules.workingType(instruction).asInteger() : instruction.type(index);
    }

    private boolean isVector(int index) {
        return Operand.isVirtual(instruction.operand(index))
                && instruction.type(index).isVector();
    }

    private boolean isDivisor(int index) {
        return index == 2 && instruction.has(Property.MAY_TRAP);
    }

    private int withSpareLanesOne(int value) {
        MachineType type = code.type(value);
        Layout layout = code.layout(type);
        int[] lanes = new int[layout.count() * layout.part().lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = Math.min(lane, type.lanes());
        }
        return code.shuffle(value, code.constant(type, 1), lanes);
    }

    int byLanes() {
        MachineType working = Rules.workingType(instruction);
        boolean isInLanesAnyway = code.kind(working) == Layout.Kind.LANES
                || (isVector(1) && code.kind(instruction.type(1)) == Layout.Kind.LANES);
        if (!isInLanesAnyway) {
            code.count("legalize.scalarized." + instruction.opcode() + "." + working);
        }
        int[][] parts = new int[instruction.operandCount()][];
        MachineType[] laneTypes = new MachineType[resultCount];
        for (int index = 0; index < parts.length; index++) {
            if (!isVector(index)) {
                continue;
            }
            parts[index] = new int[working.lanes()];
            if (index < resultCount) {
                laneTypes[index] = isBoolean(index)
                        ? MachineType.I1
                        : instruction.type(index).scalar();
                continue;
            }
            int vector = isBoolean(index) ? code.condition(instruction.register(index)) : instruction.register(index);
            for (int lane = 0; lane < working.lanes(); lane++) {
                parts[index][lane] = code.lane(vector, lane);
            }
        }
        repeat(parts, laneTypes);
        int[] results = new int[resultCount];
        for (int result = 0; result < resultCount; result++) {
            results[result] = vectorOf(instruction.type(result), parts[result]);
        }
        return finish(results);
    }

    /** Whether an operand is a boolean, which may have its legal type already. */
    private boolean isBoolean(int index) {
        return switch (instruction.operation()) {
            case COMPARE, FLOAT_COMPARE, IS_FLOAT_CLASS -> index == 0;
            case SELECT -> index == 1;
            case UNSIGNED_MULTIPLY_WIDE -> false;
            default -> resultCount == 2 && (index == 1 || index == 4);
        };
    }

    private int vectorOf(MachineType type, int[] lanes) {
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = code.signExtend(type.scalar(), lanes[lane]);
        }
        return code.vector(type, lanes);
    }

    /** Makes one copy of the instruction for each part, and fills in the parts of the results. */
    private void repeat(int[][] parts, MachineType[] resultTypes) {
        for (int part = 0; part < parts[0].length; part++) {
            long[] operands = instruction.operands();
            for (int index = 0; index < operands.length; index++) {
                if (index < resultCount) {
                    parts[index][part] = code.registers().create(resultTypes[index]);
                }
                if (parts[index] != null) {
                    operands[index] = Operand.withRegister(operands[index], parts[index][part]);
                }
            }
            code.place(instruction.copyWith(operands));
            for (int result = 0; result < resultCount; result++) {
                parts[result][part] = code.values().current(parts[result][part]);
            }
        }
    }

    private int finish(int[] results) {
        return resultCount == 2 ? code.both(instruction, results[0], results[1]) : results[0];
    }
}
