package dev.lathe.emit;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts literals among a function's instructions, for a machine whose loads reach only a short way from themselves.
 *
 * <p>It needs the final order of the blocks. Each literal follows its load, as late as it may: where control cannot
 * run on, or else behind a jump of the island's own. Only upper bounds of sizes are needed, so one walk settles all.
 *
 * <pre>
 * d0 = load 1.1          d0 = load from L1
 * return            =&gt;   return
 *                        L1: 1.1
 * </pre>
 */
public abstract class LiteralIslands {
    /** The size of an instruction that no load may have to reach across. */
    protected static final int UNKNOWN_SIZE = 1 << 20;

    /** A load, and the last position at which its literal may end. */
    private record Load(Instruction instruction, long limit) {}

    protected final MachineFunction function;
    private final Builder builder;
    private final List<Block> layout = new ArrayList<>();
    private final List<Load> waiting = new ArrayList<>();
    private long position;
    private long earliestLimit = Long.MAX_VALUE;
    private int waitingBytes;

    /** The last index of the new layout before which control does not run on, and how many loads wait before it. */
    private int gap;

    private int waitingAtGap;

    protected LiteralIslands(MachineFunction function) {
        this.function = function;
        builder = new Builder(function);
    }

    /** The most bytes that an instruction takes. Those of a terminator include all its jumps. */
    protected abstract int mostBytes(Instruction instruction);

    /** The bytes of the literal that an instruction loads; 0 for most. */
    protected abstract int literalBytes(Instruction instruction);

    /** How far after the start of a load its literal may end, less the size of a jump over the island. */
    protected abstract int reach(Instruction load);

    /** Whether an instruction must stay right after the one before it. */
    protected abstract boolean isAttached(Instruction instruction);

    /** Makes the one instruction that holds the literals of some loads, and tells the loads where they are. */
    protected abstract Instruction writeIsland(Builder at, List<Instruction> loads, boolean isJumpedOver);

    public final void place() {
        List<Block> blocks = List.copyOf(function.blocks());
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            layout.add(block);
            int next = index + 1;
            int padding = next < blocks.size() ? blocks.get(next).alignment() - 1 : 0;
            for (Instruction cursor = block.first(); cursor != null; ) {
                cursor = visitGroup(cursor, padding);
            }
            if (next == blocks.size() || !mayRunInto(block, blocks.get(next))) {
                gap = layout.size();
                waitingAtGap = waiting.size();
            }
        }
        fillGap();
        if (layout.size() > blocks.size()) {
            function.setBlocks(layout);
        }
    }

    private static boolean mayRunInto(Block block, Block next) {
        for (int index = 0; index < Math.min(block.successorCount(), 2); index++) {
            if (block.successor(index) == next) {
                return true;
            }
        }
        return false;
    }

    /** Passes an instruction and those attached to it, and gives the next. */
    private @Nullable Instruction visitGroup(Instruction first, int paddingAfterBlock) {
        long end = position;
        long limit = Long.MAX_VALUE;
        int bytes = 0;
        Instruction after = first;
        do {
            end += mostBytes(after) + (after.isTerminator() ? paddingAfterBlock : 0);
            bytes += literalBytes(after);
            limit = literalBytes(after) > 0 ? Math.min(limit, position + reach(after)) : limit;
            after = after.next();
        } while (after != null && isAttached(after));

        if (end + waitingBytes + bytes > Math.min(earliestLimit, limit)) {
            fillGap();
        }
        if (end + waitingBytes + bytes > Math.min(earliestLimit, limit)) {
            release(waiting.size(), builder.before(first), true);
        }
        for (Instruction cursor = first; bytes > 0 && cursor != null && cursor != after; cursor = cursor.next()) {
            if (literalBytes(cursor) > 0) {
                await(new Load(cursor, limit));
            }
        }
        position = end;
        return after;
    }

    private void await(Load load) {
        waiting.add(load);
        waitingBytes += literalBytes(load.instruction());
        earliestLimit = Math.min(earliestLimit, load.limit());
    }

    /** The loads that stay come after the gap, so it does not lengthen their way. */
    private void fillGap() {
        if (waitingAtGap > 0) {
            Block island = function.newBlock();
            layout.add(gap, island);
            release(waitingAtGap, builder.atEnd(island), false);
            builder.emit(Operation.UNREACHABLE);
        }
    }

    private void release(int count, Builder at, boolean isJumpedOver) {
        List<Instruction> loads = new ArrayList<>(count);
        for (Load load : waiting.subList(0, count)) {
            loads.add(load.instruction());
        }
        // The flag keeps it out of the shadow of a stack map, which may be overwritten.
        writeIsland(at, loads, isJumpedOver).setFlags(InstructionFlags.PINNED);
        List<Load> staying = List.copyOf(waiting.subList(count, waiting.size()));
        waiting.clear();
        waitingAtGap = 0;
        waitingBytes = 0;
        earliestLimit = Long.MAX_VALUE;
        for (Load load : staying) {
            await(load);
        }
    }
}
