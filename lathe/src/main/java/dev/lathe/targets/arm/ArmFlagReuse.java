package dev.lathe.targets.arm;

import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.select.FlagReuse;
import dev.lathe.target.FlagCondition;
import org.jspecify.annotations.Nullable;

/** Tells which of ARM's arithmetic can stand in for a comparison. */
final class ArmFlagReuse extends FlagReuse {
    @Override
    protected @Nullable Opcode settingFlags(Instruction arithmetic) {
        Opcode opcode = arithmetic.opcode();
        boolean setsThem = opcode == ArmOpcodes.ADDS || opcode == ArmOpcodes.SUBS || opcode == ArmOpcodes.RSBS;
        return setsThem ? opcode : ArmOpcodes.TABLE.twin(opcode, ArmOpcodes.SETTING);
    }

    @Override
    protected boolean setsFlagsLike(Instruction arithmetic, Instruction comparison) {
        Opcode setter = settingFlags(arithmetic);
        boolean corresponds = (setter == ArmOpcodes.SUBS && comparison.opcode() == ArmOpcodes.CMP)
                || (setter == ArmOpcodes.ADDS && comparison.opcode() == ArmOpcodes.CMN);
        for (int index = 0; corresponds && index < comparison.operandCount(); index++) {
            corresponds = arithmetic.operand(index + 1) == comparison.operand(index);
        }
        return corresponds;
    }

    @Override
    protected boolean testsResult(Instruction arithmetic, Instruction comparison) {
        return comparison.opcode() == ArmOpcodes.CMP
                && comparison.operand(0) == Operand.plain(arithmetic.operand(0))
                && comparison.operand(1) == Operand.NONE
                && comparison.immediate(3) == 0;
    }

    @Override
    protected boolean asksZeroOrSign(Instruction reader) {
        int index = ConditionFlags.conditionIndex(reader);
        return index >= 0 && FlagCondition.isZeroOrSign(reader.immediate(index));
    }
}
