package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds a vector from scalars: as a constant or a splat if it is one, else from halves, or by shuffles or insertions.
 */
final class VectorBuilding {
    private final LegalBuilder code;
    private final Values values;
    private final RegisterTable registers;

    VectorBuilding(LegalBuilder code) {
        this.code = code;
        this.values = code.values();
        this.registers = code.registers();
    }

    /** Of a {@code BUILD_VECTOR} or a {@code SPLAT}. */
    int rewrite(Instruction instruction) {
        MachineType type = instruction.type(0);
        int[] lanes = new int[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            boolean repeats = instruction.operation() == Operation.SPLAT && lane > 0;
            lanes[lane] = repeats ? lanes[0] : code.asLane(type, instruction.register(1 + lane));
        }
        return build(type, lanes, instruction.operation());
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
