package dev.lathe.targets.riscv;

import static dev.lathe.targets.riscv.RiscvFrameLowering.SCRATCH;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.StackMapSite;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.ByteList;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.StackMapSupport;
import java.util.List;

/** The calls of patchpoints and statepoints on RISC-V, which go through the scratch register. */
final class RiscvStackMapSupport extends StackMapSupport {
    /** Six instructions build any address of 48 bits. */
    private static final int ADDRESS_BYTES = 6 * Integer.BYTES;

    RiscvStackMapSupport(InstructionEmitter emitter) {
        super(emitter, Short.BYTES, RegisterSet.of(RiscvRegisters.ZERO, RiscvRegisters.RA, SCRATCH));
    }

    @Override
    public RegisterSet scratchRegisters() {
        return RegisterSet.EMPTY;
    }

    @Override
    public int callSequenceBytes() {
        return ADDRESS_BYTES + Short.BYTES;
    }

    @Override
    public void addCallSequence(ByteList code, long address) {
        List<RiscvConstants.Step> steps = RiscvConstants.steps(address);
        if (steps.size() * Integer.BYTES > ADDRESS_BYTES) {
            throw new UnsupportedInputException(null, "a patchpoint cannot call an address of more than 48 bits");
        }
        addNops(code, ADDRESS_BYTES - steps.size() * Integer.BYTES);
        RiscvConstants.write(
                SCRATCH, address, (step, operands) -> code.add(RiscvCode.encode(step, operands), Integer.BYTES));
        code.add(RiscvCompression.of(RiscvCode.encode(RiscvOpcodes.CALL_REGISTER, SCRATCH)), Short.BYTES);
    }

    @Override
    public void writeCallSequence(Symbol callee, Output output) {
        writeNops(ADDRESS_BYTES - 2 * Integer.BYTES, output);
        SymbolModifier modifier = callee.isNear() ? SymbolModifier.NONE : SymbolModifier.GOT;
        RiscvReferences.address(SCRATCH, Expression.of(callee, modifier, 0), output);
        RiscvCode.write(output, RiscvOpcodes.CALL_REGISTER, SCRATCH);
    }

    @Override
    public void writeCall(Instruction statepoint, Output output) {
        if (Operand.isSymbol(statepoint.operand(0))) {
            Symbol callee = statepoint.symbol(0);
            SymbolModifier modifier = RiscvReferences.modifierOfCall(
                    callee, statepoint.attachment(StackMapSite.class).call().convention());
            RiscvReferences.call(Expression.of(callee, modifier, 0), false, output);
        } else {
            RiscvCode.write(output, RiscvOpcodes.CALL_REGISTER, statepoint.register(0));
        }
    }
}
