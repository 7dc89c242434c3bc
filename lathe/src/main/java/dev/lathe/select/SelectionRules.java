package dev.lathe.select;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import dev.lathe.target.Selector;
import dev.lathe.transform.RuleSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a target's selection rules extend: it says which definitions may be folded into their user. */
public abstract class SelectionRules extends RuleSet implements Selector {
    /** How many instructions a load may be moved across. */
    private static final int LOAD_WINDOW = 32;

    /** A larger offset stays out of a relocation, where it could push the distance out of range. */
    private static final int SYMBOL_OFFSET_BITS = 21;

    /** How many users of a value are looked at. */
    private static final int USERS_EXAMINED = 12;

    protected SelectionRules(PassContext context) {
        super(context.function(), new Builder(context.function()));
    }

    /** Whether a load would read the same just before a later instruction. */
    public static boolean canMoveLoad(Instruction load, Instruction position) {
        if (!position.isIn(load.block()) || load.hasSideEffects()) {
            return false;
        }
        boolean invariant = load.access().invariant();
        Instruction cursor = load.next();
        for (int distance = 0; cursor != null && cursor != position && distance < LOAD_WINDOW; distance++) {
            if (cursor.has(Property.CALLS) || cursor.hasSideEffects() || (!invariant && cursor.mayWriteMemory())) {
                return false;
            }
            cursor = cursor.next();
        }
        return cursor == position;
    }

    @Override
    public boolean select(Instruction instruction) {
        return apply(instruction);
    }

    @Override
    public boolean canLookInto(Instruction definition) {
        return definition.has(Property.READS_MEMORY) ? canMoveLoad(definition, root()) : !definition.hasSideEffects();
    }

    /** What is computed in another block stays there, since the root's may run more often. */
    @Override
    public boolean canAbsorb(Instruction definition) {
        return super.canAbsorb(definition) && definition.isIn(root().block());
    }

    /** The root's users are selected already, so they can take neither a leaf nor a register of another class. */
    @Override
    protected boolean finish(int value) {
        int result = rootResult();
        if (value != result
                && (registers.isLeaf(value)
                        || registers.type(value) != registers.type(result)
                        || !registers.constrainAndReplaceUses(result, value))) {
            builder.copy(result, value);
        }
        return finish();
    }

    /** Whether a register is defined by the given operation, and that can become part of the root. */
    public final boolean absorbs(int register, Operation operation) {
        Instruction definition = registers.definition(register);
        return definition.operation() == operation && canAbsorb(definition) && canLookInto(definition);
    }

    /**
     * Ends a rule whose result is the low bits of a register of the same class. Its users, which are selected and read
     * only what they need, take that register. A phi gets a copy, since its inputs must have its type.
     */
    protected final int reinterpreted(int source) {
        Instruction root = root();
        int result = root.result();
        for (int use = registers.useCount(result) - 1; use >= 0; use--) {
            Instruction user = registers.user(result, use);
            RegisterClass wanted = registers.registerClass(result);
            boolean plain = user.operation() == Operation.TARGET
                    && registers.useOperandIndex(result, use)
                            < user.opcode().operands().size();
            if (plain && !registers.isLeaf(source) && (wanted == null || registers.constrain(source, wanted))) {
                user.setRegister(registers.useOperandIndex(result, use), source);
            }
        }
        if (registers.useCount(result) > 0) {
            builder.copy(result, source);
        }
        return result;
    }

    /** Makes an instruction from its own operands followed by the root's from {@code firstKept} on, as a call needs. */
    public final void replaceRoot(Opcode opcode, int firstKept, long... own) {
        Instruction root = root();
        long[] operands = Arrays.copyOf(own, own.length + root.operandCount() - firstKept);
        for (int index = firstKept; index < root.operandCount(); index++) {
            operands[own.length + index - firstKept] = root.operand(index);
        }
        Instruction selected = targetEffect(opcode, operands);
        selected.setFlags(root.flags());
        selected.setAttachment(root.attachment());
    }

    /** Emits an instruction that is pinned if the root is, and that has the root's access if it touches memory. */
    protected final Instruction emitAsRoot(Opcode opcode, long... operands) {
        Instruction instruction = builder.emit(opcode, operands);
        if (root().hasFlag(InstructionFlags.PINNED)) {
            instruction.setFlags(InstructionFlags.PINNED);
        }
        if (opcode.has(Property.READS_MEMORY | Property.WRITES_MEMORY)
                && root().attachment() instanceof MemoryAccess access) {
            instruction.setAttachment(access);
        }
        return instruction;
    }

    /** The function that the root calls, or null if it calls an address that must be in a register. */
    protected final @Nullable Symbol directCallee() {
        Instruction callee = root().source(0);
        return callee.operation() == Operation.SYMBOL_ADDRESS && callee.immediate(2) == 0 ? callee.symbol(1) : null;
    }

    /** Replaces a call or a tail call by the row that names its callee, or else by the one that takes a register. */
    protected final void transfer(Opcode direct, Opcode throughRegister) {
        boolean isDirect = directCallee() != null;
        long callee = isDirect ? root().source(0).operand(1) : root().operand(0);
        replaceRoot(isDirect ? direct : throughRegister, 1, callee);
    }

    protected final boolean holdsOffset(long symbol, long offset) {
        return offset == 0 || (function.symbolOf(symbol).isNear() && Bits.fitsSigned(offset, SYMBOL_OFFSET_BITS));
    }

    /** The operand for a symbol and an offset that {@link #holdsOffset}: their sum, or else the entry in the GOT. */
    protected final long reference(long operand, long offset) {
        Symbol symbol = function.symbolOf(operand);
        return function.symbol(symbol, symbol.isNear() ? SymbolModifier.NONE : SymbolModifier.GOT, (int) offset);
    }

    /** Whether an instruction adds its two operands. */
    public static boolean isSum(Instruction sum) {
        return sum.operation() == Operation.ADD || (sum.operation() == Operation.OR && sum.hasFlag(Flags.DISJOINT));
    }

    /** An induction variable's next value replaces the old one, which must not be kept alive for an address. */
    public static boolean feedsPhi(RegisterTable registers, int value) {
        for (int use = Math.min(registers.useCount(value), USERS_EXAMINED) - 1; use >= 0; use--) {
            if (registers.user(value, use).isPhi()) {
                return true;
            }
        }
        return false;
    }

    /** Whether an operand of a row is the constant zero, in no particular register, so a zero register could serve. */
    protected final boolean isPlainZero(Opcode row, long[] operands, int index) {
        return Operand.isVirtualUse(operands[index])
                && registers.isConstant(Operand.register(operands[index]), 0)
                && Operand.constraint(row.operands().get(index).role()) == Operand.Constraint.REGISTER;
    }

    /** Gives the root's second result the value of a condition that the flags hold, and passes {@code first} on. */
    protected final int withFlag(int first, Opcode setter, long condition) {
        if (registers.useCount(rootResult(1)) > 0) {
            targetInto(rootResult(1), setter, Operand.immediate(condition));
        }
        return first;
    }

    /** Reads a jump table with generic instructions. A relative one has entries of 32 bits, counted from its start. */
    protected final int destinationIn(int table, int index, boolean isRelative) {
        MachineType word = registers.type(table);
        int size = isRelative ? Integer.BYTES : word.bytes();
        int scaled = builder.binaryWith(Operation.SHIFT_LEFT, index, Integer.numberOfTrailingZeros(size));
        Operation load = size < word.bytes() ? Operation.SIGN_EXTENDING_LOAD : Operation.LOAD;
        int entry = builder.load(load, word, builder.binary(Operation.ADD, table, scaled), MemoryAccess.of(size, size));
        return isRelative ? builder.binary(Operation.ADD, table, entry) : entry;
    }

    /** Gives an exchange's second result its value, on a machine whose booleans are {@code i32}; returns the first. */
    protected final int withSuccess(int old, int expected) {
        if (registers.useCount(rootResult(1)) > 0) {
            builder.copy(rootResult(1), builder.compare(MachineType.I32, Predicate.EQ, old, expected, 0));
        }
        return old;
    }

    /** A register that gives the same count, where shifts read only its low five bits, or six for a 64-bit value. */
    public final int shiftAmount(int amount, MachineType shifted) {
        long bitsRead = shifted == MachineType.I64 ? 63 : 31;
        int source = amount;
        while (true) {
            Instruction definition = registers.definition(source);
            boolean keepsCount = switch (definition.operation()) {
                case ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND, TRUNCATE -> true;
                case AND ->
                    registers.isConstant(definition.register(2))
                            && (registers.constantValue(definition.register(2)) & bitsRead) == bitsRead;
                default -> false;
            };
            if (!keepsCount || !registers.hasOneUse(source)) {
                return source;
            }
            source = definition.register(1);
        }
    }
}
