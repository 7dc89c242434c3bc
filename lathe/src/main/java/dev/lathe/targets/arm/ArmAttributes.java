package dev.lathe.targets.arm;

import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;
import dev.lathe.object.elf.AttributeSection;
import java.util.List;

/** Writes the build attributes, by which the linker knows which veneers it may use and which objects go together. */
final class ArmAttributes {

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
        StringBuilder bytes = new StringBuilder();
        for (Attribute attribute : attributes) {
            bytes.append((char) attribute.tag()).append((char) attribute.value());
        }
        AttributeSection.write(".ARM.attributes", "aeabi", bytes.toString(), output);
    }
}
