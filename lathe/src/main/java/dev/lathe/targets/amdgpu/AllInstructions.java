package dev.lathe.targets.amdgpu;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import java.util.ArrayList;
import java.util.List;

/** Lists a function's instructions, for a pass that changes them as it goes. */
final class AllInstructions {
    private AllInstructions() {}

    /** Those of the reachable blocks, in reverse postorder. The caller may change the list. */
    static List<Instruction> of(MachineFunction function) {
        List<Instruction> all = new ArrayList<>();
        for (Block block : BlockOrder.of(function).blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                all.add(cursor);
            }
        }
        return all;
    }
}
