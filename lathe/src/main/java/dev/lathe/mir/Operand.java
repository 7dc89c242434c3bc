package dev.lathe.mir;

import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;

/**
 * Packs an operand into a {@code long}.
 *
 * <pre>
 *              63       41 40      18 17     8 7        5   4     3  2  0
 * register    | use slot  | register | detail |constraint|early|def|kind|
 *              63            32 31    11 10            3
 * symbol      |     offset     | index  |    modifier             |kind|
 * frame       |     offset     | index  |                         |kind|
 * immediate   |                 value, or its index if wide       |kind|
 * </pre>
 *
 * <p>The detail is the physical register of a {@link Constraint#FIXED} operand, and otherwise a sub-register index.
 * Virtual and physical registers are numbered apart, both from 1. Symbols and wide immediates are kept by their
 * function, which makes those operands.
 */
public final class Operand {
    /** An absent operand, such as the index of an address that has none. */
    public static final long NONE = 0;

    /** Stands for "no register" where a register number is expected. */
    public static final int NO_REGISTER = 0;

    /** What the allocator must arrange for a register operand. */
    public enum Constraint {
        /** Some register of its class. */
        REGISTER,
        /** The n-th tied definition of an instruction takes the register of its n-th tied use. */
        TIED,
        /** One certain physical register. */
        FIXED,
        /** A register or a stack slot. A slot replaces the operand with a frame operand. */
        ANYWHERE,
        /** A stack slot, which replaces the operand with a frame operand. */
        STACK
    }

    private static final Constraint[] CONSTRAINTS = Constraint.values();
    private static final SymbolModifier[] MODIFIERS = SymbolModifier.values();

    private static final int KIND_BITS = 3;
    private static final int KIND_MASK = 7;
    private static final int VIRTUAL = 1;
    private static final int PHYSICAL = 2;
    private static final int IMMEDIATE = 3;
    private static final int WIDE_IMMEDIATE = 4;
    private static final int SYMBOL = 5;
    private static final int FRAME = 6;

    private static final long DEFINITION = 1 << 3;
    private static final long EARLY_CLOBBER = 1 << 4;
    private static final int CONSTRAINT_SHIFT = 5;
    private static final int DETAIL_SHIFT = 8;
    private static final int REGISTER_SHIFT = 18;
    private static final int USE_SLOT_SHIFT = 41;
    private static final int INDEX_SHIFT = 11;
    private static final int OFFSET_SHIFT = 32;

    static final int REGISTER_LIMIT = 1 << (USE_SLOT_SHIFT - REGISTER_SHIFT);
    static final int INDEX_LIMIT = 1 << (OFFSET_SHIFT - INDEX_SHIFT);

    private static final long CONSTRAINT_MASK = 7L << CONSTRAINT_SHIFT;
    private static final long DETAIL_MASK = 1023L << DETAIL_SHIFT;
    private static final long ROLE_MASK = DEFINITION | EARLY_CLOBBER | CONSTRAINT_MASK | DETAIL_MASK;

    private Operand() {}

    public static long use(int virtualRegister) {
        return (long) virtualRegister << REGISTER_SHIFT | VIRTUAL;
    }

    public static long define(int virtualRegister) {
        return use(virtualRegister) | DEFINITION;
    }

    public static long physical(int physicalRegister) {
        return (long) physicalRegister << REGISTER_SHIFT | PHYSICAL;
    }

    /** An immediate of at most 61 bits. {@link MachineFunction#immediate} takes any. */
    public static long immediate(long value) {
        if (!isSmall(value)) {
            throw new IllegalArgumentException(value + " is too wide to pack");
        }
        return value << KIND_BITS | IMMEDIATE;
    }

    public static long frame(FrameObject object, int offset) {
        return (long) offset << OFFSET_SHIFT | (long) object.id() << INDEX_SHIFT | FRAME;
    }

    static boolean isSmall(long value) {
        return value << KIND_BITS >> KIND_BITS == value;
    }

    static long wideImmediate(int index) {
        return (long) index << KIND_BITS | WIDE_IMMEDIATE;
    }

    static long symbol(int index, SymbolModifier modifier, int offset) {
        return (long) offset << OFFSET_SHIFT
                | (long) index << INDEX_SHIFT
                | (long) modifier.ordinal() << KIND_BITS
                | SYMBOL;
    }

    public static long asDefinition(long operand) {
        return operand | DEFINITION;
    }

    /** A definition that is written before the instruction has read its uses, and so shares no register with them. */
    public static long asEarlyClobber(long operand) {
        return operand | DEFINITION | EARLY_CLOBBER;
    }

    public static long constrained(long operand, Constraint constraint) {
        return (operand & ~CONSTRAINT_MASK) | (long) constraint.ordinal() << CONSTRAINT_SHIFT;
    }

    public static long fixed(long operand, int physicalRegister) {
        return withSubRegister(constrained(operand, Constraint.FIXED), physicalRegister);
    }

    public static long withSubRegister(long operand, int subRegisterIndex) {
        return (operand & ~DETAIL_MASK) | (long) subRegisterIndex << DETAIL_SHIFT;
    }

    /** The same role and constraint, for another register of the same kind. */
    public static long withRegister(long operand, int register) {
        return (operand & (ROLE_MASK | KIND_MASK)) | (long) register << REGISTER_SHIFT;
    }

    /** What the operand names, as a plain use; other operands than registers are unchanged. */
    public static long plain(long operand) {
        return isRegister(operand) ? withoutUseSlot(operand) & ~ROLE_MASK : operand;
    }

    /** Gives a register operand the role and constraint of {@code model}, besides those that it has. */
    static long inRoleOf(long operand, long model) {
        return isRegister(operand) ? operand | (model & ROLE_MASK) : operand;
    }

    public static boolean isVirtual(long operand) {
        return (operand & KIND_MASK) == VIRTUAL;
    }

    public static boolean isPhysical(long operand) {
        return (operand & KIND_MASK) == PHYSICAL;
    }

    public static boolean isRegister(long operand) {
        return isVirtual(operand) || isPhysical(operand);
    }

    public static boolean isVirtualUse(long operand) {
        return (operand & (KIND_MASK | DEFINITION)) == VIRTUAL;
    }

    public static boolean isVirtualDefinition(long operand) {
        return (operand & (KIND_MASK | DEFINITION)) == (VIRTUAL | DEFINITION);
    }

    public static boolean isDefinition(long operand) {
        return isRegister(operand) && (operand & DEFINITION) != 0;
    }

    public static boolean isEarlyClobber(long operand) {
        return isRegister(operand) && (operand & EARLY_CLOBBER) != 0;
    }

    public static boolean isImmediate(long operand) {
        return (operand & KIND_MASK) == IMMEDIATE || isWideImmediate(operand);
    }

    static boolean isWideImmediate(long operand) {
        return (operand & KIND_MASK) == WIDE_IMMEDIATE;
    }

    public static boolean isSymbol(long operand) {
        return (operand & KIND_MASK) == SYMBOL;
    }

    public static boolean isFrame(long operand) {
        return (operand & KIND_MASK) == FRAME;
    }

    public static int register(long operand) {
        return (int) (operand >>> REGISTER_SHIFT) & (REGISTER_LIMIT - 1);
    }

    public static Constraint constraint(long operand) {
        return CONSTRAINTS[(int) (operand & CONSTRAINT_MASK) >> CONSTRAINT_SHIFT];
    }

    /** The register that a fixed operand must be in, or {@link #NO_REGISTER}. */
    public static int fixedRegister(long operand) {
        return constraint(operand) == Constraint.FIXED ? detail(operand) : NO_REGISTER;
    }

    /** The index of the part that the operand names, or 0 for the whole register. */
    public static int subRegister(long operand) {
        return constraint(operand) == Constraint.FIXED ? 0 : detail(operand);
    }

    private static int detail(long operand) {
        return (int) (operand & DETAIL_MASK) >> DETAIL_SHIFT;
    }

    /** The offset from a symbol or a frame object. */
    public static int offset(long operand) {
        return (int) (operand >> OFFSET_SHIFT);
    }

    public static long withOffset(long operand, int offset) {
        return (long) offset << OFFSET_SHIFT | (operand & Bits.mask(OFFSET_SHIFT));
    }

    public static SymbolModifier modifier(long operand) {
        return MODIFIERS[((int) operand & ((1 << INDEX_SHIFT) - 1)) >> KIND_BITS];
    }

    static int index(long operand) {
        return (int) operand >>> INDEX_SHIFT;
    }

    static long payload(long operand) {
        return operand >> KIND_BITS;
    }

    static int useSlot(long operand) {
        return (int) (operand >>> USE_SLOT_SHIFT);
    }

    static long withUseSlot(long operand, int slot) {
        return withoutUseSlot(operand) | (long) slot << USE_SLOT_SHIFT;
    }

    static long withoutUseSlot(long operand) {
        return (operand & KIND_MASK) == VIRTUAL ? operand & ((1L << USE_SLOT_SHIFT) - 1) : operand;
    }
}
