package dev.lathe.mir;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Source;
import dev.lathe.object.Symbol;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One machine instruction, generic or of a target, and a link in its block's list.
 *
 * <p>Its operands are packed as {@link Operand} describes, and are known to the {@link RegisterTable} from its creation
 * until {@link #erase}.
 */
public final class Instruction {
    private final MachineFunction function;
    private final int id;
    private Opcode opcode;
    private long[] operands;
    private int operandCount;
    private int flags;
    private int location;
    private @Nullable Attachment attachment;

    @Nullable
    Block block;

    @Nullable
    Instruction previous;

    @Nullable
    Instruction next;
    /** Grows along the block, with gaps for later insertions. */
    long order;

    /** Takes the array over. */
    Instruction(MachineFunction function, int id, Opcode opcode, long[] operands) {
        this.function = function;
        this.id = id;
        this.opcode = opcode;
        this.operands = operands;
        this.operandCount = operands.length;
        for (int index = 0; index < operands.length; index++) {
            operands[index] = function.registers().link(this, index, operands[index]);
        }
    }

    public MachineFunction function() {
        return function;
    }

    /** Dense within the function and never used again, for side tables. */
    public int id() {
        return id;
    }

    public Opcode opcode() {
        return opcode;
    }

    /** Changes to an opcode that takes the same operands. */
    public void setOpcode(Opcode opcode) {
        this.opcode = opcode;
    }

    public Operation operation() {
        return opcode.operation();
    }

    /** Whether the opcode has any of the given {@link Property} bits. */
    public boolean has(int property) {
        return opcode.has(property);
    }

    public int operandCount() {
        return operandCount;
    }

    public long operand(int index) {
        return Operand.withoutUseSlot(operands[index]);
    }

    /** A copy of all operands. */
    public long[] operands() {
        long[] copy = new long[operandCount];
        for (int index = 0; index < operandCount; index++) {
            copy[index] = operand(index);
        }
        return copy;
    }

    /** The number of the register, virtual or physical, that an operand names. */
    public int register(int index) {
        return Operand.register(operands[index]);
    }

    /** The register that the first operand defines. */
    public int result() {
        return register(0);
    }

    /** The type of the virtual register that an operand names. */
    public MachineType type(int index) {
        return function.registers().type(register(index));
    }

    /** The instruction that defines the virtual register that an operand uses. */
    public Instruction source(int index) {
        return function.registers().definition(register(index));
    }

    public long immediate(int index) {
        return function.immediateValue(operands[index]);
    }

    public Symbol symbol(int index) {
        return function.symbolOf(operands[index]);
    }

    public FrameObject frameObject(int index) {
        return function.frame().objectOf(operands[index]);
    }

    /** The predicate of a generic comparison. */
    public Predicate predicate() {
        return Predicate.ofOrdinal((int) immediate(3));
    }

    public void setOperand(int index, long operand) {
        function.registers().unlink(this, operands[index]);
        operands[index] = function.registers().link(this, index, operand);
    }

    /** Names another register of the same kind, and keeps the operand's role and constraint. */
    public void setRegister(int index, int register) {
        setOperand(index, Operand.withRegister(operands[index], register));
    }

    public void addOperand(long operand) {
        if (operandCount == operands.length) {
            operands = Arrays.copyOf(operands, operandCount * 2 + 2);
        }
        operands[operandCount] = function.registers().link(this, operandCount, operand);
        operandCount++;
    }

    /** Removes an operand by moving the last one into its place. */
    public void swapRemoveOperand(int index) {
        setOperand(index, operand(operandCount - 1));
        setOperand(operandCount - 1, Operand.NONE);
        operandCount--;
    }

    void setUseSlot(int index, int slot) {
        operands[index] = Operand.withUseSlot(operands[index], slot);
    }

    /** The register that a phi takes when control arrives by an edge. */
    public int phiInput(Edge edge) {
        return register(1 + edge.predecessorIndex());
    }

    /** The block at whose end, for a phi, or in which, for others, an operand is read. */
    public Block useBlock(int index) {
        return isPhi() ? block().predecessor(index - 1) : block();
    }

    /** The bits of {@link Flags} and {@link InstructionFlags}. */
    public int flags() {
        return flags;
    }

    public boolean hasFlag(int flag) {
        return (flags & flag) != 0;
    }

    public void setFlags(int flags) {
        this.flags = flags;
    }

    /** Where the instruction comes from, as the function's {@link Source} counts. */
    public int location() {
        return location;
    }

    public void setLocation(int location) {
        this.location = location;
    }

    public @Nullable Attachment attachment() {
        return attachment;
    }

    public <T extends Attachment> T attachment(Class<T> kind) {
        return kind.cast(Objects.requireNonNull(attachment));
    }

    public void setAttachment(@Nullable Attachment attachment) {
        this.attachment = attachment;
    }

    /** The access of a load, a store or an atomic operation. */
    public MemoryAccess access() {
        return (MemoryAccess) Objects.requireNonNull(attachment);
    }

    /** The physical registers that the instruction destroys after it has read its uses, besides its definitions. */
    public RegisterSet clobbers() {
        return attachment == null ? RegisterSet.EMPTY : attachment.clobbers();
    }

    public boolean isPhi() {
        return operation() == Operation.PHI;
    }

    public boolean isCopy() {
        return operation() == Operation.COPY;
    }

    public boolean isTerminator() {
        return has(Property.TERMINATOR) || hasFlag(InstructionFlags.ENDS_BLOCK);
    }

    /** Whether it must stay where it is, and run exactly as often, though nothing may use its results. */
    public boolean hasSideEffects() {
        return has(Property.SIDE_EFFECTS | Property.TERMINATOR)
                || hasFlag(InstructionFlags.PINNED | InstructionFlags.ENDS_BLOCK)
                || (attachment instanceof MemoryAccess access && !access.isPlain());
    }

    /** Whether it may change memory, or orders the accesses around it: no load moves across it unexamined. */
    public boolean mayWriteMemory() {
        return has(Property.WRITES_MEMORY)
                || hasFlag(InstructionFlags.PINNED)
                || (attachment instanceof MemoryAccess access && !access.isPlain());
    }

    /** Whether erasing it would change nothing. Only in SSA. */
    public boolean isDead() {
        if (hasSideEffects() || has(Property.WRITES_MEMORY)) {
            return false;
        }
        for (int index = 0; index < operandCount; index++) {
            long operand = operands[index];
            if (Operand.isDefinition(operand)
                    && (Operand.isPhysical(operand) || function.registers().useCount(Operand.register(operand)) > 0)) {
                return false;
            }
        }
        return !ConditionFlags.areProducedBy(this);
    }

    /** Whether both have the same opcode, attachment and uses, whatever their flags and the names of their results. */
    public boolean computesSameAs(Instruction other) {
        if (opcode != other.opcode
                || operandCount != other.operandCount
                || !Objects.equals(attachment, other.attachment)) {
            return false;
        }
        for (int index = 0; index < operandCount; index++) {
            boolean bothDefine =
                    Operand.isVirtualDefinition(operands[index]) && Operand.isVirtualDefinition(other.operands[index]);
            if (bothDefine ? type(index) != other.type(index) : operand(index) != other.operand(index)) {
                return false;
            }
        }
        return true;
    }

    /** Whether all operands but the first are those of {@code others}. */
    boolean hasSources(long[] others) {
        if (operandCount != others.length) {
            return false;
        }
        for (int index = 1; index < operandCount; index++) {
            if (operand(index) != others[index]) {
                return false;
            }
        }
        return true;
    }

    /** Whether it is in a block: not a leaf that floats, and not erased. */
    public boolean isPlaced() {
        return block != null;
    }

    public boolean isIn(Block other) {
        return block == other;
    }

    public Block block() {
        return Objects.requireNonNull(block);
    }

    public @Nullable Instruction previous() {
        return previous;
    }

    public @Nullable Instruction next() {
        return next;
    }

    /** Whether it precedes another instruction of the same block. */
    public boolean comesBefore(Instruction other) {
        return order < other.order;
    }

    /** Puts it before another instruction, from wherever it was. */
    public void moveBefore(Instruction other) {
        other.block().insert(this, other);
    }

    public void moveAfter(Instruction other) {
        other.block().insert(this, other.next);
    }

    /** Takes it out of its block and of the register table. It can still be read, but its neighbours cannot. */
    public void erase() {
        block().remove(this);
        for (int index = 0; index < operandCount; index++) {
            function.registers().unlink(this, operands[index]);
        }
    }

    /** Makes the users of its only result use another register, and erases it. */
    public void replaceWith(int register) {
        function.registers().replaceUses(result(), register);
        erase();
    }

    /** An instruction like this one, in no block yet, with other operands. */
    public Instruction copyWith(long... newOperands) {
        Instruction copy = function.newInstruction(opcode, newOperands);
        copy.flags = flags;
        copy.location = location;
        copy.attachment = attachment;
        return copy;
    }

    /** The diagnostic for valid input that Lathe cannot compile, placed at this instruction. */
    public UnsupportedInputException unsupported(String reason) {
        return new UnsupportedInputException(function.source().position(location), reason);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(opcode.name());
        for (int index = 0; index < operandCount; index++) {
            if (Operand.isVirtual(operands[index])) {
                text.append(" %").append(register(index)).append(':').append(type(index));
            }
        }
        return text.toString();
    }
}
