package dev.lathe.object;

import dev.lathe.support.Bits;

/**
 * How a field takes a value that is not known when the field is written.
 *
 * @param size the bytes of the field
 * @param relative whether the field's own address is taken from the value
 * @param relocation the ELF relocation that asks the linker to fill it, if the object file cannot
 */
public record FixupKind(int size, boolean relative, int relocation) {
    boolean holds(long value) {
        int bits = size * Byte.SIZE;
        return Bits.fitsSigned(value, bits) || (!relative && Bits.fitsUnsigned(value, bits));
    }
}
