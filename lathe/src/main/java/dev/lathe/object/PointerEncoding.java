package dev.lathe.object;

import dev.lathe.diagnostic.InvalidInputException;

/** How unwind and exception tables hold an address: DWARF's {@code DW_EH_PE} values, a format plus any modifiers. */
public final class PointerEncoding {
    public static final int POINTER = 0x00;
    public static final int ULEB128 = 0x01;
    public static final int UNSIGNED_4 = 0x03;
    public static final int SIGNED_4 = 0x0b;

    public static final int RELATIVE = 0x10;
    /** What is encoded is the address of a word that holds the address. */
    public static final int INDIRECT = 0x80;

    public static final int OMITTED = 0xff;

    private PointerEncoding() {}

    /** The bytes of a pointer in this encoding. */
    public static int size(int encoding, int pointerSize) {
        return switch (encoding & ~(RELATIVE | INDIRECT)) {
            case POINTER -> pointerSize;
            case 0x02, 0x0a -> Short.BYTES;
            case UNSIGNED_4, SIGNED_4 -> Integer.BYTES;
            case 0x04, 0x0c -> Long.BYTES;
            default -> throw unsupported(encoding);
        };
    }

    static InvalidInputException unsupported(int encoding) {
        return new InvalidInputException(null, "pointer encoding " + encoding + " is not supported");
    }
}
