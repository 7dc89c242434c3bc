package dev.lathe.targets.aarch64;

import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.StackMapSite;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends each conditional branch that may not reach through a jump beside it. Assemblers for AArch64 do not lengthen
 * branches, so this is done before the code becomes either bytes or text.
 *
 * <p>It runs after layout, and goes by sizes that are never too small, so one round is enough.
 *
 * <pre>
 * tbz x0, #3, far      =&gt;      tbnz x0, #3, next
 * next:                        b far
 *                              next:
 * </pre>
 */
final class Aarch64FarBranches {
    /** A branch, and a jump for each of its two successors. */
    private static final int LONGEST_ENDING = 3 * Aarch64Code.BYTES;

    /** The most that the sequence of a pseudo-instruction takes. */
    private static final int LONGEST_SEQUENCE = 12 * Aarch64Code.BYTES;

    /** The most that takes that puts a constant or an address in a register. */
    private static final int LONGEST_CONSTANT = 4 * Aarch64Code.BYTES;

    /** More than any conditional branch spans. */
    private static final int UNKNOWN_SIZE = 1 << 20;

    private Aarch64FarBranches() {}

    static void run(PassContext context) {
        MachineFunction function = context.function();
        long[] starts = new long[function.blockIdLimit()];
        long[] ends = new long[starts.length];
        long size = 0;
        for (Block block : function.blocks()) {
            starts[block.id()] = size;
            size += sizeOf(block);
            ends[block.id()] = size;
        }
        List<Block> layout = new ArrayList<>();
        for (Block block : List.copyOf(function.blocks())) {
            layout.add(block);
            for (int index = 0; index < 2 && Aarch64Branch.isConditional(block.terminator()); index++) {
                int target = block.successor(index).id();
                long distance = starts[target] - ends[block.id()];
                long slack = (long) LONGEST_ENDING + block.successor(index).alignment();
                if (!Aarch64Branch.of(block.terminator(), false).reaches(Math.abs(distance) + slack)) {
                    layout.add(block.successorEdge(index).split());
                    context.statistics().count("aarch64.far-branches");
                }
            }
        }
        if (function.blockIdLimit() > starts.length) {
            function.setBlocks(layout);
        }
    }

    private static long sizeOf(Block block) {
        long size = block.alignment() - 1L;
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            size += sizeOf(cursor);
        }
        // A call that ends its block is followed by a jump.
        return size + (block.terminator().hasFlag(InstructionFlags.ENDS_BLOCK) ? Aarch64Code.BYTES : 0);
    }

    private static long sizeOf(Instruction instruction) {
        if (instruction.attachment() instanceof StackMapSite site) {
            return Math.max(site.bytes(), Aarch64Code.BYTES);
        } else if (instruction.attachment() instanceof AssemblyText assembly) {
            return sizeOf(assembly);
        } else if (instruction.opcode().id() < 0 || !Aarch64Sequences.isPseudo(instruction.opcode())) {
            return Aarch64Code.BYTES;
        } else if (instruction.isTerminator()) {
            return LONGEST_ENDING;
        }
        return instruction.hasSideEffects() ? LONGEST_SEQUENCE : LONGEST_CONSTANT;
    }

    /** Each operand may need code of its own. */
    private static long sizeOf(AssemblyText assembly) {
        return assembly.mostBytes(UNKNOWN_SIZE) + (long) assembly.arguments().size() * LONGEST_ENDING;
    }
}
