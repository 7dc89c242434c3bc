package dev.lathe.targets.arm;

import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.support.ByteList;
import dev.lathe.support.IntList;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.StackMapSupport;

/** The calls of patchpoints and statepoints on ARM. A patch may destroy r12, which is all that a linker's stub does. */
record ArmStackMapSupport(InstructionEmitter emitter, boolean hasAllDoubles) implements StackMapSupport {
    private static final RegisterSet SCRATCH = RegisterSet.of(R12, LR);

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
        int always = ArmCondition.ALWAYS;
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

    @Override
    public void addNops(ByteList code, int count) {
        if (count % ArmCode.WORD != 0) {
            throw new UnsupportedInputException(null, "a patch or a shadow on ARM must be a multiple of 4 bytes");
        }
        emitter.addNops(code, count);
    }

    /** A single is listed only if the other half of its double is dead. */
    @Override
    public RegisterSet adjustLiveOuts(RegisterSet live) {
        IntList covered = new IntList();
        covered.add(PC);
        for (int register = D0; register <= D15; register++) {
            if (live.contains(register)) {
                covered.add(FILE.subRegister(register, LOW));
                covered.add(FILE.subRegister(register, HIGH));
            }
        }
        for (int absent = D16; !hasAllDoubles && absent <= D31; absent++) {
            covered.add(absent);
        }
        return live.minus(RegisterSet.of(covered.toArray())).minus(PAIR.members());
    }
}
