package dev.lathe.simt;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.Objects;

/**
 * Takes a function out of SSA without allocating, for a machine whose own compiler removes needless copies. It needs
 * selected instructions.
 *
 * <p>Each phi gets a register of its own that every predecessor writes, and that only the phi's block reads. So no copy
 * can overwrite what another phi or another successor still needs. Only where both edges of a branch lead to one block must one be split.
 *
 * <pre>
 * a: jump c                           a: %t = copy %x; jump c
 * c: %z = phi [%x, a], [%y, b]   =>   c: %z = copy %t
 * </pre>
 */
public final class PhiElimination {
    private PhiElimination() {}

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        RegisterTable registers = function.registers();
        Builder builder = new Builder(function);
        separateParallelEdges(function);
        for (Block block : function.blocks()) {
            Instruction start = Objects.requireNonNull(block.firstOrdinary());
            for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = block.first()) {
                int carrier = registers.createLike(phi.result());
                start = builder.before(start).copy(phi.result(), carrier);
                for (int index = 0; index < block.predecessorCount(); index++) {
                    builder.before(block.predecessor(index).terminator()).copy(carrier, phi.register(1 + index));
                }
                phi.erase();
            }
        }
        registers.leaveSsa();
    }

    private static void separateParallelEdges(MachineFunction function) {
        for (Block block : List.copyOf(function.blocks())) {
            if (block.successorCount() == 2
                    && block.successor(0) == block.successor(1)
                    && block.successor(0).hasPhis()) {
                block.successorEdge(1).split();
            }
        }
    }
}
