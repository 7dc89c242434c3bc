package dev.lathe.targets.riscv;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Costs;

/** What is cheap on RISC-V. */
final class RiscvCosts implements Costs {
    @Override
    public int registerCount(MachineType type) {
        return type.isFloat() ? 32 : 26;
    }

    @Override
    public int preservedRegisterCount(MachineType type) {
        return 12;
    }

    @Override
    public boolean foldsIndex(long scale, MachineType accessed) {
        return false;
    }

    @Override
    public boolean hasCheapSelect(MachineType type) {
        return false;
    }

    @Override
    public int mispredictionPenalty() {
        return 6;
    }
}
