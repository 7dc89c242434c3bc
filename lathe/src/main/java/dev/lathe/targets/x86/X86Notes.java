package dev.lathe.targets.x86;

import dev.lathe.ir.IrModule;
import dev.lathe.object.Output;
import dev.lathe.object.elf.PropertyNote;
import dev.lathe.target.ModuleFlags;

/** Declares a module's control-flow protection. The linker keeps a protection only if every object declares it. */
final class X86Notes {
    private static final int FEATURES_PROPERTY = 0xc000_0002;
    private static final int BRANCH_TRACKING = 1;
    private static final int SHADOW_STACK = 2;

    private X86Notes() {}

    static void write(IrModule module, Output output) {
        int features = (ModuleFlags.number(module, "cf-protection-branch") != 0 ? BRANCH_TRACKING : 0)
                | (ModuleFlags.number(module, "cf-protection-return") != 0 ? SHADOW_STACK : 0);
        if (features != 0) {
            PropertyNote.write(output, Long.BYTES, FEATURES_PROPERTY, features);
        }
    }
}
