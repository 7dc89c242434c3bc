package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.Legality;
import org.jspecify.annotations.Nullable;

/**
 * Converts vectors whose pieces hold different numbers of lanes, in steps between legal types.
 *
 * <pre>
 * v8i32 = zext v8i16   =>   convert_low of the vector, and of its upper half moved down
 * v8i16 = trunc v8i32  =>   pack of its two pieces
 * </pre>
 */
final class VectorConversions {
    private static final int MOST_SCALAR_EXTENSIONS = 4;

    private final LegalBuilder code;

    private final Legality legality;

    VectorConversions(LegalBuilder code) {
        this.code = code;

        this.legality = code.legality();
    }

    /** Whether the machine has an instruction for a conversion, on some lanes at a time. */
    boolean canConvert(Operation operation, MachineType to, MachineType from) {
        return stepFor(operation, to, from) != null;
    }

    /** A conversion that the machine has, of as many lanes as the shorter of the two types has. */
    private record Step(MachineType to, MachineType from) {
        int lanes() {
            return Math.min(to.lanes(), from.lanes());
        }
    }

    /** The side with the wider lanes works in its own pieces; the other in the shortest vector that is long enough. */
    private @Nullable Step stepFor(Operation operation, MachineType to, MachineType from) {
        if (!code.isInVectors(to) || !code.isInVectors(from)) {
            return null;
        }
        boolean widens = to.scalarBits() >= from.scalarBits();
        for (MachineType wide = code.layout(widens ? to : from).part(); wide != null; wide = code.halfOf(wide)) {
            MachineType narrow =
                    code.layout((widens ? from : to).withLanes(wide.lanes())).part();
            Step step = widens ? new Step(wide, narrow) : new Step(narrow, wide);
            if (legality.has(operation, step.to(), step.from())) {
                return step;
            }
        }
        return null;
    }

    /** Gives no register if the machine has no instruction for the conversion, or has declined this very one. */
    int directly(Operation operation, MachineType to, int value, int flags) {
        MachineType from = code.type(value);
        Step step = stepFor(operation, to, from);
        if (step == null || (step.to() == to && step.from() == from)) {
            return NO_REGISTER;
        }
        int[] results = new int[Math.ceilDiv(to.lanes(), step.lanes())];
        for (int index = 0; index < results.length; index++) {
            int source = lowLanes(step.from(), value, index * step.lanes(), step.lanes());
            results[index] = step.to().lanes() == step.from().lanes()
                    ? code.convert(operation, step.to(), source, flags)
                    : code.value(
                            Operation.CONVERT_LOW,
                            step.to(),
                            flags,
                            use(source),
                            Operand.immediate(operation.ordinal()));
        }
        return new Shuffles(code).join(to, results, step.lanes());
    }

    /** A legal vector that starts with {@code count} lanes of a value. */
    private int lowLanes(MachineType type, int value, int firstLane, int count) {
        return code.slice(code.slice(value, firstLane, count), 0, type.lanes());
    }

    int resize(Instruction instruction) {
        Operation operation = instruction.operation();
        MachineType to = instruction.type(0);
        int value = instruction.register(1);
        int result = NO_REGISTER;
        if (code.isInVectors(to) && code.isInVectors(code.type(value))) {
            result = operation == Operation.TRUNCATE ? NO_REGISTER : extendAtSource(Fill.of(operation), to, value);
            if (result == NO_REGISTER && !interleavesBetter(operation, to, code.type(value))) {
                result = directly(operation, to, value, instruction.flags());
            }
            if (result == NO_REGISTER) {
                result = operation == Operation.TRUNCATE
                        ? truncate(to, value, instruction.flags() & Fill.BOTH)
                        : extend(Fill.of(operation), to, value);
            }
        }
        return result != NO_REGISTER ? result : new Lanewise(code, instruction).byLanes();
    }

    /** Narrow lanes that were just packed, or put in one by one, need not be made at all. Else gives no register. */
    private int extendAtSource(int fill, MachineType to, int value) {
        int[] pieces = code.values().parts(value);
        if (pieces.length > 1) {
            return NO_REGISTER;
        }
        Instruction maker = code.registers().definition(pieces[0]);
        if (maker.operation() == Operation.PACK && (maker.flags() & fill) == fill) {
            int[] halves = {maker.register(1), maker.register(2)};
            int whole = new Shuffles(code)
                    .join(
                            maker.type(1).withLanes(to.lanes()),
                            halves,
                            maker.type(1).lanes());
            return code.extend(fill, to, whole);
        }
        if (maker.operation() != Operation.INSERT_LANE || to.lanes() > MOST_SCALAR_EXTENSIONS) {
            return NO_REGISTER;
        }
        int[] lanes = new LaneAccesses(code).knownLanes(pieces[0], to.lanes());
        if (lanes == null) {
            return NO_REGISTER;
        }
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = code.extend(fill, to.scalar(), lanes[lane]);
        }
        return code.vector(to, lanes);
    }

    /**
     * An interleaving takes upper lanes where they are, while an extension needs them moved down first. Extensions to
     * 64 bits stay visible all the same, since they let a machine multiply narrower numbers.
     */
    private boolean interleavesBetter(Operation operation, MachineType to, MachineType from) {
        return (operation == Operation.ZERO_EXTEND || operation == Operation.ANY_EXTEND)
                && to.scalarBits() < Long.SIZE
                && code.layout(to).count() > 1
                && hasShortPieces(to)
                && code.has(Operation.SHUFFLE, from);
    }

    /** Across the halves of a long register, a shuffle costs more than an extension. */
    private boolean hasShortPieces(MachineType vector) {
        return code.isInVectors(vector) && code.halfOf(code.layout(vector).part()) == null;
    }

    /** Resizes lanes that are 0 or all ones: a wider one is a narrower one repeated. */
    int resizeMask(MachineType to, int mask) {
        MachineType from = code.type(mask);
        if (to.scalarBits() <= from.scalarBits()) {
            return code.truncate(to, mask, Fill.SIGN);
        }
        return hasShortPieces(to) && code.has(Operation.SHUFFLE, from)
                ? resizeMask(to, interleave(mask, mask))
                : code.signExtend(to, mask);
    }

    /** Lanes of twice the width, from their low and their high halves. */
    private int interleave(int low, int high) {
        MachineType type = code.type(low);
        int[] lanes = new int[2 * type.lanes()];
        for (int lane = 0; lane < type.lanes(); lane++) {
            lanes[2 * lane] = lane;
            lanes[2 * lane + 1] = low == high ? lane : type.lanes() + lane;
        }
        return code.bitcast(scaled(type, type.scalarBits() * 2), code.shuffle(low, high, lanes));
    }

    private static MachineType scaled(MachineType type, int laneBits) {
        return type.withScalar(MachineType.integer(laneBits));
    }

    private int extend(int fill, MachineType to, int value) {
        MachineType from = code.type(value);
        MachineType doubled = scaled(from, from.scalarBits() * 2);
        if (fill == Fill.ANY && canConvert(Operation.ZERO_EXTEND, to, from)) {
            return code.zeroExtend(to, value);
        }
        if (to != doubled) {
            boolean steps = code.has(Operation.SHUFFLE, from) || canConvert(Fill.extension(fill), doubled, from);
            return steps ? code.extend(fill, to, code.extend(fill, doubled, value)) : NO_REGISTER;
        }
        if (!code.has(Operation.SHUFFLE, from)) {
            return NO_REGISTER;
        }
        if (fill != Fill.SIGN) {
            return interleave(value, fill == Fill.ZEROS ? code.constant(from, 0) : value);
        }
        return code.has(Operation.ARITHMETIC_SHIFT_RIGHT, to) && to.scalarBits() < Long.SIZE
                ? code.with(Operation.ARITHMETIC_SHIFT_RIGHT, interleave(value, value), from.scalarBits())
                : interleave(value, code.signMask(value));
    }

    /** The legal vector into which the machine packs lanes like those of a type, or null if it cannot. */
    @Nullable
    MachineType packedPiece(MachineType from) {
        MachineType halved = scaled(from, from.scalarBits() / 2);
        MachineType packed = code.isInVectors(halved) ? code.layout(halved).part() : null;
        while (packed != null && !legality.has(Operation.PACK, packed, from.withLanes(packed.lanes() / 2))) {
            packed = code.halfOf(packed);
        }
        return packed;
    }

    private int truncate(MachineType to, int value, int fill) {
        MachineType from = code.type(value);
        MachineType halved = scaled(from, from.scalarBits() / 2);
        MachineType packed = packedPiece(from);
        if (packed != null
                && fill == Fill.ANY
                && to != halved
                && from.scalarBits() < Long.SIZE
                && code.has(Operation.AND, from)) {
            // Machines pack by saturating, so clearing the upper bits once saves doing so at each step.
            return code.truncate(to, code.and(value, code.lowBits(from, to.scalarBits())), Fill.ZEROS);
        }
        if (packed != null) {
            // What fits the final lanes as an unsigned number fits wider ones as a signed one too.
            int stepFill = to != halved && (fill & Fill.ZEROS) != 0 ? Fill.BOTH : fill;
            return code.truncate(to, pack(halved, packed, value, stepFill), fill);
        }
        if (to != halved && canConvert(Operation.TRUNCATE, halved, from)) {
            return code.truncate(to, code.truncate(halved, value, fill), fill);
        }
        if (!code.has(Operation.SHUFFLE, halved)) {
            return NO_REGISTER;
        }
        int halves = code.bitcast(halved.withLanes(2 * from.lanes()), value);
        int[] evenLanes = new int[from.lanes()];
        for (int lane = 0; lane < evenLanes.length; lane++) {
            evenLanes[lane] = 2 * lane;
        }
        return code.truncate(to, code.shuffle(halves, code.undefined(code.type(halves)), evenLanes), fill);
    }

    private int pack(MachineType to, MachineType packed, int value, int fill) {
        int half = packed.lanes() / 2;
        int[] pieces = new int[Math.ceilDiv(to.lanes(), packed.lanes())];
        for (int index = 0; index < pieces.length; index++) {
            int low = code.slice(value, 2 * index * half, half);
            int highLane = (2 * index + 1) * half;
            int high = highLane < to.lanes() ? code.slice(value, highLane, half) : low;
            pieces[index] = code.value(Operation.PACK, packed, fill, use(low), use(high));
        }
        return new Shuffles(code).join(to, pieces, packed.lanes());
    }

    /** Does one of the steps between legal types lane by lane, since the machine has declined it. */
    int expand(Instruction instruction) {
        MachineType to = instruction.type(0);
        MachineType from = instruction.type(1);
        code.count("legalize.scalarized." + instruction.opcode() + "." + from);
        if (instruction.operation() == Operation.SIGN_BITS) {
            int[] signs = new int[from.lanes()];
            for (int lane = 0; lane < signs.length; lane++) {
                signs[lane] = code.isNegative(code.bitsOf(code.lane(instruction.register(1), lane)));
            }
            return new Bitcasts(code).join(to, signs);
        }
        boolean packs = instruction.operation() == Operation.PACK;
        Operation conversion = packs ? Operation.TRUNCATE : Rules.embedded(instruction);
        int[] lanes = new int[to.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            if (packs || lane < from.lanes()) {
                int scalar = code.lane(instruction.register(1 + lane / from.lanes()), lane % from.lanes());
                lanes[lane] = code.convert(conversion, to.scalar(), scalar);
            } else {
                lanes[lane] = code.undefined(to.scalar());
            }
        }
        return code.vector(to, lanes);
    }
}
