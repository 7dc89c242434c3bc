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
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds vectors from scalars, and reads and writes single lanes. */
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
        MachineType type = Rules.workingType(instruction);
        return switch (instruction.operation()) {
            case EXTRACT_LANE -> extract(instruction.register(1), instruction.register(2));
            case INSERT_LANE ->
                insert(instruction.register(1), asLane(type, instruction.register(2)), instruction.register(3));
            default -> {
                int[] lanes = new int[type.lanes()];
                for (int lane = 0; lane < lanes.length; lane++) {
                    boolean repeats = instruction.operation() == Operation.SPLAT && lane > 0;
                    lanes[lane] = repeats ? lanes[0] : asLane(type, instruction.register(1 + lane));
                }
                yield build(type, lanes, instruction.operation());
            }
        };
    }

    /** A scalar operand that is already legal may be wider than its lane. */
    private int asLane(MachineType vector, int scalar) {
        return code.truncate(vector.scalar(), scalar, Fill.ANY);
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
                return asLane(type, scalar);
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
            lanes[lane] = asLane(code.type(vector), scalar);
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

    private int build(MachineType type, int[] lanes, @Nullable Operation tried) {
        Layout layout = code.layout(type);
        if (layout.kind() == Layout.Kind.LANES) {
            return values.assemble(type, lanes);
        }
        int common = commonLane(lanes);
        if (common != NO_REGISTER && (code.isUndefined(common) || registers.isConstant(common))) {
            return code.isUndefined(common) ? code.undefined(type) : code.splat(type, common);
        }
        return switch (layout.kind()) {
            case WIDENED -> buildCarrier(type, lanes);
            case BITS -> {
                for (int lane = 0; lane < lanes.length; lane++) {
                    lanes[lane] = code.bitsOf(lanes[lane]);
                }
                yield code.bitcast(type, buildAgain(layout.part(), lanes));
            }
            case PIECES -> buildPieces(type, lanes);
            default -> buildLegal(type, lanes, tried);
        };
    }

    /** The one value of all the lanes that are defined, or no register. */
    private int commonLane(int[] lanes) {
        int common = lanes[0];
        for (int lane : lanes) {
            if (code.isUndefined(common)) {
                common = lane;
            } else if (lane != common && !code.isUndefined(lane)) {
                return NO_REGISTER;
            }
        }
        return common;
    }

    private int buildAgain(MachineType type, int[] lanes) {
        return build(type, lanes, null);
    }

    private int buildCarrier(MachineType type, int[] lanes) {
        MachineType carrier = code.layout(type).part();
        int fill = type.scalarBits() == 1 ? Fill.SIGN : Fill.ANY;
        int[] wide = new int[lanes.length];
        for (int lane = 0; lane < lanes.length; lane++) {
            boolean repeats = lane > 0 && lanes[lane] == lanes[lane - 1];
            wide[lane] = repeats ? wide[lane - 1] : code.extend(fill, carrier.scalar(), lanes[lane]);
        }
        return code.truncate(type, buildAgain(carrier, wide), fill);
    }

    private int buildPieces(MachineType type, int[] lanes) {
        MachineType piece = code.layout(type).part();
        int[] pieces = new int[code.layout(type).count()];
        int[] previous = {};
        for (int index = 0; index < pieces.length; index++) {
            int[] own = new int[piece.lanes()];
            for (int lane = 0; lane < own.length; lane++) {
                int position = index * own.length + lane;
                own[lane] = position < lanes.length ? lanes[position] : code.undefined(type.scalar());
            }
            pieces[index] = Arrays.equals(own, previous) ? pieces[index - 1] : buildAgain(piece, own);
            previous = own;
        }
        return values.assemble(type, pieces);
    }

    /** {@code tried} is the operation that the machine has declined for these lanes, if any. */
    private int buildLegal(MachineType type, int[] lanes, @Nullable Operation tried) {
        int variables = 0;
        long[] constants = new long[lanes.length];
        boolean hasConstants = false;
        for (int lane = 0; lane < lanes.length; lane++) {
            if (registers.isConstant(lanes[lane])) {
                constants[lane] = registers.constantValue(lanes[lane]);
                hasConstants = true;
            } else if (!code.isUndefined(lanes[lane])) {
                variables++;
            }
        }
        int common = variables > 1 ? commonLane(lanes) : NO_REGISTER;
        if (common != NO_REGISTER && tried != Operation.SPLAT && code.has(Operation.SPLAT, type)) {
            return code.splat(type, common);
        }
        if (common != NO_REGISTER && code.has(Operation.SHUFFLE, type)) {
            int first = code.withLane(code.undefined(type), common, 0);
            return code.shuffle(first, code.undefined(type), new int[lanes.length]);
        }
        if (variables > 1 && tried == null && code.has(Operation.BUILD_VECTOR, type)) {
            return code.vector(type, lanes);
        }
        MachineType half = code.halfOf(type);
        if (variables > 1 && half != null && code.legality().has(Operation.SHUFFLE, type, half)) {
            int low = buildAgain(half, Arrays.copyOfRange(lanes, 0, half.lanes()));
            int high = buildAgain(half, Arrays.copyOfRange(lanes, half.lanes(), lanes.length));
            return new Shuffles(code).join(type, new int[] {low, high}, half.lanes());
        }
        if (variables > 1 && type.scalarBits() >= Integer.SIZE && code.has(Operation.SHUFFLE, type)) {
            return buildByShuffles(type, lanes, 0, lanes.length);
        }
        int result = hasConstants ? code.vectorConstant(type, constants) : code.undefined(type);
        for (int lane = 0; lane < lanes.length; lane++) {
            if (!registers.isConstant(lanes[lane]) && !code.isUndefined(lanes[lane])) {
                result = code.withLane(result, lanes[lane], lane);
            }
        }
        return result;
    }

    /** A vector that starts with some of the lanes. A tree is shorter than a chain of insertions, and so faster. */
    private int buildByShuffles(MachineType type, int[] lanes, int first, int count) {
        if (count == 1) {
            int scalar = lanes[first];
            if (code.isUndefined(scalar)) {
                return code.undefined(type);
            }
            return registers.isConstant(scalar)
                    ? code.splat(type, scalar)
                    : code.withLane(code.undefined(type), scalar, 0);
        }
        int half = count / 2;
        int low = buildByShuffles(type, lanes, first, half);
        int high = buildByShuffles(type, lanes, first + half, half);
        if (code.isUndefined(high)) {
            return low;
        }
        int[] order = new int[type.lanes()];
        Arrays.fill(order, -1);
        for (int lane = 0; lane < half; lane++) {
            order[lane] = lane;
            order[half + lane] = type.lanes() + lane;
        }
        return code.shuffle(low, high, order);
    }
}
