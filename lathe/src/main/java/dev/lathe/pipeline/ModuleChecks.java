package dev.lathe.pipeline;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrModule;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.CpuTarget;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.ModuleFlags;
import dev.lathe.target.Target;

/** Refuses a module that was made for another machine, or that asks for a kind of code that Lathe does not make. */
final class ModuleChecks {
    /** The value of the module flag {@code Code Model} for the small one. Only the tiny one is lower. */
    private static final int SMALL_CODE_MODEL = 1;

    private static final int MEDIUM_CODE_MODEL = 3;

    private ModuleChecks() {}

    static void check(IrModule module, Target target, String codeModel) {
        DataLayout layout = module.dataLayout();
        if (!hasPointersOf(layout, target) || isBigEndian(layout) != isBigEndian(target.dataLayout())) {
            throw new UnsupportedInputException(
                    null, "the data layout '" + layout.text() + "' does not fit the target");
        }
        long model = switch (codeModel) {
            case "tiny", "small" -> SMALL_CODE_MODEL;
            case "medium" -> MEDIUM_CODE_MODEL;
            default -> ModuleFlags.number(module, "Code Model");
        };
        boolean isMet =
                model == MEDIUM_CODE_MODEL && target instanceof CpuTarget machine && machine.meetsMediumCodeModel();
        if (model > SMALL_CODE_MODEL && !isMet) {
            throw new UnsupportedInputException(null, "only the small code model is supported");
        }
    }

    private static boolean hasPointersOf(DataLayout layout, Target target) {
        int lastSpace = target instanceof GpuTarget ? AddressSpace.PRIVATE : 0;
        for (int space = 0; space <= lastSpace; space++) {
            if (layout.pointerBits(space) != target.dataLayout().pointerBits(space)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isBigEndian(DataLayout layout) {
        return ("-" + layout.text() + "-").contains("-E-");
    }
}
