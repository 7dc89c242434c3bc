package dev.lathe.object;

import dev.lathe.support.Bits;

/**
 * How a field takes a value that is not known when the field is written.
 *
 * @param size the bytes of the field
 * @param relative whether the field's own address is taken from the value
 * @param relocation the ELF relocation that asks the linker to fill it, if the object file cannot
 * @param linkerOnly whether the field is no plain number, so that it always gets a relocation against its own symbol
 */
public record FixupKind(int size, boolean relative, int relocation, boolean linkerOnly) {
    public FixupKind(int size, boolean relative, int relocation) {
        this(size, relative, relocation, false);
    }

    /** A field whose bits are scattered over instructions of this size. */
    public static FixupKind inInstruction(int size, int relocation) {
        return new FixupKind(size, false, relocation, true);
    }

    boolean holds(long value) {
        int bits = size * Byte.SIZE;
        return Bits.fitsSigned(value, bits) || (!relative && Bits.fitsUnsigned(value, bits));
    }
}
