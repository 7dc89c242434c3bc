package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;
import static dev.lathe.targets.aarch64.Aarch64Registers.X16;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.StackMapSupport;

/** A patchpoint of AArch64 brings its callee into x16, in three instructions, and calls that. */
final class Aarch64StackMapSupport extends StackMapSupport {
    private static final int ADDRESS_HALFWORDS = 3;

    Aarch64StackMapSupport(InstructionEmitter emitter) {
        super(
                emitter,
                Aarch64Code.BYTES,
                RegisterSet.of(Aarch64FrameLowering.SCRATCH, Aarch64Registers.X30, Aarch64Registers.ZR));
    }

    /** A patch may also destroy x17 and x30, which never hold a value. */
    @Override
    public RegisterSet scratchRegisters() {
        return RegisterSet.of(X16);
    }

    @Override
    public int callSequenceBytes() {
        return (ADDRESS_HALFWORDS + 1) * Aarch64Code.BYTES;
    }

    @Override
    public int addressBits() {
        return ADDRESS_HALFWORDS * Short.SIZE;
    }

    @Override
    public void addCallSequence(ByteList code, long address) {
        if (!Bits.fitsUnsigned(address, addressBits())) {
            throw new UnsupportedInputException(null, "a patchpoint cannot call an address of more than 48 bits");
        }
        for (long place = ADDRESS_HALFWORDS - 1; place >= 0; place--) {
            long halfword = place << Short.SIZE | Bits.zeroExtend(address >> (place * Short.SIZE), Short.SIZE);
            int word = place == ADDRESS_HALFWORDS - 1
                    ? Aarch64Code.encode(MOVZX, X16, halfword)
                    : Aarch64Code.encode(MOVKX, X16, X16, halfword);
            code.add(word, Aarch64Code.BYTES);
        }
        code.add(Aarch64Code.encode(BLR, X16), Aarch64Code.BYTES);
    }

    @Override
    public void writeCallSequence(Symbol callee, Output output) {
        Aarch64Sequences.address(
                X16, Expression.of(callee, callee.isNear() ? SymbolModifier.NONE : SymbolModifier.GOT, 0), output);
        Aarch64Code.write(output, NOP);
        Aarch64Code.write(output, BLR, X16);
    }

    @Override
    public void writeCall(Instruction statepoint, Output output) {
        if (Operand.isSymbol(statepoint.operand(0))) {
            Aarch64Code.write(output, Expression.of(statepoint.symbol(0)), BL);
        } else {
            Aarch64Code.write(output, BLR, statepoint.register(0));
        }
    }
}
