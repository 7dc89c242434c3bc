package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hazards of gfx1100, which {@code s_waitcnt_depctr} resolves. An age counts vector instructions.
 *
 * <ul>
 *   <li>A vector instruction must not read a fresh result of a transcendental one.
 *   <li>In waves of 64, it must not read two fresh results between which {@code exec} was changed.
 *   <li>In waves of 64, the scalar unit's write to a register that the vector unit has read as a mask must be awaited.
 * </ul>
 */
final class Gfx11Hazards extends InFlight<Gfx11Hazards.Event> {
    /** All counts at their largest, but for that of vector results or that of scalar ones. */
    private static final int AWAIT_VECTOR_RESULTS = 0x0fff;

    private static final int AWAIT_SCALAR_RESULTS = 0xfffe;

    /** The last ages at which results are fresh. */
    private static final int TRANSCENDENTAL_AGE = 5;

    private static final int LATER_AGE = 4;
    private static final int EARLIER_AGE = 7;

    enum Cause {
        TRANSCENDENTAL_RESULT,
        RESULT,
        RESULT_UNDER_OTHER_LANES,
        READ_AS_MASK
    }

    record Event(Cause cause, int register) {}

    private final Chip chip;

    Gfx11Hazards(Chip chip) {
        this.chip = chip;
    }

    @Override
    protected void step(Instruction instruction, @Nullable Builder builder) {
        boolean computes = Recipe.isVectorAlu(instruction.opcode());
        boolean leaves = HazardGaps.leavesFunction(instruction);
        if (leaves
                ? ages.keySet().stream().anyMatch(event -> event.cause != Cause.READ_AS_MASK)
                : computes && readsTooEarly(instruction)) {
            if (builder != null) {
                builder.emit(S_WAITCNT_DEPCTR, Operand.immediate(AWAIT_VECTOR_RESULTS));
            }
            ages.keySet().removeIf(event -> event.cause != Cause.READ_AS_MASK);
        }
        if (computes) {
            ages.replaceAll((event, age) -> event.cause == Cause.READ_AS_MASK ? 0 : age + 1);
            ages.entrySet()
                    .removeIf(entry -> entry.getValue()
                            > (entry.getKey().cause == Cause.TRANSCENDENTAL_RESULT ? TRANSCENDENTAL_AGE : EARLIER_AGE));
            noteResults(instruction);
        } else if (!instruction.isTerminator() && Recipe.family(instruction.opcode()) != AmdgpuFormats.SMEM) {
            noteScalarWrites(instruction, builder);
        }
    }

    /** The later of two results may have seen a change of {@code exec} too. */
    private boolean readsTooEarly(Instruction instruction) {
        int resultCount = 0;
        int youngest = Integer.MAX_VALUE;
        boolean crossesChange = false;
        for (Map.Entry<Event, Integer> entry : ages.entrySet()) {
            Cause cause = entry.getKey().cause;
            if (cause != Cause.READ_AS_MASK && Banks.touches(instruction, entry.getKey().register, false)) {
                if (cause == Cause.TRANSCENDENTAL_RESULT) {
                    return true;
                }
                resultCount++;
                youngest = Math.min(youngest, entry.getValue());
                crossesChange |= cause == Cause.RESULT_UNDER_OTHER_LANES;
            }
        }
        return crossesChange && resultCount > 1 && youngest <= LATER_AGE;
    }

    private void noteResults(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (TABLE.has(opcode, TRANSCENDENTAL)) {
            ages.put(new Event(Cause.TRANSCENDENTAL_RESULT, instruction.register(0)), 0);
        }
        if (chip.isWave32()) {
            return;
        }
        if (Banks.namesVector(instruction.operand(0))) {
            ages.put(new Event(Cause.RESULT, instruction.register(0)), 0);
        }
        for (int index = 0; index < opcode.operands().size(); index++) {
            if (Recipe.codec(opcode, index) == AmdgpuFormats.MASK
                    && !Operand.isDefinition(instruction.operand(index))) {
                ages.put(new Event(Cause.READ_AS_MASK, instruction.register(index)), 0);
            }
        }
    }

    private void noteScalarWrites(Instruction instruction, @Nullable Builder builder) {
        if (Banks.touches(instruction, AmdgpuRegisters.EXEC, true)) {
            for (Event event : List.copyOf(ages.keySet())) {
                if (event.cause == Cause.RESULT) {
                    ages.merge(
                            new Event(Cause.RESULT_UNDER_OTHER_LANES, event.register), ages.remove(event), Math::min);
                }
            }
        }
        if (ages.keySet()
                        .removeIf(event ->
                                event.cause == Cause.READ_AS_MASK && Banks.touches(instruction, event.register, true))
                && builder != null) {
            builder.after(instruction).emit(S_WAITCNT_DEPCTR, Operand.immediate(AWAIT_SCALAR_RESULTS));
        }
    }
}
