package dev.lathe.targets.amdgpu;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Costs;

/** What code costs on a GPU: every register that a wave takes is one that other waves lack. */
final class AmdgpuCosts implements Costs {
    /** As many as leave room for all the waves that a processor can hold. */
    private static final int FREE_REGISTERS = 64;

    private static final int BRANCH_CYCLES = 16;

    @Override
    public int registerCount(MachineType type) {
        return FREE_REGISTERS / Math.ceilDiv(type.bits(), Banks.WORD_BITS);
    }

    @Override
    public int preservedRegisterCount(MachineType type) {
        return registerCount(type) / 2;
    }

    @Override
    public boolean foldsIndex(long scale, MachineType accessed) {
        return false;
    }

    @Override
    public boolean hasCheapSelect(MachineType type) {
        return true;
    }

    @Override
    public int mispredictionPenalty() {
        return BRANCH_CYCLES;
    }
}
