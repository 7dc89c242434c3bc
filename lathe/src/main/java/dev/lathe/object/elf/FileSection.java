package dev.lathe.object.elf;

import dev.lathe.object.ImageSection;
import dev.lathe.object.Section;
import dev.lathe.support.ByteList;
import org.jspecify.annotations.Nullable;

/** A section of a file, whose contents are a section of the image or else a table. */
final class FileSection {
    static final int TYPE_SYMBOLS = 2;
    static final int TYPE_STRINGS = 3;
    static final int TYPE_RELOCATIONS_WITH_ADDENDS = 4;

    final int name;
    final int type;
    final long alignment;
    final int entrySize;
    ByteList table;

    @Nullable
    ImageSection contents;

    long flags;
    long address;
    long offset;
    int link;
    int info;

    FileSection(int name, int type, ByteList table, long alignment, int entrySize) {
        this.name = name;
        this.type = type;
        this.table = table;
        this.alignment = alignment;
        this.entrySize = entrySize;
    }

    long size() {
        return contents != null ? contents.size() : table.size();
    }

    boolean takesRoom() {
        return type != Section.Type.NOBITS.code();
    }

    /** Adds its bytes at its offset, after zeros. */
    void addTo(ByteList file) {
        padTo(file, offset);
        if (contents != null) {
            contents.addTo(file);
        } else {
            file.add(table, 0, table.size());
        }
    }

    static void padTo(ByteList file, long offset) {
        file.addRepeated(0, Math.toIntExact(offset - file.size()));
    }
}
