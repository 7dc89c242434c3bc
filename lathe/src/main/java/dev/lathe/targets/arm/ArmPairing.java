package dev.lathe.targets.arm;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.schedule.AccessPairing;
import dev.lathe.target.OperandKind;
import org.jspecify.annotations.Nullable;

/** Tells which of ARM's loads and stores {@code ldrd} and {@code strd} can do: those of an even register and the next. */
final class ArmPairing extends AccessPairing {
    @Override
    protected @Nullable Opcode pairOf(Opcode single) {
        return single == ArmOpcodes.LDR ? ArmOpcodes.LDRD : single == ArmOpcodes.STR ? ArmOpcodes.STRD : null;
    }

    @Override
    protected boolean allows(Opcode pair, Instruction lower, Instruction upper) {
        int first = lower.register(0);
        return ArmRegisters.encoding(first) % 2 == 0
                && first < ArmRegisters.R12
                && upper.register(0) == first + 1
                && ArmSelector.isPlainWord(lower)
                && ArmOperands.fitsOffset(ArmFormats.HALF_OFFSET, lower.immediate(2));
    }

    @Override
    protected int baseIndex(Instruction access) {
        int base = ArmOpcodes.TABLE.addressIndex(access.opcode());
        boolean isWhole = base >= 0
                && ArmOpcodes.TABLE.kind(access.opcode(), base).sort() == OperandKind.Sort.MEMORY
                && access.operand(base + 2) == Operand.NONE;
        return isWhole ? base : -1;
    }
}
