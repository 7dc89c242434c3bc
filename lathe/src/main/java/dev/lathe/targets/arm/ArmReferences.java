package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.arm.ArmRegisters.PC;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.target.FlagCondition;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes the instructions and the words that refer to a symbol, and knows the relocations. */
final class ArmReferences {
    static final FixupKind NO_FIELD = FixupKind.inInstruction(0, 0);
    static final FixupKind RELATIVE_31 = new FixupKind(4, true, 42);

    private static final FixupKind ABSOLUTE_32 = new FixupKind(4, false, 2);
    private static final FixupKind RELATIVE_32 = new FixupKind(4, true, 3);
    private static final FixupKind ABSOLUTE_16 = new FixupKind(2, false, 5);
    private static final FixupKind ABSOLUTE_8 = new FixupKind(1, false, 8);
    private static final FixupKind CALL = FixupKind.inInstruction(4, 28);
    private static final FixupKind JUMP = FixupKind.inInstruction(4, 29);
    private static final FixupKind LOWER_HALF = FixupKind.inInstruction(4, 43);
    private static final FixupKind UPPER_HALF = FixupKind.inInstruction(4, 44);
    private static final FixupKind GOT_ENTRY = new FixupKind(4, true, 96);
    private static final FixupKind TLS_DYNAMIC_ENTRIES = new FixupKind(4, true, 104);
    private static final FixupKind TLS_MODULE_OFFSET = new FixupKind(4, false, 106);
    private static final FixupKind TLS_GOT_ENTRY = new FixupKind(4, true, 107);
    private static final FixupKind TLS_THREAD_OFFSET = new FixupKind(4, false, 108);

    /** The names that assemblers know for registers, besides a letter and a number. */
    private static final List<String> OTHER_REGISTERS =
            List.of("sp", "lr", "pc", "fp", "ip", "sl", "sb", "apsr", "cpsr", "spsr", "fpscr", "zr");

    private ArmReferences() {}

    static @Nullable FixupKind inData(int size, SymbolModifier modifier, boolean relative) {
        FixupKind kind = switch (modifier) {
            case NONE, PLT -> relative ? RELATIVE_32 : size == 1 ? ABSOLUTE_8 : size == 2 ? ABSOLUTE_16 : ABSOLUTE_32;
            case GOT -> GOT_ENTRY;
            case TLS_GENERAL_DYNAMIC -> TLS_DYNAMIC_ENTRIES;
            case TLS_MODULE_OFFSET -> TLS_MODULE_OFFSET;
            case TLS_GOT_OFFSET -> TLS_GOT_ENTRY;
            case TLS_THREAD_OFFSET -> TLS_THREAD_OFFSET;
            default -> null;
        };
        return kind != null && kind.size() == size && kind.relative() == relative ? kind : null;
    }

    static String suffix(SymbolModifier modifier) {
        return switch (modifier) {
            case GOT -> "(GOT_PREL)";
            case TLS_GENERAL_DYNAMIC -> "(TLSGD)";
            case TLS_MODULE_OFFSET -> "(TLSLDO)";
            case TLS_GOT_OFFSET -> "(GOTTPOFF)";
            case TLS_THREAD_OFFSET -> "(TPOFF)";
            default -> "";
        };
    }

    static long withAddend(long instruction, FixupKind kind, long addend) {
        boolean isBranch = kind.relocation() == CALL.relocation() || kind.relocation() == JUMP.relocation();
        if (isBranch ? !ArmBranch.reaches(addend) || addend % ArmCode.WORD != 0 : !fitsHalves(addend)) {
            throw new UnsupportedInputException(
                    null, "an instruction cannot hold the offset " + addend + " of a symbol");
        }
        return instruction | (isBranch ? ArmBranch.field(addend) : ArmOpcodes.TABLE.place(ArmOpcodes.MOVW, 1, addend));
    }

    /** Whether {@code movw} and {@code movt} can hold an offset from their symbol. */
    static boolean fitsHalves(long offset) {
        return Bits.fitsSigned(offset, Short.SIZE);
    }

    /** Always leaves the branch to the linker, which alone knows whether its target is Thumb code. */
    static void branch(boolean links, Expression target, ArmCode code) {
        if (code.output() instanceof ObjectOutput object) {
            FixupKind kind = links && code.condition() == FlagCondition.ALWAYS ? CALL : JUMP;
            int word = ArmCode.encode(links ? ArmOpcodes.BL : ArmOpcodes.B, code.condition());
            object.relocated(kind, target.plus(-ArmCode.PC_BIAS), word);
        } else {
            TextOutput text = code.line(links ? "bl" : "b");
            // In brackets, an assembler cannot take a name for a register's.
            boolean looksLikeRegister =
                    target.symbol() != null && looksLikeRegister(target.symbol().name());
            text.text().append(looksLikeRegister ? "(" : "");
            text.print(target);
            text.text().append(looksLikeRegister ? ")\n" : "\n");
        }
    }

    private static boolean looksLikeRegister(String name) {
        return (name.length() > 1 && name.length() <= 3 && Character.isDigit(name.charAt(1)))
                || OTHER_REGISTERS.contains(name.toLowerCase(Locale.ROOT));
    }

    /** A {@code movw} or a {@code movt} of half an address. */
    static void half(boolean isUpper, int register, Expression address, ArmCode code) {
        if (code.output() instanceof ObjectOutput object) {
            int word = ArmCode.encode(isUpper ? ArmOpcodes.MOVT : ArmOpcodes.MOVW, code.condition(), register);
            object.relocated(isUpper ? UPPER_HALF : LOWER_HALF, address, word);
        } else {
            TextOutput text = code.line(isUpper ? "movt" : "movw");
            text.text().append(ArmOperands.nameOf(register)).append(isUpper ? ", :upper16:(" : ", :lower16:(");
            text.print(address);
            text.text().append(")\n");
        }
    }

    /** Turns the distance that a literal holds into what it stands for, at the label from which it is counted. */
    static void addProgramCounter(int register, SymbolModifier modifier, Symbol anchor, ArmCode code) {
        code.output().define(anchor);
        if (modifier == SymbolModifier.GOT || modifier == SymbolModifier.TLS_GOT_OFFSET) {
            code.write(ArmOpcodes.LDR, register, PC, 0, register);
        } else {
            code.write(ArmOpcodes.ADD, register, PC, register, NO_REGISTER, 0);
        }
    }

    /** The literal, at the label {@code here}, for {@link #addProgramCounter}. */
    static void distance(Expression value, Symbol anchor, Symbol here, Output output) {
        Expression distance =
                new Expression(value.symbol(), value.modifier(), anchor, value.addend() - ArmCode.PC_BIAS);
        if (output instanceof ObjectOutput object) {
            object.fixup(ABSOLUTE_32, distance);
        } else if (value.modifier() == SymbolModifier.NONE) {
            output.value(distance, ArmCode.WORD);
        } else {
            // In text such a reference already counts from its own place.
            TextOutput text = (TextOutput) output;
            text.text().append("\t.long\t");
            text.print(value);
            text.text().append("-(");
            text.print(Expression.difference(anchor, here).plus(ArmCode.PC_BIAS));
            text.text().append(")\n");
        }
    }
}
