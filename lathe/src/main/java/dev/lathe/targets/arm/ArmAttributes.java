package dev.lathe.targets.arm;

import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.TextOutput;
import java.util.List;

/** Writes the build attributes, by which the linker knows which veneers it may use and which objects go together. */
final class ArmAttributes {
    private static final Section SECTION = Section.of(".ARM.attributes", Section.Type.ATTRIBUTES, 0);
    private static final String VENDOR = "aeabi\0";
    private static final int FORMAT_VERSION = 'A';
    private static final int OF_WHOLE_FILE = 1;

    private record Attribute(int tag, int value) {}

    private ArmAttributes() {}

    /** Any function may ask for division, fused products or NEON, so the assembler is told to accept them. */
    static void startText(TextOutput output) {
        output.text()
                .append("\t.syntax\tunified\n\t.arch\tarmv7-a\n\t.arch_extension\tidiv\n\t.fpu\tneon-vfpv4\n\t.arm\n");
    }

    static void write(boolean hardFloat, Output output) {
        List<Attribute> attributes = List.of(
                new Attribute(6, 10), // ARMv7,
                new Attribute(7, 'A'), // for applications,
                new Attribute(8, 1), // with A32
                new Attribute(9, 2), // and Thumb-2.
                new Attribute(10, 4), // VFPv3 with sixteen doubles,
                new Attribute(12, 0), // without NEON.
                new Attribute(24, 1), // The code needs a stack that is aligned to 8 bytes,
                new Attribute(25, 1), // and keeps it so.
                new Attribute(28, hardFloat ? 1 : 0));
        if (output instanceof TextOutput text) {
            for (Attribute attribute : attributes) {
                text.text().append("\t.eabi_attribute\t").append(attribute.tag());
                text.text().append(", ").append(attribute.value()).append('\n');
            }
            return;
        }
        int fileBytes = 1 + Integer.BYTES + 2 * attributes.size();
        output.switchTo(SECTION);
        output.integer(FORMAT_VERSION, 1);
        output.integer(Integer.BYTES + VENDOR.length() + fileBytes, Integer.BYTES);
        output.bytes(VENDOR);
        output.integer(OF_WHOLE_FILE, 1);
        output.integer(fileBytes, Integer.BYTES);
        for (Attribute attribute : attributes) {
            output.integer(attribute.tag(), 1);
            output.integer(attribute.value(), 1);
        }
    }
}
