package dev.lathe.targets.riscv;

import dev.lathe.mir.Opcode;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import org.jspecify.annotations.Nullable;

/**
 * Writes the pairs of instructions that refer to a symbol, and knows the relocations. None invites the linker to relax,
 * so code keeps the size that it has here and distances within a section need no relocation.
 */
final class RiscvReferences {
    private static final FixupKind ABSOLUTE_32 = new FixupKind(4, false, 1);
    private static final FixupKind ABSOLUTE_64 = new FixupKind(8, false, 2);
    private static final FixupKind SET_8 = new FixupKind(1, false, 54);
    private static final FixupKind SET_16 = new FixupKind(2, false, 55);
    private static final FixupKind RELATIVE_32 = new FixupKind(4, true, 57);
    private static final FixupKind PLT_32 = new FixupKind(4, true, 59);

    private static final FixupKind CALL = FixupKind.inInstruction(4, 19);
    private static final FixupKind GOT_HIGH = FixupKind.inInstruction(4, 20);
    private static final FixupKind TLS_GOT_HIGH = FixupKind.inInstruction(4, 21);
    private static final FixupKind TLS_DYNAMIC_HIGH = FixupKind.inInstruction(4, 22);
    private static final FixupKind RELATIVE_HIGH = FixupKind.inInstruction(4, 23);
    private static final FixupKind RELATIVE_LOW = FixupKind.inInstruction(4, 24);
    private static final FixupKind THREAD_HIGH = FixupKind.inInstruction(4, 29);
    private static final FixupKind THREAD_LOW = FixupKind.inInstruction(4, 30);

    private RiscvReferences() {}

    static @Nullable FixupKind inData(int size, SymbolModifier modifier, boolean relative) {
        if (relative && size == Integer.BYTES && modifier == SymbolModifier.PLT) {
            return PLT_32;
        }
        if (modifier != SymbolModifier.NONE || (relative && size != Integer.BYTES)) {
            return null;
        }
        return switch (size) {
            case 1 -> SET_8;
            case 2 -> SET_16;
            case 4 -> relative ? RELATIVE_32 : ABSOLUTE_32;
            default -> ABSOLUTE_64;
        };
    }

    static void call(Symbol callee, boolean isTail, Output output) {
        if (output instanceof ObjectOutput object) {
            int register = isTail ? RiscvFrameLowering.SCRATCH : RiscvRegisters.RA;
            relocated(object, CALL, Expression.of(callee), RiscvOpcodes.AUIPC, register, 0);
            int jump = RiscvCode.encode(isTail ? RiscvOpcodes.JR : RiscvOpcodes.CALL_REGISTER, register);
            object.code().add(jump, Integer.BYTES);
        } else {
            print(output, isTail ? "tail " : "call ", Expression.of(callee), "");
        }
    }

    static void address(int register, Expression value, Output output) {
        switch (value.modifier()) {
            case NONE -> relative(register, value, "lla ", RELATIVE_HIGH, RiscvOpcodes.ADDI, output);
            case GOT -> relative(register, value, "lga ", GOT_HIGH, RiscvOpcodes.LD, output);
            case TLS_GOT_OFFSET -> relative(register, value, "la.tls.ie ", TLS_GOT_HIGH, RiscvOpcodes.LD, output);
            case TLS_GENERAL_DYNAMIC ->
                relative(register, value, "la.tls.gd ", TLS_DYNAMIC_HIGH, RiscvOpcodes.ADDI, output);
            case TLS_THREAD_OFFSET -> threadOffset(register, value, output);
            default -> throw new IllegalStateException("RISC-V has no reference of the kind " + value.modifier());
        }
    }

    /** The second instruction names the first, by whose address the linker finds the distance again. */
    private static void relative(
            int register, Expression value, String mnemonic, FixupKind high, Opcode second, Output output) {
        if (output instanceof ObjectOutput object) {
            Symbol first = output.newLabel();
            output.define(first);
            relocated(object, high, value, RiscvOpcodes.AUIPC, register, 0);
            relocated(object, RELATIVE_LOW, Expression.of(first), second, register, register, 0);
        } else {
            print(output, mnemonic + RiscvCode.nameOf(register) + ", ", value, "");
        }
    }

    private static void threadOffset(int register, Expression value, Output output) {
        if (output instanceof ObjectOutput object) {
            relocated(object, THREAD_HIGH, value, RiscvOpcodes.LUI, register, 0);
            relocated(object, THREAD_LOW, value, RiscvOpcodes.ADDI, register, register, 0);
        } else {
            String name = RiscvCode.nameOf(register);
            print(output, "lui " + name + ", %tprel_hi(", value, ")");
            print(output, "addi " + name + ", " + name + ", %tprel_lo(", value, ")");
        }
    }

    private static void relocated(
            ObjectOutput output, FixupKind kind, Expression value, Opcode opcode, long... operands) {
        output.fixup(kind, value);
        output.code().set(output.code().size() - Integer.BYTES, RiscvCode.encode(opcode, operands), Integer.BYTES);
    }

    private static void print(Output output, String before, Expression value, String after) {
        TextOutput text = (TextOutput) output;
        text.text().append('\t').append(before);
        text.print(value);
        text.text().append(after).append('\n');
    }
}
