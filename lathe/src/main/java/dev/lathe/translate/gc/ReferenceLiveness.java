package dev.lathe.translate.gc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Finds the statepoints that a reference is live across, by walking back from its uses to its definition. The work for a
 * reference is in proportion to the blocks in which it is live.
 *
 * <p>Instructions have even positions in the order of the layout. A use ends at its instruction's position, but one that
 * a statepoint records ends just after it.
 */
final class ReferenceLiveness {
    private static final int STEP = 2;

    private final RegisterTable registers;
    private final List<MapDraft> statepoints;
    private final int[] positions;
    private final int[] statepointPositions;

    /** By block id: where the reference at hand stops being live in the block, or 0 if it is not live there. */
    private final int[] ends;

    private final List<Block> touched = new ArrayList<>();

    /** The statepoints must be in the order of the layout, and no instruction may be added while this is in use. */
    ReferenceLiveness(MachineFunction function, List<MapDraft> statepoints) {
        this.statepoints = statepoints;
        registers = function.registers();
        positions = new int[function.instructionIdLimit()];
        ends = new int[function.blockIdLimit()];
        int position = 0;
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                position += STEP;
                positions[cursor.id()] = position;
            }
        }
        statepointPositions = new int[statepoints.size()];
        Arrays.setAll(
                statepointPositions, index -> positionOf(statepoints.get(index).instruction()));
    }

    private int positionOf(Instruction instruction) {
        return positions[instruction.id()];
    }

    /** Here {@code recorders} are the statepoints that need the reference as the base of another. */
    ReferenceLife lifeOf(int value, IntList recorders) {
        for (int use = 0; use < registers.useCount(value); use++) {
            Instruction user = registers.user(value, use);
            int operand = registers.useOperandIndex(value, use);
            int statepoint = Arrays.binarySearch(statepointPositions, positionOf(user));
            if (user.isPhi()) {
                reachEndOf(user.useBlock(operand));
            } else {
                boolean isRecorded =
                        statepoint >= 0 && statepoints.get(statepoint).records(operand);
                reach(user.block(), positionOf(user) + (isRecorded ? 1 : 0));
            }
        }
        for (int index = 0; index < recorders.size(); index++) {
            Instruction recorder = statepoints.get(recorders.get(index)).instruction();
            reach(recorder.block(), positionOf(recorder) + 1);
        }
        Instruction definition = registers.definition(value);
        for (int next = 0; next < touched.size(); next++) {
            Block block = touched.get(next);
            for (int index = 0; !definition.isIn(block) && index < block.predecessorCount(); index++) {
                reachEndOf(block.predecessor(index));
            }
        }
        return collect(value, definition);
    }

    private void reachEndOf(Block block) {
        reach(block, positionOf(block.terminator()) + 1);
    }

    private void reach(Block block, int end) {
        if (ends[block.id()] == 0) {
            touched.add(block);
        }
        ends[block.id()] = Math.max(ends[block.id()], end);
    }

    private ReferenceLife collect(int value, Instruction definition) {
        IntList crossed = new IntList();
        List<Block> arrivals = new ArrayList<>();
        int first = positionOf(definition);
        int last = first;
        for (Block block : touched) {
            int start = definition.isIn(block)
                    ? positionOf(definition) + 1
                    : positionOf(Objects.requireNonNull(block.first())) - 1;
            int end = ends[block.id()];
            // The start is odd, so it is not found.
            int index = -Arrays.binarySearch(statepointPositions, start) - 1;
            for (; index < statepointPositions.length && statepointPositions[index] < end; index++) {
                crossed.add(index);
            }
            if (!definition.isIn(block) && followsCall(block, definition)) {
                arrivals.add(block);
            }
            first = Math.min(first, start);
            last = Math.max(last, end);
            ends[block.id()] = 0;
        }
        touched.clear();
        crossed.sort();
        return new ReferenceLife(value, crossed, arrivals, first, last);
    }

    /** Translation gives each invoke a block of its own to return to. An invoke's own result is fresh there. */
    private static boolean followsCall(Block block, Instruction definition) {
        if (block.predecessorCount() != 1) {
            return block.isLandingPad();
        }
        Instruction terminator = block.predecessor(0).terminator();
        return terminator.operation() == Operation.STACK_MAP && terminator != definition;
    }
}
