package dev.lathe.targets.nvptx;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Costs;

/** What the optimizer should assume of the code that {@code ptxas} will make. */
final class NvptxCosts implements Costs {
    /** A thread may have 255 registers, but beyond 64 in all, a multiprocessor holds less than half of its threads. */
    private static final int REGISTERS_PER_BANK = 32;

    /** A branch at which a warp parts costs both ways. */
    private static final int BRANCH_COST = 20;

    @Override
    public int registerCount(MachineType type) {
        return REGISTERS_PER_BANK;
    }

    @Override
    public int preservedRegisterCount(MachineType type) {
        return REGISTERS_PER_BANK / 2;
    }

    @Override
    public boolean foldsIndex(long scale, MachineType accessed) {
        return false;
    }

    @Override
    public boolean hasCheapSelect(MachineType type) {
        return !type.isVector() && type.bits() <= Long.SIZE;
    }

    @Override
    public int mispredictionPenalty() {
        return BRANCH_COST;
    }
}
