package dev.lathe.translate;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which calls of one machine function are replaced by their callee's body. */
final class Inlining {
    private static final int DEEPEST = 100;
    /** Not even {@code alwaysinline} makes a function grow past this many instructions: it may double at each level. */
    private static final int LARGEST_FUNCTION = 1 << 20;

    private final Translation translation;

    Inlining(Translation translation) {
        this.translation = translation;
    }

    /** The callee's outline, if the call is to be inlined. */
    @Nullable
    Outline choose(BodyTranslator walk, IrInstruction call, IrFunction callee) {
        Detail.Call detail = call.detail(Detail.Call.class);
        if (callee.isDeclaration()
                || !isDemanded(
                        detail.signature().attributes(), callee.signature().attributes())) {
            return null;
        }
        if (!matches(detail, callee) || !mayNest(walk, callee)) {
            return null;
        }
        Outline outline = translation.module.outlineOf(callee);
        return fits(outline) ? outline : null;
    }

    private static boolean isDemanded(Attributes atCall, Attributes ofCallee) {
        return !atCall.has("noinline") && (atCall.has("alwaysinline") || ofCallee.has("alwaysinline"));
    }

    /** Whether the call is sure to reach this very body, and in the way that the body expects. */
    private static boolean matches(Detail.Call call, IrFunction callee) {
        return References.isFinalDefinition(callee)
                && call.tail() != Detail.TailKind.MUSTTAIL
                && call.signature().type().equals(callee.signature().type())
                && call.signature().convention().equals(callee.signature().convention())
                && !callee.signature().attributes().has("naked");
    }

    private boolean mayNest(BodyTranslator walk, IrFunction callee) {
        if ((walk.inlined != null && walk.inlined.depth() >= DEEPEST)
                || translation.function.instructionIdLimit() > LARGEST_FUNCTION) {
            return false;
        }
        for (BodyTranslator outer = walk;
                outer != null;
                outer = outer.inlined == null ? null : outer.inlined.caller()) {
            if (outer.owner == callee) {
                return false;
            }
        }
        return true;
    }

    private boolean fits(Outline callee) {
        IrFunction function = callee.function();
        return !callee.needsOwnFrame()
                && (translation.prunes || callee.returns())
                && (!callee.handlesExceptions()
                        || Objects.equals(
                                translation.module.personalityOf(function),
                                translation.module.personalityOf(translation.root)))
                && FunctionAttributes.mayRunWithin(function, translation.root);
    }
}
