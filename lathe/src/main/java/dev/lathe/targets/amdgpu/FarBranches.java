package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.support.ByteList;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Leads each branch that cannot reach its target through blocks on the way that only jump. Those need no register, and
 * are the same in text as in an object. It needs the final instructions, and only looks closer at a huge function.
 *
 * <pre>
 * a: branch -> z               a: branch -> hop
 *    (200 KiB)         =>         (80 KiB)   hop: jump -> z   (120 KiB)
 * z:                           z:
 * </pre>
 */
final class FarBranches {
    /** In bytes. A branch has 16 bits for a signed number of words. */
    private static final int REACH = (Short.MAX_VALUE - 2) * Integer.BYTES;

    private static final int HOP = REACH / 2;
    private static final int LARGEST_BLOCK = REACH / 8;

    /** The address of a symbol. A terminator takes two branches at most. */
    private static final int LONGEST_INSTRUCTION = 20;

    private static final int TERMINATOR_BYTES = 2 * Integer.BYTES;

    private final MachineFunction function;
    private final Chip chip;
    private final Builder builder;
    private final Map<Block, Integer> sizes = new HashMap<>();

    private FarBranches(PassContext context) {
        function = context.function();
        chip = AmdgpuTarget.chipOf(context);
        builder = new Builder(function);
    }

    static void run(PassContext context) {
        if ((long) context.function().instructionIdLimit() * LONGEST_INSTRUCTION < REACH) {
            return;
        }
        FarBranches pass = new FarBranches(context);
        pass.measureAndCut();
        boolean changed = true;
        while (changed) {
            changed = pass.addHops();
        }
    }

    /** A hop can only lie between blocks, so none may be long. */
    private void measureAndCut() {
        List<Block> layout = new ArrayList<>();
        for (Block whole : List.copyOf(function.blocks())) {
            Block block = whole;
            int size = TERMINATOR_BYTES;
            for (Instruction cursor = block.first(); cursor != null && !cursor.isTerminator(); cursor = cursor.next()) {
                if (size > LARGEST_BLOCK) {
                    Block rest = block.splitBefore(builder.before(cursor).emit(AmdgpuOpcodes.FLAG_ARRIVES));
                    builder.atEnd(block).jump(rest);
                    layout.add(block);
                    sizes.put(block, size);
                    block = rest;
                    size = TERMINATOR_BYTES;
                }
                size += sizeOf(cursor);
            }
            layout.add(block);
            sizes.put(block, size);
        }
        function.setBlocks(layout);
    }

    private int sizeOf(Instruction instruction) {
        if (Recipe.family(instruction.opcode()) == 0) {
            return LONGEST_INSTRUCTION;
        }
        ByteList code = new ByteList();
        AmdgpuEncoder.encode(instruction, chip, code);
        return code.size();
    }

    /** Tells whether it added any, which makes other distances longer. */
    private boolean addHops() {
        List<Block> blocks = List.copyOf(function.blocks());
        TreeMap<Integer, Block> byStart = new TreeMap<>();
        Map<Block, Integer> starts = new HashMap<>();
        int end = 0;
        for (Block block : blocks) {
            byStart.put(end, block);
            starts.put(block, end);
            end += sizes.getOrDefault(block, TERMINATOR_BYTES);
        }
        // For each block, the hops that go before it, by their targets.
        Map<Block, Map<Block, Block>> hops = new HashMap<>();
        for (Block block : blocks) {
            int from = Objects.requireNonNull(starts.get(block)) + sizes.getOrDefault(block, TERMINATOR_BYTES);
            for (int index = 0; index < block.successorCount(); index++) {
                int distance = Objects.requireNonNull(starts.get(block.successor(index))) - from;
                if (Math.abs(distance) > REACH) {
                    Block place = byStart.floorEntry(from + Integer.signum(distance) * HOP)
                            .getValue();
                    Map<Block, Block> there = hops.computeIfAbsent(place, _ -> new LinkedHashMap<>());
                    block.successorEdge(index).redirect(there.computeIfAbsent(block.successor(index), this::hopTo));
                }
            }
        }
        List<Block> layout = new ArrayList<>();
        for (Block block : blocks) {
            layout.addAll(hops.getOrDefault(block, Map.of()).values());
            layout.add(block);
        }
        function.setBlocks(layout);
        return !hops.isEmpty();
    }

    private Block hopTo(Block target) {
        Block hop = function.newBlock();
        builder.atEnd(hop).jump(target);
        return hop;
    }
}
