package dev.lathe.translate;

import dev.lathe.ir.Body;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import java.util.Arrays;

/** The reachable blocks of a body in reverse postorder. Where there is a choice, a first successor comes first. */
final class BodyOrder {
    private static final int UNREACHED = -1;

    private final IrBlock[] blocks;
    private final int[] positions;
    /** By block id: the position of the last block that leads back to it, or 0 if none does. */
    private final int[] loopEnds;

    BodyOrder(Body body) {
        int count = body.blocks().size();
        positions = new int[count];
        loopEnds = new int[count];
        blocks = search(body);
        Arrays.fill(positions, UNREACHED);
        for (int position = 0; position < blocks.length; position++) {
            positions[blocks[position].id()] = position;
            IrInstruction terminator = blocks[position].terminator();
            for (int index = 0; index < terminator.blockCount(); index++) {
                if (positions[terminator.block(index).id()] != UNREACHED) {
                    loopEnds[terminator.block(index).id()] = position;
                }
            }
        }
    }

    private static IrBlock[] search(Body body) {
        int count = body.blocks().size();
        IrBlock[] finished = new IrBlock[count];
        IrBlock[] stack = new IrBlock[count];
        // One more than the number of successors that have been tried; zero before the first visit.
        int[] progress = new int[count];
        int free = count;
        int depth = 0;
        stack[depth++] = body.blocks().getFirst();
        progress[0] = 1;
        while (depth > 0) {
            IrBlock block = stack[depth - 1];
            IrInstruction terminator = block.terminator();
            int next = terminator.blockCount() - progress[block.id()]++;
            if (next < 0) {
                finished[--free] = stack[--depth];
            } else if (progress[terminator.block(next).id()] == 0) {
                progress[terminator.block(next).id()] = 1;
                stack[depth++] = terminator.block(next);
            }
        }
        return free == 0 ? finished : Arrays.copyOfRange(finished, free, count);
    }

    int size() {
        return blocks.length;
    }

    IrBlock block(int position) {
        return blocks[position];
    }

    int positionOf(IrBlock block) {
        return positions[block.id()];
    }

    /** The position of the last block that leads back to a header. */
    int endOfLoop(IrBlock header) {
        return loopEnds[header.id()];
    }

    /** Whether some predecessor of the block does not come before it. */
    boolean isLoopHeader(IrBlock block) {
        return loopEnds[block.id()] != 0;
    }
}
