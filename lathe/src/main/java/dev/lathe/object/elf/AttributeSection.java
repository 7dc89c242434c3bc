package dev.lathe.object.elf;

import dev.lathe.object.Output;
import dev.lathe.object.Section;

/** Writes the section in which an architecture's ABI has an object say what its code needs of a processor. */
public final class AttributeSection {
    private static final int FORMAT_VERSION = 'A';
    private static final int OF_WHOLE_FILE = 1;

    private AttributeSection() {}

    /** Here {@code attributes} has their tags and values, one byte in each {@code char}. */
    public static void write(String name, String vendor, String attributes, Output output) {
        int groupBytes = 1 + Integer.BYTES + attributes.length();
        output.switchTo(Section.of(name, Section.Type.ATTRIBUTES, 0));
        output.integer(FORMAT_VERSION, 1);
        output.integer(Integer.BYTES + vendor.length() + 1 + groupBytes, Integer.BYTES);
        output.bytes(vendor + "\0");
        output.integer(OF_WHOLE_FILE, 1);
        output.integer(groupBytes, Integer.BYTES);
        output.bytes(attributes);
    }
}
