package dev.lathe.simt;

import dev.lathe.analysis.Loop;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Keeps each lane's bit of a mask that a loop makes, from that lane's last iteration.
 *
 * <p>It needs a selected, structured function. The iterations that other lanes still run overwrite the whole mask, so
 * a use after the loop gets a phi at the exit, which {@link MaskPhis} then turns into a merge on every iteration.
 *
 * <pre>
 * loop: %m = compare ...                   loop: %m = compare ...
 *       lane branch -> loop, done    =>          lane branch -> loop, done
 * done: use %m                             done: %kept = phi [%m, loop]
 *                                                use %kept
 * </pre>
 */
public final class LoopMasks {
    private record Departure(Loop loop, Edge exit) {}

    private LoopMasks() {}

    public static void run(MachineFunction function, LaneMasks machine) {
        Reconvergence reconvergence = new Reconvergence(function, machine);
        List<Departure> departures = new ArrayList<>();
        for (Block join : reconvergence.joins()) {
            for (Block branch : reconvergence.branchesTo(join)) {
                Loop loop = reconvergence.loopLeftBy(branch, join);
                if (loop != null) {
                    departures.add(new Departure(loop, branch.successorEdge(1)));
                }
            }
        }
        // The phi behind an inner loop is itself a mask of the outer one.
        departures.sort(Comparator.comparingInt(departure -> -departure.loop.depth()));
        for (Departure departure : departures) {
            for (Block block : departure.loop.blocks()) {
                keepMasksOf(block, departure);
            }
        }
    }

    private static void keepMasksOf(Block block, Departure departure) {
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            for (int index = 0; index < cursor.operandCount(); index++) {
                if (Operand.isVirtualDefinition(cursor.operand(index)) && cursor.type(index) == MachineType.I1) {
                    keep(cursor.register(index), departure);
                }
            }
        }
    }

    /** The loop dominates whatever uses the mask, so its only exit is then the only edge to the join. */
    private static void keep(int mask, Departure departure) {
        Block join = departure.exit.to();
        RegisterTable registers = join.function().registers();
        int kept = Operand.NO_REGISTER;
        for (int use = registers.useCount(mask) - 1; use >= 0; use--) {
            Instruction user = registers.user(mask, use);
            int index = registers.useOperandIndex(mask, use);
            if (!departure.loop.contains(user.useBlock(index))) {
                kept = kept == Operand.NO_REGISTER ? registers.createLike(mask) : kept;
                user.setRegister(index, kept);
            }
        }
        if (kept != Operand.NO_REGISTER) {
            new Builder(join.function())
                    .before(Objects.requireNonNull(join.first()))
                    .emit(Operation.PHI, Operand.define(kept), Operand.use(mask));
        }
    }
}
