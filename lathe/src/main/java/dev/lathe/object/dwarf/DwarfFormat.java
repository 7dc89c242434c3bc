package dev.lathe.object.dwarf;

/**
 * The flavour of DWARF that a file has.
 *
 * @param version 4 or 5
 * @param addressSize in bytes
 */
public record DwarfFormat(int version, int addressSize) {
    public boolean isFive() {
        return version >= 5;
    }
}
