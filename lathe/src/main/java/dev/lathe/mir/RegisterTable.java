package dev.lathe.mir;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.debug.Lineage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function's virtual registers, numbered densely from 1: the type, class, hint, definition and uses of each.
 *
 * <p>Each use operand remembers its slot in its register's list of uses, so adding and removing one take constant
 * time. Removal moves the last use into the gap: walk from the last use to the first if the walk removes any. Once the
 * function leaves SSA, definitions and uses are no longer kept.
 */
public final class RegisterTable {
    private static final Instruction[] NO_USERS = {};
    private static final int[] NO_INDICES = {};

    private static final class Entry {
        MachineType type;

        @Nullable
        RegisterClass registerClass;

        @Nullable
        Instruction definition;

        Instruction[] users = NO_USERS;
        int[] operandIndices = NO_INDICES;
        int useCount;
        int hint;

        Entry(MachineType type) {
            this.type = type;
        }

        /** {@code Arrays.copyOf} makes an array of objects by reflection, which is slow until the JVM has warmed up. */
        void growUses() {
            int known = users.length;
            Instruction[] moreUsers = new Instruction[known * 3 + 2];
            int[] moreIndices = new int[moreUsers.length];
            if (known > 0) {
                System.arraycopy(users, 0, moreUsers, 0, known);
                System.arraycopy(operandIndices, 0, moreIndices, 0, known);
            }
            users = moreUsers;
            operandIndices = moreIndices;
        }
    }

    private final RegisterFile file;
    private Entry[] entries = new Entry[64];
    private int limit = 1;
    private boolean inSsa = true;

    /** Is told of replaced and erased values, if the function has variables to describe. */
    @Nullable
    Lineage lineage;

    RegisterTable(RegisterFile file) {
        this.file = file;
    }

    public RegisterFile file() {
        return file;
    }

    public int create(MachineType type) {
        if (limit == entries.length) {
            if (limit == Operand.REGISTER_LIMIT) {
                throw new UnsupportedInputException(null, "a function needs more than " + limit + " values");
            }
            Entry[] grown = new Entry[Math.min(limit * 4, Operand.REGISTER_LIMIT)];
            System.arraycopy(entries, 0, grown, 0, limit);
            entries = grown;
        }
        entries[limit] = new Entry(type);
        return limit++;
    }

    public int create(MachineType type, @Nullable RegisterClass registerClass) {
        int register = create(type);
        entries[register].registerClass = registerClass;
        return register;
    }

    /** A new register with the type and class of another. */
    public int createLike(int model) {
        return create(type(model), registerClass(model));
    }

    /** One more than the largest register number: the size for a side table. */
    public int limit() {
        return limit;
    }

    public MachineType type(int register) {
        return entries[register].type;
    }

    public void setType(int register, MachineType type) {
        entries[register].type = type;
    }

    /** Null while the register is generic. */
    public @Nullable RegisterClass registerClass(int register) {
        return entries[register].registerClass;
    }

    public void setRegisterClass(int register, RegisterClass registerClass) {
        entries[register].registerClass = registerClass;
    }

    /** Narrows the register's class to lie within another. If the two have nothing in common, changes nothing. */
    public boolean constrain(int register, RegisterClass wanted) {
        Entry entry = entries[register];
        RegisterClass common = entry.registerClass == null ? wanted : file.common(entry.registerClass, wanted);
        if (common != null) {
            entry.registerClass = common;
        }
        return common != null;
    }

    /** The physical register that the allocator should prefer, or {@link Operand#NO_REGISTER}. */
    public int hint(int register) {
        return entries[register].hint;
    }

    public void setHint(int register, int physicalRegister) {
        entries[register].hint = physicalRegister;
    }

    public boolean isDefined(int register) {
        return entries[register].definition != null;
    }

    public Instruction definition(int register) {
        return Objects.requireNonNull(entries[register].definition);
    }

    /** Whether the register is a {@link Operation#CONSTANT}: a scalar, or a vector with one value in all lanes. */
    public boolean isConstant(int register) {
        Instruction definition = entries[register].definition;
        return definition != null && definition.operation() == Operation.CONSTANT;
    }

    public boolean isConstant(int register, long value) {
        return isConstant(register) && constantValue(register) == value;
    }

    /** The bits of a {@link Operation#CONSTANT}, sign-extended. */
    public long constantValue(int register) {
        return definition(register).immediate(1);
    }

    /** Whether the register is defined by a leaf that floats in no block. */
    public boolean isLeaf(int register) {
        Instruction definition = entries[register].definition;
        return definition != null && !definition.isPlaced();
    }

    public int useCount(int register) {
        return entries[register].useCount;
    }

    public boolean hasOneUse(int register) {
        return entries[register].useCount == 1;
    }

    /** The instruction of a use, where {@code use} is below {@link #useCount}. */
    public Instruction user(int register, int use) {
        return entries[register].users[use];
    }

    /** Which operand of its {@link #user} a use is. */
    public int useOperandIndex(int register, int use) {
        return entries[register].operandIndices[use];
    }

    /** Makes every use of {@code old} a use of {@code replacement}, whose class the caller has made fit. */
    public void replaceUses(int old, int replacement) {
        if (old == replacement) {
            return;
        }
        if (lineage != null) {
            lineage.noteReplaced(old, replacement);
        }
        for (int use = useCount(old) - 1; use >= 0; use--) {
            user(old, use).setRegister(useOperandIndex(old, use), replacement);
        }
    }

    /** As {@link #replaceUses}, after narrowing the replacement's class. If that cannot be done, changes nothing. */
    public boolean constrainAndReplaceUses(int old, int replacement) {
        RegisterClass wanted = registerClass(old);
        if (wanted != null && !constrain(replacement, wanted)) {
            return false;
        }
        replaceUses(old, replacement);
        return true;
    }

    public boolean isInSsa() {
        return inSsa;
    }

    /** From now on a register may have several definitions, and neither they nor the uses are kept here. */
    public void leaveSsa() {
        inSsa = false;
        for (int register = 1; register < limit; register++) {
            Entry entry = entries[register];
            entry.definition = null;
            entry.users = NO_USERS;
            entry.useCount = 0;
        }
    }

    /** Records an operand of an instruction, and returns it as the instruction must store it. */
    long link(Instruction instruction, int index, long operand) {
        if (!Operand.isVirtual(operand) || !inSsa) {
            return operand;
        }
        Entry entry = entries[Operand.register(operand)];
        if (Operand.isVirtualDefinition(operand)) {
            entry.definition = instruction;
            return operand;
        }
        int slot = entry.useCount++;
        if (slot == entry.users.length) {
            entry.growUses();
        }
        entry.users[slot] = instruction;
        entry.operandIndices[slot] = index;
        return Operand.withUseSlot(operand, slot);
    }

    /** Forgets an operand, given as the instruction stores it. */
    void unlink(Instruction instruction, long stored) {
        if (!Operand.isVirtual(stored) || !inSsa) {
            return;
        }
        Entry entry = entries[Operand.register(stored)];
        if (Operand.isVirtualDefinition(stored)) {
            // A replacement may already have taken the definition over.
            if (entry.definition == instruction) {
                entry.definition = null;
            }
            if (lineage != null && !instruction.isPlaced()) {
                lineage.salvage(instruction);
            }
            return;
        }
        int slot = Operand.useSlot(stored);
        int last = --entry.useCount;
        if (slot != last) {
            entry.users[slot] = entry.users[last];
            entry.operandIndices[slot] = entry.operandIndices[last];
            entry.users[slot].setUseSlot(entry.operandIndices[slot], slot);
        }
    }
}
