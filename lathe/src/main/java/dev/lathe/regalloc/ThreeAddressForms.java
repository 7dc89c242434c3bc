package dev.lathe.regalloc;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterFile;
import dev.lathe.target.AllocationSupport;

/**
 * Saves the move before or after a two-address instruction, where the target has a form with a separate result.
 *
 * <pre>
 * mov rcx, rax
 * add rcx, 4       =>     lea rcx, [rax + 4]
 * </pre>
 */
final class ThreeAddressForms {
    private final Allocation allocation;
    private final Timeline timeline;
    private final Occupancy occupancy;
    private final RegisterFile file;

    private ThreeAddressForms(Allocation allocation, Occupancy occupancy) {
        this.allocation = allocation;
        this.timeline = allocation.timeline();
        this.occupancy = occupancy;
        this.file = allocation.function().registers().file();
    }

    /** Unties operands by giving them different locations. */
    static void run(AllocationSupport support, Allocation allocation, Lifetimes lifetimes, Occupancy occupancy) {
        ThreeAddressForms forms = new ThreeAddressForms(allocation, occupancy);
        for (Instruction instruction : lifetimes.tiedInstructions()) {
            int position = forms.timeline.positionOf(instruction);
            if (!instruction.isTerminator()
                    && forms.hasMovesAround(position)
                    && forms.isInRegisters(instruction, position)
                    && support.canUntie(instruction)) {
                forms.absorbMoveBefore(instruction, position);
                forms.absorbMoveAfter(instruction, position);
            }
        }
    }

    private boolean hasMovesAround(int position) {
        return allocation.movesAt(position) != null
                || allocation.movesAt(position + Timeline.AFTER) != null
                || allocation.movesAt(position + Timeline.STEP) != null;
    }

    private boolean isInRegisters(Instruction instruction, int position) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index))
                    && !Location.isRegister(allocation.location(position, index))) {
                return false;
            }
        }
        return true;
    }

    private void absorbMoveBefore(Instruction instruction, int position) {
        int result = allocation.location(position, 0);
        Move copy = null;
        for (Move move = allocation.movesAt(position); move != null; move = move.next) {
            if (move.destination == result) {
                copy = Location.isRegister(move.source) ? move : null;
            } else if (copy != null && (touches(move, result) || overlaps(move.destination, copy.source))) {
                return;
            }
        }
        if (copy == null || !isInClassOfResult(instruction, copy.source)) {
            return;
        }
        allocation.remove(position, copy);
        for (int index = 1; index < instruction.operandCount(); index++) {
            if (allocation.location(position, index) == result) {
                allocation.setLocation(position, index, copy.source);
            }
        }
    }

    /** Takes the first move that reads the result, if nothing else needs the result where it is. */
    private void absorbMoveAfter(Instruction instruction, int position) {
        int result = allocation.location(position, 0);
        int boundary =
                position + (allocation.movesAt(position + Timeline.AFTER) != null ? Timeline.AFTER : Timeline.STEP);
        Move copy = null;
        boolean isOverwritten = false;
        for (Move move = allocation.movesAt(boundary); move != null && !isOverwritten; move = move.next) {
            if (overlaps(move.source, result)) {
                if (copy != null || move.source != result || !Location.isRegister(move.destination)) {
                    return;
                }
                copy = move;
            }
            isOverwritten = overlaps(move.destination, result);
        }
        if (copy == null
                || !isInClassOfResult(instruction, copy.destination)
                || (!isOverwritten && occupancy.isBusy(result, boundary, boundary + 1))) {
            return;
        }
        for (Move move = allocation.movesAt(boundary); move != null && move != copy; move = move.next) {
            if (touches(move, copy.destination)) {
                return;
            }
        }
        allocation.remove(boundary, copy);
        allocation.setLocation(position, 0, copy.destination);
    }

    /** The other end of a move may be a fixed register, which the instruction itself cannot name. */
    private boolean isInClassOfResult(Instruction instruction, int register) {
        return Preparation.classOf(allocation.function().registers(), instruction.result())
                .contains(register);
    }

    private boolean touches(Move move, int register) {
        return overlaps(move.source, register) || overlaps(move.destination, register);
    }

    private boolean overlaps(int location, int register) {
        return Location.overlap(file, location, register);
    }
}
