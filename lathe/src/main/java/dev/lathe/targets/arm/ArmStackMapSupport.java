package dev.lathe.targets.arm;

import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.support.ByteList;
import dev.lathe.support.IntList;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.StackMapSupport;

/** The calls of patchpoints and statepoints on ARM. A patch may destroy r12, which is all that a linker's stub does. */
final class ArmStackMapSupport extends StackMapSupport {
    private static final RegisterSet SCRATCH = RegisterSet.of(R12, LR);

    ArmStackMapSupport(InstructionEmitter emitter, boolean hasAllDoubles) {
        super(
                emitter,
                ArmCode.WORD,
                PAIR.members()
                        .union(RegisterSet.of(PC))
                        .union(hasAllDoubles ? RegisterSet.EMPTY : RegisterSet.range(D16, D31)));
    }

    @Override
    public RegisterSet scratchRegisters() {
        return SCRATCH;
    }

    @Override
    public int callSequenceBytes() {
        return 3 * ArmCode.WORD;
    }

    @Override
    public void addCallSequence(ByteList code, long address) {
        int always = FlagCondition.ALWAYS;
        code.add(ArmCode.encode(ArmOpcodes.MOVW, always, R12, address), ArmCode.WORD);
        code.add(ArmCode.encode(ArmOpcodes.MOVT, always, R12, R12, address >> Short.SIZE), ArmCode.WORD);
        code.add(ArmCode.encode(ArmOpcodes.BLX, always, R12), ArmCode.WORD);
    }

    @Override
    public void writeCallSequence(Symbol callee, Output output) {
        ArmCode code = ArmCode.of(output);
        code.write(ArmOpcodes.NOP);
        code.write(ArmOpcodes.NOP);
        ArmReferences.branch(true, Expression.of(callee), code);
    }

    @Override
    public void writeCall(Instruction statepoint, Output output) {
        if (Operand.isSymbol(statepoint.operand(0))) {
            ArmReferences.branch(true, Expression.of(statepoint.symbol(0)), ArmCode.of(output));
        } else {
            ArmCode.of(output).write(ArmOpcodes.BLX, statepoint.register(0));
        }
    }

    /** A single is listed only if the other half of its double is dead. */
    @Override
    public RegisterSet adjustLiveOuts(RegisterSet live) {
        IntList covered = new IntList();

        for (int register = D0; register <= D15; register++) {
            if (live.contains(register)) {
                covered.add(FILE.subRegister(register, LOW));
                covered.add(FILE.subRegister(register, HIGH));
            }
        }

        return super.adjustLiveOuts(live).minus(RegisterSet.of(covered.toArray()));
    }
}
