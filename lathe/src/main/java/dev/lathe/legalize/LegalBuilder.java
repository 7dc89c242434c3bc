package dev.lathe.legalize;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.Legality;
import dev.lathe.target.PassContext;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes generic instructions at any type, and legalizes each before it returns. So the registers that it gives are
 * final, and those of illegal types have their parts.
 */
final class LegalBuilder {
    /** The two results of an instruction. */
    record Pair(int first, int second) {}

    private final PassContext context;
    private final Legalizer legalizer;
    private final RuntimeLibrary library;
    private final Legality legality;
    private final Builder builder;
    private final RegisterTable registers;
    private final Values values;

    /** A stack: each rewrite in progress has a stretch of it, and what lies above {@link #claimed} is new. */
    private final List<Instruction> made = new ArrayList<>();

    private int claimed;

    LegalBuilder(PassContext context, Legalizer legalizer, RuntimeLibrary library) {
        this.library = library;
        this.context = context;
        this.legalizer = legalizer;
        this.legality = context.target().legality();
        this.builder = context.newBuilder().observedBy(made::add);
        this.registers = context.function().registers();
        this.values = new Values(legality, builder);
    }

    PassContext context() {
        return context;
    }

    Legality legality() {
        return legality;
    }

    RegisterTable registers() {
        return registers;
    }

    Values values() {
        return values;
    }

    /** For code outside this package. What it makes waits for {@link #settleForeign}. */
    Builder rawBuilder() {
        return builder;
    }

    void moveBefore(Instruction instruction) {
        builder.before(instruction);
    }

    /** The instruction before which code is made. */
    Instruction position() {
        return Objects.requireNonNull(builder.position());
    }

    void settleForeign() {
        legalizer.pointers().makeIntegers();
        settle();
    }

    void settle() {
        int start = claimed;
        int end = made.size();
        if (start == end) {
            return;
        }
        Instruction anchor = position();
        claimed = end;
        for (int index = start; index < end; index++) {
            // Code outside this package may have erased what it made.
            if (made.get(index).isPlaced()) {
                legalizer.legalize(made.get(index));
            }
        }
        while (made.size() > start) {
            made.removeLast();
        }
        claimed = start;
        builder.before(anchor);
    }

    /** The builder does not report its phis. */
    void legalizePhi(Instruction phi) {
        made.add(phi);
        settle();
    }

    private int settled(int register) {
        settle();
        return values.current(register);
    }

    /** Replaces a result. If it is a boolean or a lane that has its legal type already, the value may be narrower. */
    void replace(int result, int value) {
        MachineType type = type(result);
        int fitted = value;
        if (type(value) != type) {
            fitted = extend(type(value).scalarBits() == 1 ? Fill.ofBoolean(type) : Fill.ANY, type, value);
        }
        values.replace(result, fitted);
        settle();
    }

    /** Counts a last resort, for {@code -stats}. */
    void count(String name) {
        context.statistics().count(name);
    }

    // Questions.

    MachineType type(int value) {
        return registers.type(value);
    }

    Layout layout(MachineType type) {
        return values.layout(type);
    }

    Layout.Kind kind(MachineType type) {
        return values.layout(type).kind();
    }

    boolean isLegal(MachineType type) {
        return legality.isLegal(type);
    }

    /** Whether the type is a vector whose lanes lie in vector registers as they would in memory. */
    boolean isInVectors(MachineType type) {
        return type.isVector() && (isLegal(type) || kind(type) == Layout.Kind.PIECES);
    }

    /** Whether the machine has an operation at a type, or on some lanes of a vector at a time. */
    boolean has(Operation operation, MachineType type) {
        return isInVectors(type) ? pieceWith(operation, type) != null : legality.has(operation, type);
    }

    /** The longest legal vector, no longer than the pieces of another, at which the machine has an operation. */
    @Nullable
    MachineType pieceWith(Operation operation, MachineType vector) {
        MachineType piece = isInVectors(vector) ? layout(vector).part() : null;
        while (piece != null && !legality.has(operation, piece)) {
            piece = halfOf(piece);
        }
        return piece;
    }

    /** The legal vector of half as many lanes, if there is one. */
    @Nullable
    MachineType halfOf(MachineType vector) {
        MachineType half = vector.withLanes(Math.ceilDiv(vector.lanes(), 2));
        return half != vector && isLegal(half) ? half : null;
    }

    boolean isUndefined(int value) {
        return isMadeBy(value, Operation.UNDEFINED);
    }

    boolean isMadeBy(int value, Operation operation) {
        return registers.isDefined(value) && registers.definition(value).operation() == operation;
    }

    /** The lanes of a {@code VECTOR_CONSTANT}. */
    long[] lanesOf(int constant) {
        Instruction leaf = registers.definition(constant);
        long[] lanes = new long[leaf.operandCount() - 1];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = leaf.immediate(1 + lane);
        }
        return lanes;
    }

    // Leaves.

    int constant(MachineType type, long bits) {
        return builder.constant(type, bits);
    }

    int constant(MachineType type, BigInteger bits) {
        return settled(builder.constant(type, bits));
    }

    int vectorConstant(MachineType type, long[] lanes) {
        return builder.vectorConstant(type, lanes);
    }

    /** An integer whose lowest {@code count} bits are set. */
    int lowBits(MachineType type, int count) {
        return count < Long.SIZE
                ? constant(type, Bits.mask(count))
                : constant(type, BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE));
    }

    int oneBit(MachineType type, int position) {
        return constant(type, BigInteger.ONE.shiftLeft(position));
    }

    int signBit(MachineType type) {
        return oneBit(type, type.scalarBits() - 1);
    }

    int undefined(MachineType type) {
        return builder.undefined(type);
    }

    /** The address of new room on the stack. */
    int temporary(int size, long alignment) {
        FrameObject object = context.function().frame().create(FrameObject.Kind.LOCAL, size, alignment);
        MachineType type = stackSpace() == 0
                ? legality.addressType()
                : MachineType.integer(context.target().dataLayout().pointerBits(stackSpace()));
        return builder.frameAddress(type, object, 0);
    }

    /** An access to a {@link #temporary}. */
    MemoryAccess temporaryAccess(int size, long alignment) {
        return MemoryAccess.of(size, alignment).inSpace(stackSpace());
    }

    private int stackSpace() {
        return context.target() instanceof GpuTarget ? AddressSpace.PRIVATE : 0;
    }

    /** Whether {@link #call} has anything to call. */
    boolean hasLibrary() {
        return !(context.target() instanceof GpuTarget);
    }

    // Arithmetic.

    int unary(Operation operation, int value) {
        return convert(operation, type(value), value);
    }

    int binary(Operation operation, int left, int right) {
        return binary(operation, left, right, type(left).isFloat() ? strictness() : 0);
    }

    int binary(Operation operation, int left, int right, int flags) {
        return settled(builder.binary(operation, left, right, flags));
    }

    int ternary(Operation operation, int first, int second, int third) {
        MachineType type = type(first);
        return value(operation, type, type.isFloat() ? strictness() : 0, use(first), use(second), use(third));
    }

    /** The floating-point steps of a strict operation are strict. Fast-math flags would let a later pass undo them. */
    private int strictness() {
        return position().flags() & InstructionFlags.PINNED;
    }

    int value(Operation operation, MachineType type, int flags, long... sources) {
        return settled(builder.value(operation, type, flags, sources));
    }

    int with(Operation operation, int left, long right) {
        return binary(operation, left, constant(type(left), right));
    }

    int add(int left, int right) {
        return binary(Operation.ADD, left, right);
    }

    int subtract(int left, int right) {
        return binary(Operation.SUBTRACT, left, right);
    }

    int multiply(int left, int right) {
        return binary(Operation.MULTIPLY, left, right);
    }

    int and(int left, int right) {
        return binary(Operation.AND, left, right);
    }

    int or(int left, int right) {
        return binary(Operation.OR, left, right);
    }

    int xor(int left, int right) {
        return binary(Operation.XOR, left, right);
    }

    int not(int value) {
        return with(Operation.XOR, value, -1);
    }

    int negate(int value) {
        return subtract(constant(type(value), 0), value);
    }

    int shiftLeft(int value, int amount) {
        return with(Operation.SHIFT_LEFT, value, amount);
    }

    int shiftRight(int value, int amount) {
        return with(Operation.LOGICAL_SHIFT_RIGHT, value, amount);
    }

    /** All ones where the value is negative, and zero elsewhere. */
    int signMask(int value) {
        MachineType type = type(value);
        return type.isVector() && !has(Operation.ARITHMETIC_SHIFT_RIGHT, type)
                ? signExtend(type, isNegative(value))
                : with(Operation.ARITHMETIC_SHIFT_RIGHT, value, type.scalarBits() - 1);
    }

    /** An operation with two results. The second is a boolean, unless it is the high half of a product. */
    Pair pair(Operation operation, int... sources) {
        MachineType type = type(sources[0]);
        int first = registers.create(type);
        int second = registers.create(
                operation == Operation.UNSIGNED_MULTIPLY_WIDE ? type : type.withScalar(MachineType.I1));
        long[] operands = new long[2 + sources.length];
        operands[0] = define(first);
        operands[1] = define(second);
        for (int index = 0; index < sources.length; index++) {
            operands[2 + index] = use(sources[index]);
        }
        builder.emit(operation, operands);
        return new Pair(settled(first), values.current(second));
    }

    /**
     * One step of long division: the unsigned difference, or else the left value; and whether it was the difference.
     */
    Pair subtractIfPossible(int left, int right) {
        Pair difference = pair(Operation.UNSIGNED_SUBTRACT_OVERFLOW, left, right);
        return new Pair(select(difference.second(), left, difference.first()), not(difference.second()));
    }

    /** Replaces the second result of an instruction, and gives the replacement of its first. */
    int both(Instruction instruction, int first, int second) {
        replace(instruction.register(1), second);
        return first;
    }

    int both(Instruction instruction, Pair results) {
        return both(instruction, results.first(), results.second());
    }

    /** Places an instruction that was made elsewhere. Ask {@link Values#current} for its results. */
    void place(Instruction instruction) {
        builder.insert(instruction);
        settle();
    }

    int copy(int value, RegisterClass registerClass) {
        int copy = registers.create(type(value), registerClass);
        if (isLegal(type(value))) {
            builder.copy(copy, value);
            return settled(copy);
        }
        return values.define(copy, values.fill(value), values.parts(value));
    }

    // Booleans.

    int compare(Predicate predicate, int left, int right) {
        MachineType type = type(left).withScalar(MachineType.I1);
        return settled(builder.compare(type, predicate, left, right, predicate.isFloat() ? strictness() : 0));
    }

    int compareWith(Predicate predicate, int left, long right) {
        return compare(predicate, left, constant(type(left), right));
    }

    int isNegative(int value) {
        return compareWith(Predicate.SLT, value, 0);
    }

    int select(int condition, int ifTrue, int ifFalse) {
        return settled(builder.select(condition, ifTrue, ifFalse));
    }

    /** A boolean operand as {@code i1} or a vector of it, whether or not it has its legal type already. */
    int condition(int value) {
        MachineType type = type(value);
        return truncate(type.withScalar(MachineType.I1), value, Fill.ofBoolean(type));
    }

    // Conversions.

    int convert(Operation operation, MachineType type, int value) {
        boolean computes = operation != Operation.BITCAST && operation != Operation.FREEZE;
        boolean isFloat = type.isFloat() || type(value).isFloat();
        return convert(operation, type, value, computes && isFloat ? strictness() : 0);
    }

    int convert(Operation operation, MachineType type, int value, int flags) {
        return settled(builder.convert(operation, type, value, flags));
    }

    int bitcast(MachineType type, int value) {
        return convert(Operation.BITCAST, type, value);
    }

    /** The bits of a float. */
    int bitsOf(int value) {
        return bitcast(type(value).asInteger(), value);
    }

    /** Extends an integer so that it has a {@link Fill}; or truncates it, if the type is narrower. */
    int extend(int fill, MachineType type, int value) {
        return type.scalarBits() < type(value).scalarBits()
                ? truncate(type, value, Fill.ANY)
                : resize(Fill.extension(fill), type, value, 0);
    }

    int zeroExtend(MachineType type, int value) {
        return extend(Fill.ZEROS, type, value);
    }

    int signExtend(MachineType type, int value) {
        return extend(Fill.SIGN, type, value);
    }

    int anyExtend(MachineType type, int value) {
        return extend(Fill.ANY, type, value);
    }

    /** Truncates an integer whose dropped bits are known to have a {@link Fill}. */
    int truncate(MachineType type, int value, int fill) {
        return resize(Operation.TRUNCATE, type, value, fill);
    }

    /** Between a value and its carrier there is mostly nothing to do, so no instruction is made to find that out. */
    private int resize(Operation operation, MachineType type, int value, int flags) {
        if (type == type(value)) {
            return value;
        }
        boolean isWidened = kind(type) == Layout.Kind.WIDENED || kind(type(value)) == Layout.Kind.WIDENED;
        return isWidened && !registers.isLeaf(value)
                ? new IntegerResizing(this).throughCarrier(operation, type, value, flags)
                : convert(operation, type, value, flags);
    }

    // Vectors.

    int lane(int vector, int lane) {
        return new LaneAccesses(this).find(vector, lane);
    }

    /** A scalar operand that is already legal may be wider than its lane. */
    int asLane(MachineType vector, int scalar) {
        return truncate(vector.scalar(), scalar, Fill.ANY);
    }

    int laneIndex(int lane) {
        return constant(legality.addressType(), lane);
    }

    int withLane(int vector, int scalar, int lane) {
        return value(Operation.INSERT_LANE, type(vector), 0, use(vector), use(scalar), use(laneIndex(lane)));
    }

    int vector(MachineType type, int... lanes) {
        long[] operands = new long[lanes.length];
        for (int lane = 0; lane < lanes.length; lane++) {
            operands[lane] = use(lanes[lane]);
        }
        return value(Operation.BUILD_VECTOR, type, 0, operands);
    }

    int splat(MachineType type, int scalar) {
        return convert(Operation.SPLAT, type, scalar, 0);
    }

    int shuffle(int first, int second, int[] lanes) {
        long[] operands = new long[2 + lanes.length];
        operands[0] = use(first);
        operands[1] = use(second);
        for (int lane = 0; lane < lanes.length; lane++) {
            operands[2 + lane] = Operand.immediate(lanes[lane]);
        }
        return value(Operation.SHUFFLE, type(first).withLanes(lanes.length), 0, operands);
    }

    /** Some neighbouring lanes of a vector. Those past its end are undefined. */
    int slice(int vector, int firstLane, int count) {
        return new Shuffles(this).slice(vector, firstLane, count);
    }

    // Memory and calls.

    /** The parts of an access to {@code base + 8} all count from the base, so that none of them needs the sum. */
    int offset(int address, long bytes) {
        if (bytes != 0 && isLegal(type(address)) && isMadeBy(address, Operation.ADD)) {
            Instruction sum = registers.definition(address);
            if (registers.isConstant(sum.register(2))) {
                return with(Operation.ADD, sum.register(1), registers.constantValue(sum.register(2)) + bytes);
            }
        }
        return with(Operation.ADD, address, bytes);
    }

    int load(MachineType type, int address, MemoryAccess access) {
        return load(Operation.LOAD, type, address, access);
    }

    int load(Operation operation, MachineType type, int address, MemoryAccess access) {
        return settled(builder.load(operation, type, address, access));
    }

    void store(int value, int address, MemoryAccess access) {
        builder.store(value, address, access);
        settle();
    }

    /** Calls a routine of the runtime library. Its narrow integer arguments must be C's {@code int}. */
    int call(String name, @Nullable MachineType result, int... arguments) {
        if (!hasLibrary()) {
            throw position().unsupported(GpuTarget.lacksRoutine(name));
        }
        count("legalize.library-calls");
        List<Passing> parameters = new ArrayList<>();
        for (int argument : arguments) {
            boolean isInt = type(argument) == MachineType.I32;
            parameters.add(Passing.extended(type(argument), isInt ? Passing.Extension.SIGN : Passing.Extension.NONE));
        }
        List<Passing> results = result == null ? List.of() : List.of(Passing.plain(result));
        int[] returned = library.call(context, builder, name, results, parameters, arguments);
        settleForeign();
        return result == null ? Operand.NO_REGISTER : values.current(returned[0]);
    }
}
