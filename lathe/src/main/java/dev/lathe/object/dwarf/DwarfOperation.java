package dev.lathe.object.dwarf;

/** The operations of DWARF's stack machine. Those in families are for the number or the register 0. */
public final class DwarfOperation {
    public static final int ADDRESS = 0x03;
    public static final int DEREFERENCE = 0x06;
    public static final int CONSTANT_4 = 0x0c;
    public static final int CONSTANT_8 = 0x0e;
    public static final int UNSIGNED_CONSTANT = 0x10;
    public static final int SIGNED_CONSTANT = 0x11;
    public static final int DUPLICATE = 0x12;
    public static final int AND = 0x1a;
    public static final int MINUS = 0x1c;
    public static final int MULTIPLY = 0x1e;
    public static final int OR = 0x21;
    public static final int PLUS = 0x22;
    public static final int PLUS_CONSTANT = 0x23;
    public static final int SHIFT_LEFT = 0x24;
    public static final int LOGICAL_SHIFT_RIGHT = 0x25;
    public static final int ARITHMETIC_SHIFT_RIGHT = 0x26;
    public static final int XOR = 0x27;
    public static final int LITERAL = 0x30;
    public static final int REGISTER = 0x50;
    public static final int REGISTER_PLUS = 0x70;
    public static final int ANY_REGISTER = 0x90;
    public static final int FRAME_PLUS = 0x91;
    public static final int ANY_REGISTER_PLUS = 0x92;
    public static final int PIECE = 0x93;
    public static final int DEREFERENCE_SIZE = 0x94;
    public static final int THREAD_LOCAL_ADDRESS = 0x9b;
    public static final int CANONICAL_FRAME_ADDRESS = 0x9c;
    public static final int BIT_PIECE = 0x9d;
    public static final int IMPLICIT_VALUE = 0x9e;
    public static final int STACK_VALUE = 0x9f;
    public static final int ENTRY_VALUE = 0xa3;
    public static final int GNU_ENTRY_VALUE = 0xf3;

    /** How many members a family has. */
    public static final int FAMILY_SIZE = 32;

    private DwarfOperation() {}
}
