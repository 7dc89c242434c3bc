package dev.lathe.optimize;

import dev.lathe.target.PassContext;

/** The passes that follow up what another has changed. They are skipped where too little changed to pay for them. */
final class Cleanup {
    /** A change pays for a round over this many instructions. */
    private static final int INSTRUCTIONS_PER_CHANGE = 150;

    private Cleanup() {}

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
