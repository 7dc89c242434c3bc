package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import org.jspecify.annotations.Nullable;

/** Reads and writes single lanes of vectors. */
final class LaneAccesses {
    /** No temporary asks for more, which would make its function realign the stack. */
    static final int STACK_ALIGNMENT = 16;

    /** How many instructions are looked through for the scalar that was put in a lane. */
    private static final int SEARCH_DEPTH = 32;

    private final LegalBuilder code;
    private final Values values;
    private final RegisterTable registers;

    LaneAccesses(LegalBuilder code) {
        this.code = code;
        this.values = code.values();
        this.registers = code.registers();
    }

    int rewrite(Instruction instruction) {
        int vector = instruction.register(1);
        return instruction.operation() == Operation.EXTRACT_LANE
                ? extract(vector, instruction.register(2))
                : insert(vector, code.asLane(code.type(vector), instruction.register(2)), instruction.register(3));
    }

    /** The scalar in a lane. Code that goes lane by lane mostly reads what it wrote, and then needs no vector. */
    int find(int vector, int lane) {
        MachineType type = code.type(vector);
        int source = vector;
        int at = lane;
        for (int depth = 0; depth < SEARCH_DEPTH && code.isLegal(code.type(source)); depth++) {
            Instruction maker = registers.definition(source);
            int scalar = scalarIn(maker, at);
            if (scalar != NO_REGISTER) {
                return code.asLane(type, scalar);
            }
            if (maker.operation() == Operation.INSERT_LANE) {
                source = maker.register(1);
            } else if (maker.operation() == Operation.SHUFFLE) {
                int from = (int) maker.immediate(3 + at);
                source = maker.register(1 + from / maker.type(1).lanes());
                at = from % maker.type(1).lanes();
            } else {
                break;
            }
        }
        return code.value(Operation.EXTRACT_LANE, type.scalar(), 0, use(source), use(code.laneIndex(at)));
    }

    /** The first lanes of a legal vector, if a chain of insertions has made them all; else null. */
    int @Nullable [] knownLanes(int vector, int count) {
        int[] lanes = new int[count];
        for (int lane = 0; lane < count; lane++) {
            Instruction maker = registers.definition(vector);
            for (int depth = 0;
                    depth < count && maker.operation() == Operation.INSERT_LANE && scalarIn(maker, lane) == NO_REGISTER;
                    depth++) {
                maker = maker.source(1);
            }
            int scalar = scalarIn(maker, lane);
            if (scalar == NO_REGISTER) {
                return null;
            }
            lanes[lane] = code.asLane(code.type(vector), scalar);
        }
        return lanes;
    }

    private int scalarIn(Instruction maker, int lane) {
        MachineType scalar = maker.type(0).scalar();
        return switch (maker.operation()) {
            case UNDEFINED -> code.undefined(scalar);
            case CONSTANT -> code.constant(scalar, maker.immediate(1));
            case VECTOR_CONSTANT -> code.constant(scalar, maker.immediate(1 + lane));
            case SPLAT -> maker.register(1);
            case BUILD_VECTOR -> maker.register(1 + lane);
            case INSERT_LANE -> registers.isConstant(maker.register(3), lane) ? maker.register(2) : NO_REGISTER;
            case SHUFFLE -> maker.immediate(3 + lane) < 0 ? code.undefined(scalar) : NO_REGISTER;
            default -> NO_REGISTER;
        };
    }

    private boolean isOutOfRange(int index, MachineType vector) {
        return registers.isConstant(index) && Long.compareUnsigned(registers.constantValue(index), vector.lanes()) >= 0;
    }

    private int extractAt(int vector, int index) {
        return registers.isConstant(index)
                ? code.lane(vector, (int) registers.constantValue(index))
                : code.value(Operation.EXTRACT_LANE, code.type(vector).scalar(), 0, use(vector), use(index));
    }

    private int extract(int vector, int index) {
        MachineType type = code.type(vector);
        Layout layout = code.layout(type);
        if (isOutOfRange(index, type)) {
            return code.undefined(type.scalar());
        }
        if (layout.kind() == Layout.Kind.WIDENED) {
            return code.truncate(type.scalar(), extractAt(values.carrier(vector), index), values.fill(vector));
        }
        if (layout.kind() == Layout.Kind.BITS) {
            return code.bitcast(type.scalar(), extractAt(values.carrier(vector), index));
        }
        int[] parts = values.parts(vector);
        if (layout.kind() == Layout.Kind.LANES && registers.isConstant(index)) {
            return parts[(int) registers.constantValue(index)];
        }
        if (layout.kind() == Layout.Kind.LANES) {
            int result = parts[0];
            for (int lane = 1; lane < parts.length; lane++) {
                result = code.select(code.compareWith(Predicate.EQ, index, lane), parts[lane], result);
            }
            return result;
        }
        if (registers.isConstant(index) && layout.kind() == Layout.Kind.PIECES) {
            int lane = (int) registers.constantValue(index);
            return code.lane(
                    parts[lane / layout.part().lanes()], lane % layout.part().lanes());
        }
        int slot = spill(vector);
        return code.load(type.scalar(), laneAddress(slot, type, index), laneAccess(type));
    }

    private int insertAt(int vector, int scalar, int index) {
        return code.value(Operation.INSERT_LANE, code.type(vector), 0, use(vector), use(scalar), use(index));
    }

    private int insert(int vector, int scalar, int index) {
        MachineType type = code.type(vector);
        Layout layout = code.layout(type);
        if (isOutOfRange(index, type)) {
            return code.undefined(type);
        }
        if (layout.kind() == Layout.Kind.WIDENED) {
            int fill = Widening.commonFill(code, vector, vector);
            MachineType carrier = code.type(values.carrier(vector));
            int lane = code.extend(fill, carrier.scalar(), scalar);
            int whole = code.isUndefined(vector) ? code.undefined(carrier) : code.extend(fill, carrier, vector);
            return code.truncate(type, insertAt(whole, lane, index), code.isUndefined(vector) ? Fill.ANY : fill);
        }
        if (layout.kind() == Layout.Kind.BITS) {
            return code.bitcast(type, insertAt(values.carrier(vector), code.bitsOf(scalar), index));
        }
        int[] parts = values.parts(vector).clone();
        if (layout.kind() == Layout.Kind.LANES && registers.isConstant(index)) {
            parts[(int) registers.constantValue(index)] = scalar;
            return values.assemble(type, parts);
        }
        if (layout.kind() == Layout.Kind.LANES) {
            for (int lane = 0; lane < parts.length; lane++) {
                parts[lane] = code.select(code.compareWith(Predicate.EQ, index, lane), scalar, parts[lane]);
            }
            return values.assemble(type, parts);
        }
        if (registers.isConstant(index) && layout.kind() == Layout.Kind.PIECES) {
            int lane = (int) registers.constantValue(index);
            int piece = lane / layout.part().lanes();
            parts[piece] =
                    code.withLane(parts[piece], scalar, lane % layout.part().lanes());
            return values.assemble(type, parts);
        }
        int slot = spill(vector);
        code.store(scalar, laneAddress(slot, type, index), laneAccess(type));
        return values.assemble(type, values.parts(code.load(padded(type), slot, wholeAccess(type))));
    }

    /** The type with its spare lanes. */
    private MachineType padded(MachineType type) {
        Layout layout = code.layout(type);
        return type.withLanes(layout.count() * layout.part().lanes());
    }

    private MemoryAccess wholeAccess(MachineType type) {
        return code.temporaryAccess(
                padded(type).bytes(), Math.min(code.layout(type).part().bytes(), STACK_ALIGNMENT));
    }

    private MemoryAccess laneAccess(MachineType type) {
        return code.temporaryAccess(type.scalar().bytes(), type.scalar().bytes());
    }

    private int spill(int vector) {
        code.count("legalize.through-stack");
        MachineType type = code.type(vector);
        MemoryAccess access = wholeAccess(type);
        int slot = code.temporary(1 << Bits.ceilingLog2(access.size()), access.alignment());
        code.store(values.assemble(padded(type), values.parts(vector)), slot, access);
        return slot;
    }

    /** An index that is out of range gives poison, but must not reach other memory. */
    private int laneAddress(int slot, MachineType type, int index) {
        int safe = code.with(
                Operation.AND, code.unary(Operation.FREEZE, index), Bits.mask(Bits.ceilingLog2(type.lanes())));
        return code.add(
                slot,
                code.shiftLeft(
                        code.zeroExtend(code.type(slot), safe),
                        Bits.ceilingLog2(type.scalar().bytes())));
    }
}
