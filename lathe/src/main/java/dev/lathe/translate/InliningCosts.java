package dev.lathe.translate;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrFunction;

/** Weighs a callee's size against what inlining it gains. The sizes count as {@link Summary#size} does. */
final class InliningCosts {
    private static final int ORDINARY = 30;
    /** For what its author declared {@code inline}. */
    private static final int HINTED = 60;

    private static final int LOOP_FACTOR = 2;
    /** A function with one caller takes no more room there, but the passes are slower on large functions. */
    private static final int ONLY_CALL = 1500;

    private static final int ONLY_CALL_IF_COLD = 30;
    /** A frame is taken whether or not the inlined call is reached. */
    private static final int LARGEST_FRAME = 4096;

    private InliningCosts() {}

    static boolean isDemanded(Attributes atCall, Attributes ofCallee) {
        return !atCall.has("noinline") && (atCall.has("alwaysinline") || ofCallee.has("alwaysinline"));
    }

    static boolean isWorthwhile(IrFunction caller, Summary.Site site, Summary callee) {
        Attributes atCall = site.call().signature().attributes();
        Attributes declared = site.callee().signature().attributes();
        if (callee.needsOwnFrame || site.origins().length < callee.savedIfConstant.length) {
            return false;
        }
        if (isDemanded(atCall, declared)) {
            return true;
        }
        if (callee.movesStackPointer
                || callee.frameBytes > LARGEST_FRAME
                || atCall.has("noinline")
                || declared.has("noinline")) {
            return false;
        }
        int growth = callee.sizeWith(site.origins()) - Summary.costOfCall(site.origins().length);
        if (site.heat() == Summary.Heat.COLD || !callee.returns || declared.has("cold") || atCall.has("cold")) {
            return growth <= (callee.hasOneCaller ? ONLY_CALL_IF_COLD : 0);
        }
        if (callee.hasOneCaller && !callee.isRecursive) {
            return growth <= ONLY_CALL;
        }
        Attributes own = caller.signature().attributes();
        if (callee.isRecursive || own.has("optsize") || own.has("minsize")) {
            return growth <= 0;
        }
        int limit = declared.has("inlinehint") ? HINTED : ORDINARY;
        return growth <= (site.heat() == Summary.Heat.IN_LOOP ? limit * LOOP_FACTOR : limit);
    }
}
