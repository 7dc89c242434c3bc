package dev.lathe.targets.riscv;

import dev.lathe.ir.IrModule;
import dev.lathe.ir.Metadata;
import dev.lathe.object.Output;
import dev.lathe.object.elf.AttributeSection;
import dev.lathe.target.ModuleFlags;

/** Writes the section that tells linkers and disassemblers which extensions an object's code needs. */
final class RiscvAttributes {
    private static final String BASE = "rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_zicsr2p0";
    private static final char ARCHITECTURE = 5;

    private RiscvAttributes() {}

    /** Here {@code features} are those of the command line; clang lists its own in a flag of the module. */
    static void write(IrModule module, RiscvFeatures features, Output output) {
        String listed = ModuleFlags.find(module, "riscv-isa") instanceof Metadata.Node list ? texts(list) : "";
        String attribute = ARCHITECTURE + BASE
                + (features.zba() || listed.contains("_zba") ? "_zba1p0" : "")
                + (features.zbb() || listed.contains("_zbb") ? "_zbb1p0" : "") + "\0";
        AttributeSection.write(".riscv.attributes", "riscv", attribute, output);
    }

    private static String texts(Metadata.Node list) {
        StringBuilder all = new StringBuilder();
        for (Metadata entry : list.operands()) {
            all.append(entry instanceof Metadata.Text text ? text.text() : "");
        }
        return all.toString();
    }
}
