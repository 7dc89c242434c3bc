package dev.lathe.targets.aarch64;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Costs;

/** What is cheap on AArch64. */
final class Aarch64Costs implements Costs {
    private static boolean isSimd(MachineType type) {
        return type.isFloat() || type.isVector();
    }

    @Override
    public int registerCount(MachineType type) {
        return isSimd(type) ? 32 : 28;
    }

    @Override
    public int preservedRegisterCount(MachineType type) {
        if (!isSimd(type)) {
            return 10;
        }
        return type.bytes() > Long.BYTES ? 0 : 8;
    }

    @Override
    public boolean foldsIndex(long scale, MachineType accessed) {
        return scale == 1 || scale == accessed.bytes();
    }

    @Override
    public boolean hasCheapSelect(MachineType type) {
        return type.bytes() <= Long.BYTES && !type.isVector();
    }

    @Override
    public int mispredictionPenalty() {
        return 11;
    }
}
