package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.WideIntegers;
import dev.lathe.support.Bits;
import dev.lathe.target.Legality;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads the bits of a value as another type, where the two are held differently. The first lane is the lowest. */
final class Bitcasts {
    private final LegalBuilder code;
    private final Values values;
    private final Legality legality;

    Bitcasts(LegalBuilder code) {
        this.code = code;
        this.values = code.values();
        this.legality = code.legality();
    }

    int rewrite(MachineType to, int value) {
        MachineType from = code.type(value);
        if (to == from) {
            return value;
        }
        if (code.isUndefined(value)) {
            return code.undefined(to);
        }
        if (code.kind(from) == Layout.Kind.BITS) {
            return code.bitcast(to, values.carrier(value));
        }
        if (code.kind(to) == Layout.Kind.BITS) {
            return values.assemble(to, code.bitcast(to.asInteger(), value));
        }
        int folded =
                code.registers().isLeaf(value) ? ofConstant(to, code.registers().definition(value)) : NO_REGISTER;
        if (folded != NO_REGISTER) {
            return folded;
        }
        if (to.isVector() && from.isVector()) {
            return betweenVectors(to, value);
        }
        if (from.isVector()) {
            return fromVector(to, value);
        }
        return to.isVector() ? toVector(to, value) : betweenScalars(to, value);
    }

    private int ofConstant(MachineType to, Instruction leaf) {
        Operation operation = leaf.operation();
        boolean isAddress = operation == Operation.SYMBOL_ADDRESS || operation == Operation.FRAME_ADDRESS;
        if (isAddress || (to.isVector() && to.scalarBits() > Long.SIZE)) {
            return NO_REGISTER;
        }
        MachineType from = leaf.type(0);
        BigInteger bits = BigInteger.ZERO;
        for (int lane = from.lanes() - 1; lane >= 0; lane--) {
            BigInteger field = operation == Operation.VECTOR_CONSTANT
                    ? BigInteger.valueOf(leaf.immediate(1 + lane))
                    : WideIntegers.valueOf(leaf);
            bits = bits.shiftLeft(from.scalarBits()).or(WideIntegers.zeroExtend(field, from.scalarBits()));
        }
        if (!to.isVector()) {
            return code.constant(to, bits);
        }
        long[] lanes = new long[to.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = bits.shiftRight(lane * to.scalarBits()).longValue();
        }
        return code.vectorConstant(to, lanes);
    }

    /** At least one of the two is a float that has registers. */
    private int betweenScalars(MachineType to, int value) {
        MachineType from = code.type(value);
        if (to.isFloat() && from.isFloat()) {
            return code.bitcast(to, code.bitsOf(value));
        }
        MachineType integer = to.asInteger();
        Layout layout = code.layout(integer);
        MachineType word = layout.part();
        if (layout.kind() == Layout.Kind.WIDENED && code.isLegal(word)) {
            if (to.isFloat() && legality.has(Operation.BITCAST, to, word)) {
                return code.bitcast(to, values.carrier(value));
            }
            if (from.isFloat() && legality.has(Operation.BITCAST, word, from)) {
                return values.carried(to, code.bitcast(word, value), Fill.ANY);
            }
        }
        if (layout.kind() == Layout.Kind.WORDS) {
            MachineType vector = word.withLanes(layout.count());
            if (legality.has(Operation.BITCAST, to.isFloat() ? to : vector, to.isFloat() ? vector : from)) {
                return code.bitcast(to, code.bitcast(vector, value));
            }
        }
        return throughStack(to, value);
    }

    private int throughStack(MachineType to, int value) {
        code.count("legalize.through-stack");
        long alignment = Math.min(Integer.highestOneBit(to.bytes()), LaneAccesses.STACK_ALIGNMENT);
        int address = code.temporary(to.bytes(), alignment);
        MemoryAccess access = code.temporaryAccess(to.bytes(), alignment);
        code.store(value, address, access);
        return code.load(to, address, access);
    }

    private int betweenVectors(MachineType to, int value) {
        MachineType from = code.type(value);
        if (code.isLegal(to) && code.isLegal(from)) {
            return throughStack(to, value);
        }
        MachineType piece = code.layout(to).part();
        boolean areBothInVectors = code.isInVectors(to) && code.isInVectors(from);
        boolean areBothInLanes = code.kind(to) == Layout.Kind.LANES && code.kind(from) == Layout.Kind.LANES;
        boolean piecesMatch = piece.bits() == code.layout(from).part().bits() && (areBothInVectors || areBothInLanes);
        return piecesMatch
                ? reinterpret(to, value)
                : code.bitcast(to, code.bitcast(MachineType.integer(to.bits()), value));
    }

    /**
     * The vector whose lanes are the registers that a scalar is cut into, and that fills the same pieces as another
     * vector; or null if the machine has none.
     */
    private @Nullable MachineType containerFor(MachineType scalar, MachineType vector) {
        if (!code.isInVectors(vector)) {
            return null;
        }
        Layout layout = code.layout(vector);
        int integerBits = Math.clamp(
                1L << Bits.ceilingLog2(scalar.bits()),
                Integer.SIZE,
                legality.wordType().bits());
        MachineType lane = scalar.isFloat() ? scalar : MachineType.integer(integerBits);
        int lanes = layout.part().bits() / lane.bits();
        return lanes > 1 && code.isLegal(lane.withLanes(lanes)) ? lane.withLanes(lanes * layout.count()) : null;
    }

    /** The same registers as another vector type, spare lanes included. */
    private int reinterpret(MachineType to, int value) {
        int[] parts = values.parts(value).clone();
        for (int index = 0; index < parts.length; index++) {
            parts[index] = code.bitcast(code.layout(to).part(), beforeBitcast(parts[index]));
        }
        return values.assemble(to, parts);
    }

    /** Looking through it lets a short vector that is only loaded and stored stay in a scalar register. */
    private int beforeBitcast(int part) {
        if (!code.type(part).isVector() || !code.isMadeBy(part, Operation.BITCAST)) {
            return part;
        }
        Instruction bitcast = code.registers().definition(part);
        return bitcast.type(1).isVector() ? bitcast.register(1) : part;
    }

    private int fromVector(MachineType to, int value) {
        MachineType from = code.type(value);
        MachineType container = containerFor(to, from);
        if (from.lanes() == 1) {
            return code.bitcast(to, code.lane(value, 0));
        }
        if (to.isFloat()) {
            return container != null
                    ? code.lane(reinterpret(container, value), 0)
                    : code.bitcast(to, code.bitcast(to.asInteger(), value));
        }
        if (from.scalarBits() == 1 && code.kind(from) == Layout.Kind.WIDENED) {
            int bits = new Masks(code).toInteger(value);
            if (bits != NO_REGISTER) {
                return bits;
            }
        }
        int source = container != null ? reinterpret(container, value) : value;

        int[] fields = new int[Math.ceilDiv(to.bits(), code.type(source).scalarBits())];
        for (int index = 0; index < fields.length; index++) {
            int lane = code.bitsOf(code.lane(source, index));
            // A lane that is poison may lack its fill, and must not spoil its neighbours in memory.
            boolean hasFill = !code.registers().isLeaf(lane) && values.fill(lane) != Fill.ANY;
            fields[index] = hasFill ? code.unary(Operation.FREEZE, lane) : lane;
        }
        return join(to, fields);
    }

    private int toVector(MachineType to, int value) {
        MachineType from = code.type(value);
        MachineType container = containerFor(from, to);
        if (to.lanes() == 1) {
            return code.vector(to, code.bitcast(to.scalar(), value));
        }
        if (from.isFloat()) {
            return container != null
                    ? reinterpret(to, code.withLane(code.undefined(container), value, 0))
                    : code.bitcast(to, code.bitsOf(value));
        }
        if (to.scalarBits() == 1 && code.kind(to) == Layout.Kind.WIDENED) {
            int mask = new Masks(code).fromInteger(to, value);
            if (mask != NO_REGISTER) {
                return mask;
            }
        }
        MachineType built = container != null ? container : to;
        int[] words = wordsOf(value);
        int[] lanes = new int[built.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            int position = lane * built.scalarBits();
            lanes[lane] = position < from.bits()
                    ? code.bitcast(
                            built.scalar(),
                            field(words, position, built.scalar().asInteger()))
                    : code.undefined(built.scalar());
        }
        int vector = code.vector(built, lanes);
        return container != null ? reinterpret(to, vector) : vector;
    }

    /** The legal registers of an integer. */
    private int[] wordsOf(int integer) {
        boolean isWidened = code.kind(code.type(integer)) == Layout.Kind.WIDENED;
        return values.parts(isWidened ? values.carrier(integer) : integer);
    }

    /** Lays integers of one type side by side. Each word is made by itself, which keeps the work linear. */
    int join(MachineType to, int[] fields) {
        Layout layout = code.layout(to);
        if (layout.kind() == Layout.Kind.WIDENED) {
            return code.truncate(to, join(layout.part(), fields), Fill.ANY);
        }
        int[] words = new int[layout.count()];
        for (int index = 0; index < words.length; index++) {
            words[index] = field(fields, index * layout.part().bits(), layout.part());
        }
        return values.assemble(to, words);
    }

    /** The bits from a position on of the number that integers of one type make side by side. */
    private int field(int[] fields, int position, MachineType type) {
        int width = code.type(fields[0]).bits();
        int end = Math.min(Math.ceilDiv(position + type.bits(), width), fields.length);
        int result = code.constant(type, 0);
        for (int index = position / width; index < end; index++) {
            int distance = index * width - position;
            int source = distance < 0 ? code.shiftRight(fields[index], -distance) : fields[index];
            int placed = code.shiftLeft(code.zeroExtend(type, source), Math.max(distance, 0));
            result = code.or(result, placed);
        }
        return result;
    }
}
