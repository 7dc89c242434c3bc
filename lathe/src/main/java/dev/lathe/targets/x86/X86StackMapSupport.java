package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Registers.R11;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.ByteList;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.StackMapSupport;
import java.util.HexFormat;

/** A patchpoint of x86-64 brings its callee into r11, in ten bytes, and calls that. */
final class X86StackMapSupport extends StackMapSupport {
    private static final RegisterSet SCRATCH = RegisterSet.of(R11);

    // movabs r11 with its immediate to follow, and call r11.
    private static final String LOAD_ADDRESS = "49bb";
    private static final String CALL_SCRATCH = "41ffd3";
    private static final int SEQUENCE_BYTES = 13;

    /** By how much a load relative to rip is shorter than that of an absolute address. */
    private static final int RELATIVE_SAVING = 3;

    X86StackMapSupport(InstructionEmitter emitter) {
        super(emitter, 1, RegisterSet.of(X86Registers.RIP));
    }

    @Override
    public RegisterSet scratchRegisters() {
        return SCRATCH;
    }

    @Override
    public int callSequenceBytes() {
        return SEQUENCE_BYTES;
    }

    @Override
    public void addCallSequence(ByteList code, long address) {
        code.add(HexFormat.of().parseHex(LOAD_ADDRESS));
        code.add(address, Long.BYTES);
        code.add(HexFormat.of().parseHex(CALL_SCRATCH));
    }

    @Override
    public void writeCallSequence(Symbol callee, Output output) {
        int scratch = X86Registers.encoding(R11);
        boolean bound = callee.isNear();
        X86Code load = new X86Code(
                bound ? X86Opcodes.LEA64rm : X86Opcodes.MOV64rm, scratch, X86Code.RIP, X86Code.ABSENT, 1, 0);
        load.displacement = Expression.of(callee, bound ? SymbolModifier.NONE : SymbolModifier.GOT, 0);
        X86Emitter.write(load, output);
        writeNops(RELATIVE_SAVING, output);
        X86Emitter.write(new X86Code(X86Opcodes.CALL64r, scratch), output);
    }

    @Override
    public void writeCall(Instruction statepoint, Output output) {
        if (!Operand.isSymbol(statepoint.operand(0))) {
            X86Emitter.write(new X86Code(X86Opcodes.CALL64r, X86Registers.encoding(statepoint.register(0))), output);
            return;
        }
        Symbol callee = statepoint.symbol(0);
        X86Code call = new X86Code(X86Opcodes.CALL64pcrel, 0);
        call.immediate = Expression.of(callee, callee.isNear() ? SymbolModifier.NONE : SymbolModifier.PLT, 0);
        X86Emitter.write(call, output);
    }
}
