package dev.lathe.mir;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import dev.lathe.support.FixedList;
import java.math.BigInteger;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes instructions at a position; every stage does so through it.
 *
 * <p>A method that returns a register may make nothing: it folds constants and identities, and when asked to, reuses an
 * equal instruction that comes earlier in the block. Folding only ever gives an existing register or a leaf, so it is
 * safe in every stage. A method that returns an {@link Instruction} always makes it.
 *
 * <pre>{@code
 * Builder builder = new Builder(function).before(instruction);
 * int sum = builder.binary(Operation.ADD, x, builder.constant(I32, 0)); // makes nothing, and gives x
 * }</pre>
 */
public final class Builder {
    /** How many users of an operand are searched for an equal instruction. */
    private static final int REUSE_CANDIDATES = 6;

    private final MachineFunction function;
    private final RegisterTable registers;
    private final Folder folder;
    private boolean reuses;
    private @Nullable Block block;
    private @Nullable Instruction position;
    private int location;
    private @Nullable Consumer<Instruction> observer;

    public Builder(MachineFunction function) {
        this.function = function;
        this.registers = function.registers();
        this.folder = new Folder(this, registers);
    }

    public MachineFunction function() {
        return function;
    }

    public MachineType type(int register) {
        return registers.type(register);
    }

    /** Turns the reuse of equal instructions on or off. */
    public Builder reusing(boolean on) {
        reuses = on;
        return this;
    }

    /** Tells {@code newObserver} of each instruction that is made from now on. */
    public Builder observedBy(@Nullable Consumer<Instruction> newObserver) {
        observer = newObserver;
        return this;
    }

    /** Builds before an instruction, and with its location. */
    public Builder before(Instruction instruction) {
        location = instruction.location();
        return at(instruction.block(), instruction);
    }

    public Builder after(Instruction instruction) {
        location = instruction.location();
        return at(instruction.block(), instruction.next());
    }

    public Builder atEnd(Block target) {
        return at(target, null);
    }

    /** Builds before {@code newPosition}, or at the block's end if that is null. */
    public Builder at(Block target, @Nullable Instruction newPosition) {
        block = target;
        position = newPosition;
        return this;
    }

    public Block block() {
        return Objects.requireNonNull(block);
    }

    public @Nullable Instruction position() {
        return position;
    }

    public int location() {
        return location;
    }

    public void setLocation(int location) {
        this.location = location;
    }

    // Leaves.

    /** An integer, a pointer or the bits of a float, cut or sign-extended to the type; in every lane of a vector. */
    public int constant(MachineType type, long bits) {
        return function.leaf(
                Operation.CONSTANT, type, Operand.NONE, function.immediate(Bits.signExtend(bits, type.scalarBits())));
    }

    /** As {@link #constant(MachineType, long)}, for any width. */
    public int constant(MachineType type, BigInteger bits) {
        BigInteger value = WideIntegers.signExtend(bits, type.scalarBits());
        if (value.bitLength() < Long.SIZE) {
            return constant(type, value.longValue());
        }
        if (type.isVector()) {
            return convert(Operation.SPLAT, type, constant(type.scalar(), value));
        }
        return immediatesLeaf(Operation.WIDE_CONSTANT, type, WideIntegers.words(value));
    }

    /** A vector whose lanes have at most 64 bits. */
    public int vectorConstant(MachineType type, long... lanes) {
        long[] values = new long[lanes.length];
        boolean allEqual = true;
        for (int lane = 0; lane < lanes.length; lane++) {
            values[lane] = Bits.signExtend(lanes[lane], type.scalarBits());
            allEqual &= values[lane] == values[0];
        }
        return allEqual ? constant(type, values[0]) : immediatesLeaf(Operation.VECTOR_CONSTANT, type, values);
    }

    private int immediatesLeaf(Operation operation, MachineType type, long[] values) {
        long[] operands = new long[1 + values.length];
        for (int index = 0; index < values.length; index++) {
            operands[1 + index] = function.immediate(values[index]);
        }
        return function.leaf(operation, type, operands);
    }

    /** A boolean of the given type, as {@link Operation} defines them. */
    public int truth(MachineType type, boolean value) {
        int whenTrue = type.isVector() ? -1 : 1;
        return constant(type, value ? whenTrue : 0);
    }

    public int undefined(MachineType type) {
        return function.leaf(Operation.UNDEFINED, type, Operand.NONE);
    }

    public int symbolAddress(MachineType type, Symbol symbol, long offset) {
        return function.leaf(
                Operation.SYMBOL_ADDRESS, type, Operand.NONE, function.symbol(symbol), function.immediate(offset));
    }

    public int frameAddress(MachineType type, FrameObject object, long offset) {
        return function.leaf(
                Operation.FRAME_ADDRESS, type, Operand.NONE, Operand.frame(object, 0), function.immediate(offset));
    }

    // Generic values.

    /** An operation whose result has its operand's type. */
    public int unary(Operation operation, int value) {
        return convert(operation, type(value), value);
    }

    public int convert(Operation operation, MachineType type, int value) {
        return convert(operation, type, value, 0);
    }

    public int convert(Operation operation, MachineType type, int value, int flags) {
        int folded = folder.unary(operation, type, value);
        return folded != NO_REGISTER ? folded : make(operation, type, flags, new long[] {Operand.NONE, use(value)});
    }

    /** Truncates an integer, or extends it by {@code extension}, or leaves it, as the type demands. */
    public int resize(Operation extension, MachineType type, int value) {
        return convert(type.scalarBits() < type(value).scalarBits() ? Operation.TRUNCATE : extension, type, value);
    }

    public int bitcast(MachineType type, int value) {
        return convert(Operation.BITCAST, type, value);
    }

    /** An operation whose result has its left operand's type. */
    public int binary(Operation operation, int left, int right) {
        return binary(operation, left, right, 0);
    }

    public int binary(Operation operation, int left, int right, int flags) {
        boolean exchanges = operation.opcode().has(Property.COMMUTES) && belongsOnRight(left, right);
        int first = exchanges ? right : left;
        int second = exchanges ? left : right;
        int folded = folder.binary(operation, first, second);
        return folded != NO_REGISTER
                ? folded
                : make(operation, type(first), flags, new long[] {Operand.NONE, use(first), use(second)});
    }

    /** Constants go to the right, so that no rule has to look for them on the left. */
    private boolean belongsOnRight(int left, int right) {
        return registers.isConstant(left)
                ? !registers.isConstant(right)
                : registers.isLeaf(left) && !registers.isLeaf(right);
    }

    /** As {@link #binary(Operation, int, int)}, with a constant on the right. */
    public int binaryWith(Operation operation, int left, long right) {
        return binary(operation, left, constant(type(left).asInteger(), right));
    }

    public int not(int value) {
        return binaryWith(Operation.XOR, value, -1);
    }

    public int negate(int value) {
        return binary(Operation.SUBTRACT, constant(type(value), 0), value);
    }

    /** An address that is a pointer, or an integer once pointers are gone, plus a constant. */
    public int offset(int address, long bytes) {
        return binaryWith(type(address).isPointer() ? Operation.POINTER_ADD : Operation.ADD, address, bytes);
    }

    /** A comparison of integers, pointers or floats, whose result is {@code i1} or a vector of it. */
    public int compare(Predicate predicate, int left, int right) {
        return compare(type(left).withScalar(MachineType.I1), predicate, left, right, 0);
    }

    public int compare(MachineType type, Predicate predicate, int left, int right, int flags) {
        if (belongsOnRight(left, right)) {
            return compare(type, predicate.swapped(), /* left= */ right, /* right= */ left, flags);
        }
        int folded = folder.compare(type, predicate, left, right);
        if (folded != NO_REGISTER) {
            return folded;
        }
        Operation operation = predicate.isFloat() ? Operation.FLOAT_COMPARE : Operation.COMPARE;
        return make(operation, type, flags, new long[] {
            Operand.NONE, use(left), use(right), Operand.immediate(predicate.ordinal())
        });
    }

    public int select(int condition, int ifTrue, int ifFalse) {
        return select(condition, ifTrue, ifFalse, 0);
    }

    public int select(int condition, int ifTrue, int ifFalse, int flags) {
        if (ifTrue == ifFalse || registers.isConstant(condition)) {
            return registers.isConstant(condition, 0) ? ifFalse : ifTrue;
        }
        return value(Operation.SELECT, type(ifTrue), flags, use(condition), use(ifTrue), use(ifFalse));
    }

    /** Any pure operation with one result, from its other operands. It is not folded. */
    public int value(Operation operation, MachineType type, int flags, long... sources) {
        return make(operation, type, flags, prepend(Operand.NONE, sources));
    }

    private int make(Operation operation, MachineType type, int flags, long[] operands) {
        Instruction equal =
                reuses && (flags & InstructionFlags.PINNED) == 0 ? findEqual(operation, type, operands) : null;
        if (equal != null && (equal.flags() & ~Flags.ALL) == (flags & ~Flags.ALL)) {
            equal.setFlags(equal.flags() & flags);
            return equal.result();
        }
        int result = registers.create(type);
        operands[0] = define(result);
        emit(operation, operands).setFlags(flags);
        return result;
    }

    /** An equal instruction uses the same registers, so the users of one of them are all the table that is needed. */
    private @Nullable Instruction findEqual(Operation operation, MachineType type, long[] operands) {
        if (operands.length < 2 || !Operand.isVirtual(operands[1])) {
            return null;
        }
        int source = Operand.register(operands[1]);
        int count = registers.useCount(source);
        for (int use = count - 1; use >= Math.max(0, count - REUSE_CANDIDATES); use--) {
            Instruction user = registers.user(source, use);
            boolean comesEarlier = user.isIn(block()) && (position == null || user.comesBefore(position));
            if (user.operation() == operation && comesEarlier && user.hasSources(operands) && user.type(0) == type) {
                return user;
            }
        }
        return null;
    }

    // Memory and control.

    public int load(MachineType type, int address, MemoryAccess access) {
        return load(Operation.LOAD, type, address, access);
    }

    /** A load of any of the three kinds. */
    public int load(Operation operation, MachineType type, int address, MemoryAccess access) {
        int result = registers.create(type);
        emit(operation, define(result), use(address)).setAttachment(access);
        return result;
    }

    public Instruction store(int value, int address, MemoryAccess access) {
        Instruction store = emit(Operation.STORE, use(value), use(address));
        store.setAttachment(access);
        return store;
    }

    public Instruction copy(int destination, int source) {
        return emit(Operation.COPY, define(destination), use(source));
    }

    /** A phi at the start of a block. The caller adds its inputs. */
    public Instruction phi(Block target, MachineType type) {
        Instruction phi = function.newInstruction(Operation.PHI.opcode(), define(registers.create(type)));
        phi.setLocation(location);
        target.insert(phi, target.first());
        return phi;
    }

    /** Ends the block, and adds the edge. */
    public Edge jump(Block target) {
        emit(Operation.JUMP);
        return block().addSuccessor(target, 1);
    }

    /** Ends the block, and adds the two edges. */
    public Instruction branch(int condition, Block ifTrue, Block ifFalse, float probabilityOfTrue) {
        block().addSuccessor(ifTrue, probabilityOfTrue);
        block().addSuccessor(ifFalse, 1 - probabilityOfTrue);
        return emit(Operation.BRANCH, use(condition));
    }

    // Any instruction.

    /** A generic instruction with exactly these operands, so its results may be existing registers. */
    public Instruction emit(Operation operation, long... operands) {
        return insert(function.newInstruction(operation.opcode(), operands));
    }

    /**
     * A target's instruction. Its register operands may be plain uses: they get their roles from the opcode, and their
     * classes are narrowed to fit.
     */
    public Instruction emit(Opcode opcode, long... operands) {
        FixedList<OperandDescriptor> descriptors = opcode.operands();
        for (int index = 0; index < descriptors.size(); index++) {
            OperandDescriptor descriptor = descriptors.get(index);
            operands[index] = Operand.inRoleOf(operands[index], descriptor.role());
            constrain(opcode, operands[index], descriptor.registerClass());
        }
        return insert(function.newInstruction(opcode, operands));
    }

    private void constrain(Opcode opcode, long operand, @Nullable RegisterClass wanted) {
        if (wanted == null || !Operand.isVirtual(operand) || Operand.subRegister(operand) != 0) {
            return;
        }
        int register = Operand.register(operand);
        // A leaf is shared by all its users; the copy that selection places gets the class.
        if (!registers.isLeaf(register) && !registers.constrain(register, wanted)) {
            throw new IllegalStateException(opcode + " needs class " + wanted + " for %" + register);
        }
    }

    /** A target's instruction that defines one new register, of the class that the opcode asks for. */
    public int value(Opcode opcode, MachineType type, long... sources) {
        int result = registers.create(type);
        emit(opcode, prepend(define(result), sources));
        return result;
    }

    /** Places an instruction that was made elsewhere. */
    public Instruction insert(Instruction instruction) {
        instruction.setLocation(location);
        block().insert(instruction, position);
        if (observer != null) {
            observer.accept(instruction);
        }
        return instruction;
    }

    private static long[] prepend(long first, long[] rest) {
        long[] all = new long[1 + rest.length];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }
}
