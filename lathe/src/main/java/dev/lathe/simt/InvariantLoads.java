package dev.lathe.simt;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.MemoryRange;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Marks the loads of memory that nothing changes while the kernel runs: constant memory, and what a kernel's {@code
 * noalias} parameter points to if the kernel only ever reads through it. Those may move freely, and use a cache that is
 * not coherent. It needs generic SSA.
 */
public final class InvariantLoads {
    private InvariantLoads() {}

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        AliasAnalysis aliases = new AliasAnalysis(function);
        Set<Integer> written = new HashSet<>();
        List<Instruction> loads = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                MemoryRange range = aliases.written(cursor);
                if (range != null) {
                    written.add(range.object());
                } else if (cursor.operation() == Operation.LOAD
                        && cursor.access().isPlain()) {
                    loads.add(cursor);
                }
            }
        }
        boolean isKernel = GpuTarget.isKernel(function);
        for (Instruction load : loads) {
            int space = load.access().addressSpace();
            MemoryRange range = aliases.rangeOf(load);
            boolean isOnlyRead = isKernel
                    && space == AddressSpace.GLOBAL
                    && aliases.isConfinedParameter(range)
                    && !written.contains(range.object());
            if (isOnlyRead || space == AddressSpace.CONSTANT) {
                load.setAttachment(load.access().asInvariant());
            }
        }
    }
}
