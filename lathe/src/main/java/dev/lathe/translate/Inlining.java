package dev.lathe.translate;

import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Value;
import dev.lathe.mir.Operation;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which calls of one machine function are replaced by their callee's body. */
final class Inlining {
    /** Not even {@code alwaysinline} makes a function grow past this many instructions: it may double at each level. */
    static final int LARGEST_FUNCTION = 1 << 20;
    /** Past this many instructions, a function only takes in callees that are no larger than their call. */
    private static final int LARGE_FUNCTION = 20_000;

    private static final int DEEPEST = 100;
    /** A function that recurses pays for its frame at every level. */
    private static final int LARGEST_FRAME_IN_RECURSION = 256;

    private final Translation translation;
    /** The callees whose attributes have been compared with the function's. */
    private final Map<IrFunction, Boolean> compatible = new HashMap<>(0);

    private int inlinedCalls;

    Inlining(Translation translation) {
        this.translation = translation;
    }

    /** The callee's outline, if the call is to be inlined. */
    @Nullable
    Outline choose(BodyTranslator walk, IrInstruction call, IrBlock block, IrFunction callee) {
        if (callee.isDeclaration()) {
            return null;
        }
        Detail.Call detail = call.callDetail();
        boolean wanted = InliningCosts.isDemanded(
                        detail.signature().attributes(), callee.signature().attributes())
                || isWorthwhile(walk, call, block, callee);
        if (!wanted || !matches(detail, callee) || !mayNest(walk, callee)) {
            return null;
        }
        Outline outline = translation.module.summarizedOutlineOf(callee);
        return fits(callee, Objects.requireNonNull(outline.summary())) ? outline : null;
    }

    /** Asks what the survey asked, but with what the walk has since learned about the arguments. */
    private boolean isWorthwhile(BodyTranslator walk, IrInstruction call, IrBlock block, IrFunction callee) {
        Summary caller = walk.outline.summary();
        Outline surveyed = translation.level == 0 || caller == null
                ? null
                : translation.module.survey().outlineOf(callee);
        Summary summary = surveyed == null ? null : surveyed.summary();
        if (caller == null || summary == null || summary.rank == 0 || caller.rank == 0) {
            return false;
        }
        // A call that closes a cycle was left out of its caller's size.
        if (summary.rank >= caller.rank && call.operand(0) instanceof IrFunction) {
            return false;
        }
        int[] origins = new int[call.callDetail().argumentCount()];
        for (int index = 0; index < origins.length; index++) {
            origins[index] = originOf(walk, call.operand(1 + index));
        }
        if (translation.function.instructionIdLimit() > LARGE_FUNCTION
                && summary.size > Summary.costOfCall(origins.length)) {
            return false;
        }
        Summary root = translation.root.summary();
        if (root != null && root.isRecursive && summary.frameBytes > LARGEST_FRAME_IN_RECURSION) {
            return false;
        }
        Summary.Site site = new Summary.Site(call, callee, caller.heats[block.id()], origins);
        return InliningCosts.isWorthwhile(translation.root.function(), site, summary);
    }

    private int originOf(BodyTranslator walk, Value argument) {
        if (!(argument instanceof LocalValue)) {
            return Summary.CONSTANT;
        }
        if (!Types.isSingle(argument.type()) || !translation.registers.isLeaf(walk.values.of(argument))) {
            return Summary.UNKNOWN;
        }
        boolean onStack =
                translation.registers.definition(walk.values.of(argument)).operation() == Operation.FRAME_ADDRESS;
        return onStack ? Summary.LOCAL : Summary.CONSTANT;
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
        int depth = 0;
        for (BodyTranslator outer = walk;
                outer != null;
                outer = outer.inlined == null ? null : outer.inlined.caller()) {
            if (outer.outline.function() == callee || ++depth > DEEPEST) {
                return false;
            }
        }
        return translation.function.instructionIdLimit() <= LARGEST_FUNCTION && ++inlinedCalls <= LARGEST_FUNCTION;
    }

    private boolean fits(IrFunction callee, Summary summary) {
        IrFunction root = translation.root.function();
        ModuleTranslator module = translation.module;
        return !summary.needsOwnFrame
                && (translation.prunes || summary.returns)
                && (!summary.handlesExceptions
                        || Objects.equals(module.personalityOf(callee), module.personalityOf(root)))
                && mayRunHere(callee);
    }

    private boolean mayRunHere(IrFunction callee) {
        Boolean known = compatible.get(callee);
        if (known == null) {
            known = FunctionAttributes.mayRunWithin(callee, translation.root.function());
            compatible.put(callee, known);
        }
        return known;
    }
}
