package dev.lathe.object;

import org.jspecify.annotations.Nullable;

/**
 * A section of the output. Those of equal name, group, link and number are one: it has the flags of them all, and the
 * type of the first.
 *
 * @param entrySize the size of what the linker may merge, if the flags say {@link #MERGE}
 * @param group the name of the group that the linker keeps or drops as a whole, or empty
 * @param comdat whether the linker keeps only one group of this name
 * @param linkedTo a symbol with whose section the linker keeps and orders this one, or empty
 * @param number tells apart sections that are otherwise one; usually 0
 */
public record Section(
        String name, Type type, int flags, int entrySize, String group, boolean comdat, String linkedTo, int number) {
    public static final int WRITE = 1;
    public static final int ALLOCATE = 2;
    public static final int EXECUTE = 4;
    public static final int MERGE = 0x10;
    public static final int STRINGS = 0x20;
    public static final int THREAD_LOCAL = 0x400;
    public static final int RETAIN = 0x20_0000;
    public static final int EXCLUDE = 0x8000_0000;

    public static final Section TEXT = named(".text");

    private static final String FLAG_LETTERS = "aexwMSTR";

    /** What a section holds. In lower case, these are the names that {@code .section} takes. */
    public enum Type {
        PROGBITS(1),
        NOTE(7),
        NOBITS(8),
        INIT_ARRAY(14),
        FINI_ARRAY(15),
        PREINIT_ARRAY(16),
        UNWIND(0x7000_0001),
        ATTRIBUTES(0x7000_0003);

        private final int code;

        Type(int code) {
            this.code = code;
        }

        /** Its number in ELF. */
        public int code() {
            return code;
        }
    }

    public static Section of(String name, Type type, int flags) {
        return new Section(name, type, flags, 0, "", false, "", 0);
    }

    /** The section with the type and flags that its name implies. */
    public static Section named(String name) {
        Type type = typeOf(name);
        int flags = 0;
        if (isOfFamily(name, ".text") || name.equals(".init") || name.equals(".fini")) {
            flags = ALLOCATE | EXECUTE;
        } else if (isOfFamily(name, ".rodata")) {
            flags = ALLOCATE;
        } else if (isOfFamily(name, ".tdata") || isOfFamily(name, ".tbss")) {
            flags = ALLOCATE | WRITE | THREAD_LOCAL;
        } else if (isOfFamily(name, ".data") || (type != Type.PROGBITS && type != Type.NOTE)) {
            flags = ALLOCATE | WRITE;
        }
        return of(name, type, flags);
    }

    private static Type typeOf(String name) {
        if (isOfFamily(name, ".bss") || isOfFamily(name, ".tbss")) {
            return Type.NOBITS;
        } else if (isOfFamily(name, ".init_array")) {
            return Type.INIT_ARRAY;
        } else if (isOfFamily(name, ".fini_array")) {
            return Type.FINI_ARRAY;
        } else if (isOfFamily(name, ".preinit_array")) {
            return Type.PREINIT_ARRAY;
        }
        return name.startsWith(".note") ? Type.NOTE : Type.PROGBITS;
    }

    private static boolean isOfFamily(String name, String family) {
        return name.startsWith(family) && (name.length() == family.length() || name.charAt(family.length()) == '.');
    }

    /** The flag that a letter of {@code .section} stands for; 0 for any other, {@code G} and {@code o} among them. */
    public static int flagOf(char letter) {
        return switch (letter) {
            case 'a' -> ALLOCATE;
            case 'e' -> EXCLUDE;
            case 'x' -> EXECUTE;
            case 'w' -> WRITE;
            case 'M' -> MERGE;
            case 'S' -> STRINGS;
            case 'T' -> THREAD_LOCAL;
            case 'R' -> RETAIN;
            default -> 0;
        };
    }

    /** The flags as {@code .section} spells them. */
    String flagLetters() {
        StringBuilder letters = new StringBuilder();
        for (int index = 0; index < FLAG_LETTERS.length(); index++) {
            if (has(flagOf(FLAG_LETTERS.charAt(index)))) {
                letters.append(FLAG_LETTERS.charAt(index));
            }
        }
        return letters.append(linkedTo.isEmpty() ? "" : "o")
                .append(group.isEmpty() ? "" : "G")
                .toString();
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public Section withName(String newName) {
        return new Section(newName, type, flags, entrySize, group, comdat, linkedTo, number);
    }

    public Section withFlags(int more) {
        return new Section(name, type, flags | more, entrySize, group, comdat, linkedTo, number);
    }

    public Section merging(int size) {
        return new Section(name, type, flags | MERGE, size, group, comdat, linkedTo, number);
    }

    public Section inGroup(String newGroup, boolean isComdat) {
        return new Section(name, type, flags, entrySize, newGroup, isComdat, linkedTo, number);
    }

    public Section linkedTo(String symbol) {
        return new Section(name, type, flags, entrySize, group, comdat, symbol, number);
    }

    public Section numbered(int newNumber) {
        return new Section(name, type, flags, entrySize, group, comdat, linkedTo, newNumber);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Section that
                && name.equals(that.name)
                && group.equals(that.group)
                && linkedTo.equals(that.linkedTo)
                && number == that.number;
    }

    @Override
    public int hashCode() {
        return (name.hashCode() * 31 + group.hashCode()) * 31 + linkedTo.hashCode() + number;
    }
}
