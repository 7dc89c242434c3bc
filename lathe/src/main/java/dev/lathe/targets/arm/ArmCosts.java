package dev.lathe.targets.arm;

import dev.lathe.mir.MachineType;
import dev.lathe.support.Bits;
import dev.lathe.target.Costs;

/** What is cheap on ARM. */
final class ArmCosts implements Costs {
    @Override
    public int registerCount(MachineType type) {
        return type.isFloat() ? 16 : 14;
    }

    @Override
    public int preservedRegisterCount(MachineType type) {
        return 8;
    }

    @Override
    public boolean foldsIndex(long scale, MachineType accessed) {
        if (accessed.isFloat() || accessed.bits() > Integer.SIZE) {
            return false;
        }
        return accessed.bits() == Short.SIZE ? scale == 1 : scale > 0 && Bits.isPowerOfTwo(scale);
    }

    @Override
    public boolean hasCheapSelect(MachineType type) {
        return !type.isVector() && type.bits() <= Long.SIZE;
    }

    @Override
    public int mispredictionPenalty() {
        return 13;
    }
}
