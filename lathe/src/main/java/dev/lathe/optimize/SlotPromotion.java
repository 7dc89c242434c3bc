package dev.lathe.optimize;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.PassContext;
import dev.lathe.transform.SsaUpdater;
import java.util.List;

/**
 * Keeps local variables in registers: splits each stack object whose address goes nowhere into the pieces that are
 * accessed, and builds SSA form for each piece. It needs generic SSA.
 *
 * <pre>
 * memcpy #0, %p, 16               %a = load %p
 * store %x, #0+8            =>    %s = add %a, %x
 * %a = load #0
 * %b = load #0+8
 * %s = add %a, %b
 * </pre>
 *
 * <p>An object whose address was only stored in another one is free once that is promoted, so there are a few rounds.
 */
public final class SlotPromotion {
    private static final int MOST_ROUNDS = 4;

    private final PassContext context;
    private final MachineFunction function;
    private final SsaUpdater updater;
    private final Builder builder;

    private SlotPromotion(PassContext context) {
        this.context = context;
        function = context.function();
        updater = new SsaUpdater(function);
        builder = new Builder(function);
    }

    public static void run(PassContext context) {
        // What is stored between setjmp and longjmp comes back by a way that the graph does not show.
        Frame frame = context.function().frame();
        if (frame.objects().isEmpty() || frame.needs(Frame.Need.RETURNS_TWICE)) {
            return;
        }
        SlotPromotion pass = new SlotPromotion(context);
        for (int round = 0; round < MOST_ROUNDS && pass.promoteAll(); round++) {
            Combiner.run(context);
        }
    }

    private boolean promoteAll() {
        List<Slot> slots = Slot.findAll(function);
        boolean changed = false;
        // What is only copied as a block goes last, by when its neighbours have told it its pieces.
        for (int sweep = 0; sweep < 2; sweep++) {
            for (Slot slot : slots) {
                if (!slot.isPromoted && (sweep == 1 || slot.hasLoadOrStore()) && !updater.isExhausted()) {
                    changed |= promote(slot);
                }
            }
        }
        return changed;
    }

    private boolean promote(Slot slot) {
        SlotPieces pieces = SlotPieces.of(slot, context.target().legality());
        if (pieces == null) {
            return false;
        }
        SlotRewriter rewriter = new SlotRewriter(slot, pieces, builder);
        for (Instruction access : slot.accessesInOrder()) {
            rewriter.rewrite(access);
        }
        rewriter.connect(updater);
        slot.isPromoted = true;
        context.statistics().count("optimize.slots-promoted");
        return true;
    }
}
