package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterFile;
import dev.lathe.support.IntList;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reloads of what some register still holds, and makes them copies or drops them; likewise the stores and copies
 * back to where a value came from. It looks within a block, and on into the next if that has no other way in.
 *
 * <pre>
 * mov [slot], rdi
 * mov rsi, [slot]     =>     mov rsi, rdi
 * </pre>
 */
final class ReloadForwarding {
    private static final int MOST_PAIRS = 32;

    private final Allocation allocation;
    private final Timeline timeline;
    private final RegisterFile file;
    /** Registers, and at the same indices the twins that hold the same: slots, or registers that were copied from them. */
    private final IntList registers = new IntList();

    private final IntList twins = new IntList();

    private ReloadForwarding(Allocation allocation) {
        this.allocation = allocation;
        this.timeline = allocation.timeline();
        this.file = allocation.function().registers().file();
    }

    /** Registers are read after their intervals have ended, so this must be the last change. */
    static void run(Allocation allocation) {
        ReloadForwarding forwarding = new ReloadForwarding(allocation);
        for (int block = 0; block < forwarding.timeline.blockCount(); block++) {
            forwarding.visit(block);
        }
    }

    private void visit(int index) {
        Block block = timeline.block(index);
        boolean continues = block.predecessorCount() == 1
                && timeline.indexOf(block.predecessor(0)) == index - 1
                && block.predecessorEdge(0).canTakeMoves()
                && !block.hasPhis();
        if (continues) {
            Edge edge = block.predecessorEdge(0);
            allocation.setMovesOn(edge, forward(allocation.movesOn(edge)));
        } else {
            registers.clear();
            twins.clear();
        }
        for (int position = timeline.start(index); position < timeline.end(index); position += Timeline.STEP) {
            forwardAt(position);
            Instruction instruction = timeline.instructionAt(position);
            if (instruction != null && !registers.isEmpty()) {
                forgetWhatIsWritten(instruction, position);
            }
            forwardAt(position + Timeline.AFTER);
        }
    }

    private void forwardAt(int boundary) {
        Move moves = allocation.movesAt(boundary);
        if (moves != null) {
            allocation.setMovesAt(boundary, forward(moves));
        }
    }

    /** Gives the moves that remain. */
    private @Nullable Move forward(@Nullable Move moves) {
        Move first = moves;
        Move previous = null;
        for (Move move = moves; move != null; move = move.next) {
            if (isNeeded(move)) {
                previous = move;
            } else if (previous == null) {
                first = move.next;
            } else {
                previous.next = move.next;
            }
        }
        return first;
    }

    private boolean isNeeded(Move move) {
        int source = move.source;
        int destination = move.destination;
        for (int index = 0; index < twins.size(); index++) {
            int holder = registers.get(index);
            int twin = twins.get(index);
            if ((twin == source && holder == destination)
                    || (Location.isSlot(twin) && twin == destination && holder == source)) {
                return false;
            }
            if (Location.isSlot(twin)
                    && twin == source
                    && move.registerClass.contains(holder)
                    && !overlap(holder, destination)) {
                move.source = holder;
            }
        }
        forget(destination);
        if (source != Location.NOWHERE && registers.size() < MOST_PAIRS && !overlap(source, destination)) {
            registers.add(Location.isSlot(source) ? destination : source);
            twins.add(Location.isSlot(source) ? source : destination);
        }
        return true;
    }

    private void forgetWhatIsWritten(Instruction instruction, int position) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isDefinition(operand)) {
                forget(Operand.isPhysical(operand) ? Operand.register(operand) : allocation.location(position, index));
            }
        }
        if (instruction.has(Property.CALLS) || !instruction.clobbers().isEmpty()) {
            registers.clear();
            twins.clear();
        }
    }

    private boolean overlap(int first, int second) {
        return Location.overlap(file, first, second);
    }

    private void forget(int location) {
        for (int index = registers.size() - 1; index >= 0; index--) {
            if (overlap(twins.get(index), location) || overlap(registers.get(index), location)) {
                registers.set(index, registers.last());
                twins.set(index, twins.last());
                registers.removeLast();
                twins.removeLast();
            }
        }
    }
}
