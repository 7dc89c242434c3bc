package dev.lathe.optimize;

import dev.lathe.mir.MachineFunction;
import dev.lathe.target.PassContext;

/** The passes that follow up what another has changed. They are skipped where too little changed to pay for them. */
public final class Cleanup {
    /** A change pays for a round over this many instructions. */
    private static final int INSTRUCTIONS_PER_CHANGE = 150;

    private Cleanup() {}

    /** Whether no optimizer has seen the function. Translation marks those of a module that shows the traces of one. */
    public static boolean isRaw(MachineFunction function) {
        return !function.attributes().has("optimized");
    }

    static void after(PassContext context, int changeCount) {
        if ((long) changeCount * INSTRUCTIONS_PER_CHANGE >= context.function().instructionIdLimit()) {
            run(context);
        }
    }

    static void run(PassContext context) {
        context.statistics().count("optimize.cleanups");
        Combiner.run(context);
        ControlFlowSimplification.run(context);
        SlotPromotion.run(context);
    }
}
