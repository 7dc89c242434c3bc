package dev.lathe.emit;

import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;

/** Orders the blocks. */
public final class BlockLayout {
    private BlockLayout() {}

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        List<Block> layout = new ArrayList<>(Loops.of(function).blocks());
        for (Block block : function.blocks()) {
            if (Loops.of(function).indexOf(block) < 0) {
                layout.add(block);
            }
        }
        function.setBlocks(layout);
    }

    static boolean prefersSmallCode(MachineFunction function) {
        return function.attributes().has("optsize") || function.attributes().has("minsize");
    }
}
