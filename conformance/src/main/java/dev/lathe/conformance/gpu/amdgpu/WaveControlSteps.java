package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Branches, waits, barriers and the end of a program. */
final class WaveControlSteps {
    private static final int DEALLOCATE_REGISTERS = 3;

    private WaveControlSteps() {}

    static Consumer<Wavefront> decode(OperandDecoder operands) {
        DecodedInstruction instruction = operands.instruction;
        instruction.immediate = operands.field(0, 16);
        return switch (instruction.name.stem()) {
            case "branch" -> branch(operands, _ -> true);
            case "cbranch_scc0" -> branch(operands, wave -> !wave.scc);
            case "cbranch_scc1" -> branch(operands, wave -> wave.scc);
            case "cbranch_vccz" -> branch(operands, wave -> wave.mask(WaveRegisters.VCC) == 0);
            case "cbranch_vccnz" -> branch(operands, wave -> wave.mask(WaveRegisters.VCC) != 0);
            case "cbranch_execz" -> branch(operands, wave -> wave.mask(WaveRegisters.EXEC) == 0);
            case "cbranch_execnz" -> branch(operands, wave -> wave.mask(WaveRegisters.EXEC) != 0);
            case "waitcnt" -> waitForCounts(operands);
            case "barrier" -> WaveControlSteps::barrier;
            case "endpgm" -> wave -> wave.state = Wavefront.State.ENDED;
            case "trap" ->
                _ -> {
                    throw new DeviceFault("trap");
                };
            // These change only the timing, which the hazard checkers follow.
            case "nop", "sleep", "setprio", "waitcnt_depctr" -> _ -> {};
            case "clause", "delay_alu", "set_inst_prefetch_distance" -> {
                instruction.isHint = true;
                yield _ -> {};
            }
            default -> {
                if (!instruction.is("sendmsg") || instruction.immediate != DEALLOCATE_REGISTERS) {
                    throw instruction.unknown();
                }
                yield _ -> {};
            }
        };
    }

    private static Consumer<Wavefront> branch(OperandDecoder operands, Predicate<Wavefront> isTaken) {
        long distance = 4L * operands.signedField(0, 16);
        return wave -> wave.next += isTaken.test(wave) ? distance : 0;
    }

    private static Consumer<Wavefront> waitForCounts(OperandDecoder operands) {
        IsaFamily family = operands.family;
        int vector = family.pick(operands.field(0, 4) | (operands.field(14, 2) << 4), operands.field(10, 6));
        int others = family.pick(operands.field(8, 4), operands.field(4, 6));
        return wave -> {
            wave.waits.waitFor(WaitTracker.Counter.VECTOR_MEMORY, vector);
            wave.waits.waitFor(WaitTracker.Counter.SHARED_AND_SCALAR, others);
        };
    }

    private static void barrier(Wavefront wave) {
        if (wave.dispatch.launch.group().count() > wave.size) {
            wave.waits.checkStoresAreVisible(wave.dispatch.kernel.spansComputeUnits());
        }
        wave.state = Wavefront.State.AT_BARRIER;
    }
}
