package dev.lathe.optimize;

import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns a loop that tests at its top into one that tests at its bottom, behind a copy of the test. That saves a jump on
 * each trip, and makes the body sure to run once the loop is entered, which hoisting needs. It needs generic SSA.
 *
 * <pre>
 * while (c) body      =>      if (c) do body while (c)
 * </pre>
 */
public final class LoopRotation {
    private static final int LARGEST_HEADER = 16;

    private LoopRotation() {}

    private record Rotation(List<Edge> entries, Edge intoBody) {}

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        List<Rotation> rotations = new ArrayList<>();
        for (Loop loop : Loops.of(function).all()) {
            if (loop.isReducible()
                    && testsOnlyAtTop(loop)
                    && BlockCopier.sizeOf(loop.header(), LARGEST_HEADER) <= LARGEST_HEADER) {
                Edge intoBody =
                        loop.header().successorEdge(loop.contains(loop.header().successor(0)) ? 0 : 1);
                rotations.add(new Rotation(loop.edgesToHeader(false), intoBody));
            }
        }
        // Rotating one loop may add entries to the next, so each gets a block for them first.
        rotations.removeIf(rotation -> !ControlFlowEdits.canAllTakeMoves(rotation.entries));
        List<Edge> entries = new ArrayList<>();
        for (Rotation rotation : rotations) {
            entries.add(ControlFlowEdits.join(rotation.entries).successorEdge(0));
        }
        if (rotations.isEmpty()) {
            return;
        }
        BlockSpecializer specializer = new BlockSpecializer(function);
        for (int index = 0; index < rotations.size() && specializer.canCopy(entries.get(index)); index++) {
            Edge intoBody = rotations.get(index).intoBody;
            if (intoBody.to().predecessorCount() > 1) {
                intoBody.split();
            }
            specializer.copy(entries.get(index), null);
            context.statistics().count("optimize.loops-rotated");
        }
        ControlFlowSimplification.run(context);
        Cleanup.after(context, rotations.size() * LARGEST_HEADER);
    }

    private static boolean testsOnlyAtTop(Loop loop) {
        if (!exits(loop, loop.header())) {
            return false;
        }
        for (Edge backEdge : loop.edgesToHeader(true)) {
            if (exits(loop, backEdge.from())) {
                return false;
            }
        }
        return true;
    }

    private static boolean exits(Loop loop, Block block) {
        return block.terminator().operation() == Operation.BRANCH
                && loop.contains(block.successor(0)) != loop.contains(block.successor(1));
    }
}
