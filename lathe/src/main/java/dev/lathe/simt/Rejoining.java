package dev.lathe.simt;

import static dev.lathe.mir.Operand.use;

import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loop;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.transform.SsaUpdater;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Switches lanes on again where they wait.
 *
 * <p>It needs a selected, structured function. All lanes that reach a divergent branch also reach its join, so the mask
 * of active lanes is saved ahead of the branch, or once ahead of a loop that the branch leaves. A branch behind another
 * with the same join needs nothing.
 *
 * <pre>
 * a:    lane branch -> b, join         a:    %saved = active; lane branch -> b, join
 * b:    jump -> join             =>    b:    jump -> join
 * join: ...                            join: active = active | %saved; ...
 * </pre>
 */
public final class Rejoining {
    private final LaneMasks machine;
    private final Builder builder;
    private final SsaUpdater updater;
    private final Reconvergence reconvergence;
    private final Dominators dominators;

    private Rejoining(MachineFunction function, LaneMasks machine) {
        this.machine = machine;
        builder = new Builder(function);
        updater = new SsaUpdater(function);
        reconvergence = new Reconvergence(function, machine);
        dominators = Dominators.of(function);
    }

    public static void run(MachineFunction function, LaneMasks machine) {
        Rejoining pass = new Rejoining(function, machine);
        pass.reconvergence.joins().forEach(pass::rejoinAt);
    }

    private void rejoinAt(Block join) {
        List<Block> sites = savingSites(join);
        int waiting = dominators.dominates(sites.getFirst(), join)
                ? machine.move(builder.before(sites.getFirst().terminator()), machine.activeLanes())
                : gather(sites, join);
        machine.rejoin(builder.before(Objects.requireNonNull(join.firstOrdinary())), waiting);
    }

    /** The blocks at whose ends the active lanes are saved, of which none dominates another. */
    private List<Block> savingSites(Block join) {
        List<Block> candidates = new ArrayList<>();
        for (Block branch : reconvergence.branchesTo(join)) {
            Loop loop = reconvergence.loopLeftBy(branch, join);
            candidates.add(loop == null ? branch : Objects.requireNonNull(loop.preheader()));
        }
        candidates.sort(Comparator.comparingInt(dominators::indexOf));
        List<Block> sites = new ArrayList<>();
        for (Block candidate : candidates) {
            if (sites.isEmpty() || !dominators.dominates(sites.getLast(), candidate)) {
                sites.add(candidate);
            }
        }
        return sites;
    }

    /** Uniform branches decide which of the sites run, so each adds its lanes to a mask that starts empty. */
    private int gather(List<Block> sites, Block join) {
        Block start = reconvergence.startOf(join);
        int none = machine.move(builder.before(Reconvergence.endOf(start)), Operand.immediate(0));
        updater.begin(none);
        updater.define(start, none);
        List<Instruction> additions = new ArrayList<>();
        for (Block site : sites) {
            int sum = machine.combine(
                    builder.before(site.terminator()), LaneMasks.Logic.OR, use(none), machine.activeLanes());
            additions.add(builder.function().registers().definition(sum));
            updater.define(site, sum);
        }
        for (Instruction addition : additions) {
            updater.rewrite(addition, 1);
        }
        return updater.valueAtStart(join);
    }
}
