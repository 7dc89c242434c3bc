package dev.lathe.targets.aarch64;

import static dev.lathe.target.CpuEmitter.expression;
import static dev.lathe.targets.aarch64.Aarch64Code.write;
import static dev.lathe.targets.aarch64.Aarch64FrameLowering.SCRATCH;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;
import static dev.lathe.targets.aarch64.Aarch64Registers.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;

/** Writes the instructions that each pseudo-instruction stands for. */
final class Aarch64Sequences {
    /** A float that takes more moves than this is loaded from memory. */
    static final int LONGEST_FLOAT = 2;

    private Aarch64Sequences() {}

    static boolean isPseudo(Opcode row) {
        return TABLE.encoding(row) == 0;
    }

    static void expand(Instruction pseudo, Output output) {
        Opcode opcode = pseudo.opcode();
        if (opcode == CONSTANT_W) {
            Aarch64Constants.write(output, pseudo.register(0), Bits.zeroExtend(pseudo.immediate(1), Integer.SIZE));
        } else if (opcode == CONSTANT_X) {
            Aarch64Constants.write(output, pseudo.register(0), pseudo.immediate(1));
        } else if (opcode == ADDRESS) {
            address(pseudo.register(0), expression(pseudo, 1), output);
        } else if (opcode == FLOAT_CONSTANT) {
            Aarch64Constants.write(output, SCRATCH, pseudo.immediate(1));
            write(output, pseudo.immediate(2) == Double.BYTES ? FMOVDX : FMOVSW, pseudo.register(0), SCRATCH);
        } else if (opcode == LITERAL) {
            write(output, expression(pseudo, 1), ADRP, SCRATCH);
            write(
                    output,
                    expression(pseudo, 1),
                    pseudo.immediate(2) == Double.BYTES ? LDRD : LDRQ,
                    pseudo.register(0),
                    SCRATCH);
        } else if (opcode == VSELECT) {
            select(pseudo, output);
        } else if (opcode == DESCRIPTOR_CALL) {
            callDescriptor(expression(pseudo, 1), output);
        } else if (opcode == STRIP_SIGNATURE) {
            write(output, MOVXr, X30, pseudo.register(1));
            write(output, XPACLRI);
            write(output, MOVXr, pseudo.register(0), X30);
        } else if (opcode == PROBE_LOOP) {
            probe(output);
        } else if (opcode != COMPILER_BARRIER) {
            new Aarch64AtomicLoops(pseudo, output).write();
        }
    }

    /** Always two instructions. */
    static void address(int register, Expression value, Output output) {
        write(output, value, ADRP, register);
        boolean isInTable = value.modifier() == SymbolModifier.GOT || value.modifier() == SymbolModifier.TLS_GOT_OFFSET;
        write(output, value, isInTable ? LDRX : ADDXi, register, register);
    }

    private static void select(Instruction choice, Output output) {
        int result = choice.register(0);
        int mask = choice.register(1);
        int ones = choice.register(2);
        int zeros = choice.register(3);
        long shape = choice.immediate(4);
        if (result == zeros) {
            write(output, VBIT, result, result, ones, mask, shape);
        } else if (result == ones) {
            write(output, VBIF, result, result, zeros, mask, shape);
        } else {
            if (result != mask) {
                write(output, VMOV, result, mask, shape);
            }
            write(output, VBSL, result, result, ones, zeros, shape);
        }
    }

    /** Linkers relax these four instructions, and so want them in this order. */
    private static void callDescriptor(Expression variable, Output output) {
        write(output, new Aarch64Reference(variable, ":tlsdesc:", Aarch64Reference.DESCRIPTOR_PAGE), ADRP, X0);
        write(
                output,
                new Aarch64Reference(variable, ":tlsdesc_lo12:", Aarch64Reference.DESCRIPTOR_LOAD),
                LDRX,
                X30,
                X0);
        write(output, new Aarch64Reference(variable, ":tlsdesc_lo12:", Aarch64Reference.DESCRIPTOR_ADD), ADDXi, X0, X0);
        if (output instanceof TextOutput text) {
            text.text().append("\t.tlsdesccall ");
            text.print(variable);
            text.text().append('\n');
        }
        write(output, new Aarch64Reference(variable, "", Aarch64Reference.DESCRIPTOR_CALL), BLR, X30);
    }

    private static void probe(Output output) {
        Symbol again = output.newLabel();
        Symbol done = output.newLabel();
        output.define(again);
        write(output, SUBXsp, SP, SP, X16);
        write(output, CMPXsp, SP, SCRATCH);
        Aarch64Branch.when(Aarch64Formats.LS).to(done, output);
        write(output, STRX, ZR, SP, 0);
        Aarch64Branch.JUMP.to(again, output);
        output.define(done);
        write(output, MOVXsp, SP, SCRATCH);
    }
}
