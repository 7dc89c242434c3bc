package dev.lathe.object.dwarf;

/** The kinds of entry that Lathe names. Others pass through from the input as numbers. */
public final class DwarfTag {
    public static final int ARRAY = 0x01;

    public static final int PARAMETER = 0x05;
    public static final int BLOCK = 0x0b;
    public static final int MEMBER = 0x0d;
    public static final int POINTER = 0x0f;
    public static final int REFERENCE = 0x10;
    public static final int UNIT = 0x11;
    public static final int STRING = 0x12;
    public static final int STRUCTURE = 0x13;
    public static final int FUNCTION_TYPE = 0x15;
    public static final int FURTHER_PARAMETERS = 0x18;
    public static final int VARIANT = 0x19;
    public static final int INHERITANCE = 0x1c;
    public static final int INLINED_CALL = 0x1d;
    public static final int MODULE = 0x1e;
    public static final int POINTER_TO_MEMBER = 0x1f;
    public static final int SUBRANGE = 0x21;
    public static final int BASE_TYPE = 0x24;
    public static final int ENUMERATOR = 0x28;
    public static final int FRIEND = 0x2a;
    public static final int FUNCTION = 0x2e;
    public static final int TYPE_PARAMETER = 0x2f;
    public static final int VALUE_PARAMETER = 0x30;
    public static final int VARIANT_PART = 0x33;
    public static final int VARIABLE = 0x34;
    public static final int NAMESPACE = 0x39;
    public static final int UNSPECIFIED_TYPE = 0x3b;
    public static final int RVALUE_REFERENCE = 0x42;
    public static final int CALL_SITE = 0x48;
    public static final int CALL_ARGUMENT = 0x49;
    public static final int GNU_CALL_SITE = 0x4109;
    public static final int GNU_CALL_ARGUMENT = 0x410a;

    private DwarfTag() {}
}
