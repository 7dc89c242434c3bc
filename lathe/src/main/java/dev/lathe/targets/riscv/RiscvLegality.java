package dev.lathe.targets.riscv;

import static dev.lathe.mir.MachineType.*;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering.Outcome;
import dev.lathe.target.Legality;
import java.util.List;

/** What RISC-V can do: the operations of {@code legal.desc}, and those that depend on their operands. */
final class RiscvLegality {
    private RiscvLegality() {}

    static Legality of(RiscvFeatures features) {
        Legality.Table table = new Legality.Table(I64, RiscvOperations.REGISTERS);
        RiscvOperations.enter(table, features);
        // Many processors trap on a misaligned access, and leave it to the kernel.
        table.alignedOnly(features.allowsMisaligned() ? List.of() : List.of(I16, I32, I64, F32, F64));
        table.atomicsUpTo(I64.bytes());
        table.custom(RiscvLegality::judgeUpdate, Operation.ATOMIC_UPDATE).at(RiscvOperations.WORDS);
        return table.finish();
    }

    private static Outcome judgeUpdate(Instruction update, Builder builder) {
        return switch (AtomicUpdate.values()[(int) update.immediate(3)]) {
            case XCHG, ADD, SUB, AND, OR, XOR, MIN, MAX, UMIN, UMAX -> Outcome.LEGAL;
            default -> Outcome.DERIVE;
        };
    }
}
