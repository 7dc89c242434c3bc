package dev.lathe.targets.arm;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.schedule.AccessIndexing;
import org.jspecify.annotations.Nullable;

/** Tells which of ARM's loads and stores can step their base, and how far. */
final class ArmIndexing extends AccessIndexing {
    @Override
    protected long stepOf(Instruction addition) {
        boolean adds = addition.opcode() == ArmOpcodes.ADD;
        if ((!adds && addition.opcode() != ArmOpcodes.SUB) || addition.operand(2) != Operand.NONE) {
            return 0;
        }
        return adds ? addition.immediate(4) : -addition.immediate(4);
    }

    @Override
    protected @Nullable Opcode stepping(Opcode access, boolean stepsFirst, long step) {
        Opcode row = ArmOpcodes.TABLE.twin(access, stepsFirst ? ArmOpcodes.BEFORE : ArmOpcodes.AFTER);
        return row != null
                        && ArmOperands.fitsOffset(
                                ArmOpcodes.TABLE.kind(access, 1).codec(), step)
                ? row
                : null;
    }
}
