package dev.lathe.targets.x86;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Costs;

/** What is cheap on x86-64. */
final class X86Costs implements Costs {
    @Override
    public int registerCount(MachineType type) {
        return usesVectorRegisters(type) ? 16 : 15;
    }

    @Override
    public int preservedRegisterCount(MachineType type) {
        return usesVectorRegisters(type) ? 0 : 6;
    }

    @Override
    public boolean foldsIndex(long scale, MachineType accessed) {
        return scale == 1 || scale == 2 || scale == 4 || scale == 8;
    }

    @Override
    public boolean hasCheapSelect(MachineType type) {
        return !usesVectorRegisters(type) && type.bits() <= Long.SIZE;
    }

    @Override
    public int mispredictionPenalty() {
        return 16;
    }

    private static boolean usesVectorRegisters(MachineType type) {
        return type.isFloat() || type.isVector();
    }
}
