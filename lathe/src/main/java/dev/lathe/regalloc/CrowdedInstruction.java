package dev.lathe.regalloc;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * The last resort, for an instruction whose operands stand in each other's way: searches for registers for all of them
 * together, and evicts whatever else is there. If there are none, the instruction asks for the impossible.
 */
final class CrowdedInstruction {
    private static final int MOST_STEPS = 100_000;

    private final RegisterFile file;
    private final Occupancy occupancy;
    private final Preferences preferences;
    private final List<Interval> operands;
    private final int[] chosen;
    private int stepsLeft = MOST_STEPS;

    private CrowdedInstruction(
            RegisterFile file, Occupancy occupancy, Preferences preferences, List<Interval> operands) {
        this.file = file;
        this.occupancy = occupancy;
        this.preferences = preferences;
        this.operands = operands;
        this.chosen = new int[operands.size()];
    }

    /** Assigns a minimal interval, and gives those that lost their registers for it. */
    static List<Interval> solve(Interval minimal, Timeline timeline, Occupancy occupancy, Preferences preferences) {
        int position = Timeline.before(minimal.from());
        Instruction instruction = Objects.requireNonNull(timeline.instructionAt(position));
        List<Interval> operands = new ArrayList<>(List.of(minimal));
        for (Interval occupant : occupancy.occupantsAt(position)) {
            if (occupant.scope == Interval.Scope.MINIMAL) {
                occupancy.release(occupant);
                operands.add(occupant);
            }
        }
        operands.sort(Comparator.comparingInt(operand -> operand.variable.registerClass.size()));
        CrowdedInstruction search =
                new CrowdedInstruction(instruction.function().registers().file(), occupancy, preferences, operands);
        if (!search.chooseFrom(0)) {
            String what = instruction.operation() == Operation.INLINE_ASSEMBLY ? "inline assembly" : "an instruction";
            throw instruction.unsupported(what + " needs more registers than there are");
        }
        return search.assignChosen();
    }

    private boolean chooseFrom(int index) {
        if (index == chosen.length) {
            return true;
        }
        Interval operand = operands.get(index);
        for (int register : preferences.order(operand.variable.registerClass)) {
            if (fits(index, register)) {
                chosen[index] = register;
                if (--stepsLeft > 0 && chooseFrom(index + 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean fits(int index, int register) {
        Interval operand = operands.get(index);
        for (int earlier = 0; earlier < index; earlier++) {
            Interval other = operands.get(earlier);
            if (other.from() < operand.to() && operand.from() < other.to() && file.overlap(register, chosen[earlier])) {
                return false;
            }
        }
        return !occupancy.hasFixedConflict(operand, register);
    }

    private List<Interval> assignChosen() {
        List<Interval> evicted = new ArrayList<>();
        List<Interval> occupants = new ArrayList<>();
        for (int index = 0; index < chosen.length; index++) {
            Interval operand = operands.get(index);
            occupancy.findOccupants(operand, chosen[index], Float.POSITIVE_INFINITY, Integer.MAX_VALUE, occupants);
            occupants.forEach(occupancy::release);
            evicted.addAll(occupants);
            occupancy.assign(operand, chosen[index]);
        }
        return evicted;
    }
}
