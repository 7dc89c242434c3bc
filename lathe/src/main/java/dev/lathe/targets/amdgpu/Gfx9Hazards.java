package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hazards of gfx942. Each needs so many instructions between its two ends, for which {@code s_nop} can stand. */
final class Gfx9Hazards extends InFlight<Gfx9Hazards.Event> {
    /** The longest gap, from the vector unit's scalar result to its use as an address. */
    private static final int BEFORE_ADDRESS = 5;

    /** To its use as the number of a lane, or by {@code v_div_fmas}. */
    private static final int BEFORE_CONTROL = 4;

    private static final int BEFORE_SOURCE = 2;
    private static final int AFTER_WIDE_STORE = 2;

    enum Cause {
        SCALAR_RESULT,
        VECTOR_RESULT,
        TRANSCENDENTAL_RESULT,
        /** The data of a store of more than 64 bits, which are read late. */
        STORED,
        /**
         * After a fault a whole run of adjacent scalar or vector accesses is repeated, so none of them may write what
         * another, or itself, reads.
         */
        READ_IN_RUN,
        WRITTEN_IN_RUN
    }

    /** @param isScalarRun of the last two causes, whether the run is one of scalar loads */
    record Event(Cause cause, int register, boolean isScalarRun) {}

    private final boolean repeatsAccesses;

    Gfx9Hazards(Chip chip) {
        repeatsAccesses = chip.xnack() != Chip.Setting.OFF;
    }

    @Override
    protected void step(Instruction instruction, @Nullable Builder builder) {
        if (TABLE.has(instruction.opcode(), NO_CODE)) {
            return;
        }
        int missing = breaksRun(instruction) ? 1 : 0;
        for (Map.Entry<Event, Integer> entry : ages.entrySet()) {
            missing = Math.max(missing, gapFor(entry.getKey(), instruction) - entry.getValue());
        }
        if (missing > 0 && builder != null) {
            builder.emit(S_NOP, Operand.immediate(missing - 1));
        }
        int passed = missing + 1;
        boolean continuesRun = missing == 0 && isAccess(instruction);
        ages.replaceAll((event, age) -> isOfRun(event) ? 0 : age + passed);
        ages.entrySet()
                .removeIf(entry -> isOfRun(entry.getKey())
                        ? !continuesRun || entry.getKey().isScalarRun != isScalarLoad(instruction)
                        : entry.getValue()
                                >= (entry.getKey().cause == Cause.SCALAR_RESULT ? BEFORE_ADDRESS : AFTER_WIDE_STORE));
        note(instruction);
    }

    private static boolean isOfRun(Event event) {
        return event.cause == Cause.READ_IN_RUN || event.cause == Cause.WRITTEN_IN_RUN;
    }

    private static boolean isScalarLoad(Instruction instruction) {
        return Recipe.family(instruction.opcode()) == AmdgpuFormats.SMEM;
    }

    private static boolean isAccess(Instruction instruction) {
        return isScalarLoad(instruction) || Recipe.isVectorMemory(instruction.opcode());
    }

    private static int gapFor(Event event, Instruction instruction) {
        Opcode opcode = instruction.opcode();
        boolean computes = Recipe.isVectorAlu(opcode);
        boolean reads = Banks.touches(instruction, event.register, false);
        return switch (event.cause) {
            case SCALAR_RESULT -> {
                // A callee first waits for memory, and a caller's vector access has scalar operands that it set itself.
                if (HazardGaps.leavesFunction(instruction)) {
                    yield BEFORE_ADDRESS - 1;
                }
                boolean controls = opcode == V_READLANE_B32
                        || opcode == V_WRITELANE_B32
                        || opcode == V_DIV_FMAS_F32
                        || opcode == V_DIV_FMAS_F64;
                yield !reads
                        ? 0
                        : Recipe.isVectorMemory(opcode)
                                ? BEFORE_ADDRESS
                                : controls ? BEFORE_CONTROL : computes ? BEFORE_SOURCE : 0;
            }
            case VECTOR_RESULT -> reads && TABLE.has(opcode, READS_LANE) ? 1 : 0;
            case TRANSCENDENTAL_RESULT -> reads && computes && !TABLE.has(opcode, TRANSCENDENTAL) ? 1 : 0;
            case STORED -> {
                boolean overwrites = computes && Banks.touches(instruction, event.register, true);
                yield overwrites ? AFTER_WIDE_STORE : HazardGaps.leavesFunction(instruction) ? AFTER_WIDE_STORE - 1 : 0;
            }
            case READ_IN_RUN, WRITTEN_IN_RUN -> 0;
        };
    }

    /** Whether an access must not join the run before it. A store may overwrite what a load of the run would read again. */
    private boolean breaksRun(Instruction access) {
        if (!isAccess(access)) {
            return false;
        }
        List<Event> run = new ArrayList<>(ages.keySet());
        run.removeIf(event -> !isOfRun(event) || event.isScalarRun != isScalarLoad(access));
        if (run.isEmpty()) {
            return false;
        } else if (access.has(Property.WRITES_MEMORY)
                && run.stream().anyMatch(event -> event.cause == Cause.WRITTEN_IN_RUN)) {
            return true;
        }
        run.addAll(eventsOfRun(access));
        for (Event written : run) {
            if (written.cause == Cause.WRITTEN_IN_RUN
                    && run.stream()
                            .anyMatch(read -> read.cause == Cause.READ_IN_RUN
                                    && Banks.overlap(read.register, written.register))) {
                return true;
            }
        }
        return false;
    }

    private static List<Event> eventsOfRun(Instruction access) {
        List<Event> events = new ArrayList<>();
        for (Cause cause : List.of(Cause.READ_IN_RUN, Cause.WRITTEN_IN_RUN)) {
            for (int register : HazardGaps.registersOf(access, cause == Cause.WRITTEN_IN_RUN)) {
                events.add(new Event(cause, register, isScalarLoad(access)));
            }
        }
        return events;
    }

    private void note(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (Recipe.isVectorAlu(opcode)) {
            for (int register : HazardGaps.registersOf(instruction, true)) {
                ages.put(
                        new Event(
                                Banks.isVector(register) ? Cause.VECTOR_RESULT : Cause.SCALAR_RESULT, register, false),
                        0);
                if (TABLE.has(opcode, TRANSCENDENTAL)) {
                    ages.put(new Event(Cause.TRANSCENDENTAL_RESULT, register, false), 0);
                }
            }
        } else if (isAccess(instruction)) {
            int data = Recipe.source(opcode, 1);
            if (data >= 0 && Banks.wordCount(instruction.register(data)) > 2) {
                ages.put(new Event(Cause.STORED, instruction.register(data), false), 0);
            }
            if (repeatsAccesses) {
                eventsOfRun(instruction).forEach(event -> ages.put(event, 0));
            }
        }
    }
}
