package dev.lathe.object.elf;

import dev.lathe.support.ByteList;

/** The names of an ELF file's sections and symbols. */
final class StringTable {
    private final ByteList bytes = new ByteList(1 << 12);

    StringTable() {
        bytes.add(0);
    }

    /** Adds a name, and gives its offset. */
    int add(String name) {
        if (name.isEmpty()) {
            return 0;
        }
        int offset = bytes.size();
        bytes.add(name);
        bytes.add(0);
        return offset;
    }

    ByteList bytes() {
        return bytes;
    }
}
