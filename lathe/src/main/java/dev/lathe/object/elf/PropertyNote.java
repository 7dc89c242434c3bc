package dev.lathe.object.elf;

import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.support.Bits;

/** The note by which an object tells the linker which protections all its code supports. */
public final class PropertyNote {
    private static final Section SECTION = Section.of(".note.gnu.property", Section.Type.NOTE, Section.ALLOCATE);
    private static final String OWNER = "GNU\0";
    private static final int NOTE_TYPE = 5;
    private static final int FIELD = Integer.BYTES;

    private PropertyNote() {}

    /** Writes a note with one property, a set of bits. */
    public static void write(Output output, int pointerSize, int property, int bits) {
        output.switchTo(SECTION);
        output.align(pointerSize);
        output.integer(OWNER.length(), FIELD);
        output.integer(Bits.alignUp(3 * FIELD, pointerSize), FIELD);
        output.integer(NOTE_TYPE, FIELD);
        output.bytes(OWNER);
        output.integer(property, FIELD);
        output.integer(FIELD, FIELD);
        output.integer(bits, FIELD);
        output.align(pointerSize);
    }
}
