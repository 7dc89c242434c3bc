package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.target.PassContext;
import dev.lathe.transform.SsaUpdater;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a value in a register that a loop stores to a fixed address and loads from there again. The stores stay, since
 * they cost little and nothing waits for them, but the loads go, and with them the delay of each trip's round trip
 * through memory. It needs generic SSA, with invariant addresses hoisted.
 *
 * <pre>
 * loop:                           %first = load %p
 *   %x = load %p                loop:
 *   %y = add %x, %v        =>     %x = phi [%first, entry], [%y, loop]
 *   store %y, %p                  %y = add %x, %v
 *                                 store %y, %p
 * </pre>
 */
public final class LoadPromotion {
    private static final int MOST_BLOCKS = 64;
    private static final int MOST_WRITERS = 32;

    private final PassContext context;

    private final AliasAnalysis aliases;
    private final SsaUpdater updater;

    private LoadPromotion(PassContext context) {
        this.context = context;

        aliases = new AliasAnalysis(context.function());
        updater = new SsaUpdater(context.function());
    }

    public static void run(PassContext context) {
        LoadPromotion pass = new LoadPromotion(context);
        for (Loop loop : Loops.of(context.function()).all()) {
            Block preheader = loop.preheader();
            if (preheader != null && loop.isInnermost() && loop.blocks().size() <= MOST_BLOCKS) {
                pass.promoteIn(loop, preheader);
            }
        }
    }

    private void promoteIn(Loop loop, Block preheader) {
        Map<Integer, List<Instruction>> byAddress = new LinkedHashMap<>();
        for (Block block : loop.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (Motion.isLoadOrStore(cursor) && Induction.isInvariant(cursor.source(1), loop)) {
                    byAddress
                            .computeIfAbsent(cursor.register(1), _ -> new ArrayList<>())
                            .add(cursor);
                }
            }
        }
        LoopEffects effects = null;
        LoopPressure pressure = null;
        for (List<Instruction> accesses : byAddress.values()) {
            Instruction load =
                    accesses.size() > 1 && accesses.size() <= MOST_WRITERS ? representativeLoad(accesses) : null;
            if (load == null) {
                continue;
            }
            effects = effects == null ? new LoopEffects(loop, aliases, MOST_WRITERS) : effects;
            if (!effects.preserves(aliases.rangeOf(load), accesses) || !isSafeBefore(accesses, load, effects)) {
                continue;
            }
            pressure = pressure == null
                    ? new LoopPressure(
                            loop,
                            BlockFrequency.of(context.function()),
                            context.target().costs())
                    : pressure;
            if (pressure.room(load.type(0)) > 0) {
                pressure.add(load.type(0));
                promote(accesses, load, preheader);
            }
        }
    }

    /** Null unless there is a load, and all accesses are plain and alike. */
    private static @Nullable Instruction representativeLoad(List<Instruction> accesses) {
        Instruction load = null;
        for (Instruction access : accesses) {
            Instruction first = accesses.getFirst();
            if (access.hasSideEffects()
                    || access.type(0) != first.type(0)
                    || !access.access().equals(first.access())) {
                return null;
            }
            load = access.operation() == Operation.LOAD ? access : load;
        }
        return load;
    }

    private boolean isSafeBefore(List<Instruction> accesses, Instruction load, LoopEffects effects) {
        return aliases.isDereferenceable(load) || accesses.stream().anyMatch(effects::isSureToRun);
    }

    /** The accesses are in the order of the loop's blocks. */
    private void promote(List<Instruction> accesses, Instruction model, Block preheader) {
        Builder builder = new Builder(context.function()).before(preheader.terminator());
        int first = builder.load(model.type(0), model.register(1), model.access());
        updater.begin(first);
        updater.define(preheader, first);
        List<Instruction> waiting = new ArrayList<>();
        Instruction lastStore = null;
        for (Instruction access : accesses) {
            if (access.operation() == Operation.STORE) {
                updater.define(access.block(), access.register(0));
                lastStore = access;
                continue;
            }
            // A copy keeps the load's register, which a store may name.
            Instruction copy = builder.before(access).copy(access.result(), first);
            if (lastStore != null && lastStore.isIn(copy.block())) {
                copy.setRegister(1, lastStore.register(0));
            } else {
                waiting.add(copy);
            }
            access.erase();
        }
        for (Instruction copy : waiting) {
            updater.rewrite(copy, 1);
        }
        context.statistics().count("optimize.loads-promoted");
    }
}
