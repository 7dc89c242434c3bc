package dev.lathe.targets.riscv;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Property;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import java.util.Locale;
import java.util.Objects;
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

    private static final FixupKind JUMP = FixupKind.inInstruction(4, 17);
    private static final FixupKind CALL = FixupKind.inInstruction(4, 19);
    private static final FixupKind GOT_HIGH = FixupKind.inInstruction(4, 20);
    private static final FixupKind TLS_GOT_HIGH = FixupKind.inInstruction(4, 21);
    private static final FixupKind TLS_DYNAMIC_HIGH = FixupKind.inInstruction(4, 22);
    private static final FixupKind RELATIVE_HIGH = FixupKind.inInstruction(4, 23);
    private static final FixupKind RELATIVE_LOW = FixupKind.inInstruction(4, 24);
    private static final FixupKind ABSOLUTE_HIGH = FixupKind.inInstruction(4, 26);
    private static final FixupKind ABSOLUTE_LOW = FixupKind.inInstruction(4, 27);
    private static final FixupKind THREAD_HIGH = FixupKind.inInstruction(4, 29);
    private static final FixupKind THREAD_LOW = FixupKind.inInstruction(4, 30);

    private static final int JUMP_AND_LINK = 0x6F;

    private RiscvReferences() {}

    /** The relocation of an operator such as {@code %hi} in an instruction, or null if they do not go together. */
    static @Nullable FixupKind highPart(String operator, Opcode opcode) {
        if (opcode == RiscvOpcodes.LUI) {
            return operator.equals("hi") ? ABSOLUTE_HIGH : operator.equals("tprel_hi") ? THREAD_HIGH : null;
        }
        return opcode != RiscvOpcodes.AUIPC
                ? null
                : switch (operator) {
                    case "pcrel_hi" -> RELATIVE_HIGH;
                    case "got_pcrel_hi" -> GOT_HIGH;
                    case "tls_ie_pcrel_hi" -> TLS_GOT_HIGH;
                    case "tls_gd_pcrel_hi" -> TLS_DYNAMIC_HIGH;
                    default -> null;
                };
    }

    /** The same for an immediate of 12 bits. */
    static @Nullable FixupKind lowPart(String operator, Opcode opcode) {
        FixupKind kind = switch (operator) {
            case "lo" -> ABSOLUTE_LOW;
            case "pcrel_lo" -> RELATIVE_LOW;
            case "tprel_lo" -> THREAD_LOW;
            default -> null;
        };
        return kind == null ? null : forLowBitsOf(opcode, kind);
    }

    /** A store has its immediate elsewhere, and takes the next relocation. */
    private static FixupKind forLowBitsOf(Opcode opcode, FixupKind kind) {
        return opcode.has(Property.WRITES_MEMORY) ? FixupKind.inInstruction(4, kind.relocation() + 1) : kind;
    }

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

    /** The stubs of the procedure linkage table and the dynamic linker keep only what the C convention needs. */
    static SymbolModifier modifierOfCall(Symbol callee, String convention) {
        return callee.direct() || convention.equals("ccc") ? SymbolModifier.NONE : SymbolModifier.GOT;
    }

    static void call(Expression callee, boolean isTail, Output output) {
        Opcode jump = isTail ? RiscvOpcodes.JR : RiscvOpcodes.CALL_REGISTER;
        if (callee.modifier() == SymbolModifier.GOT) {
            address(RiscvFrameLowering.SCRATCH, callee, output);
            RiscvCode.write(output, jump, RiscvFrameLowering.SCRATCH);
        } else if (output instanceof ObjectOutput object) {
            int register = isTail ? RiscvFrameLowering.SCRATCH : RiscvRegisters.RA;
            relocated(object, CALL, callee, RiscvOpcodes.AUIPC, register, 0);
            object.code().add(RiscvCode.encode(jump, register), Integer.BYTES);
        } else {
            print(output, isTail ? "tail " : "call ", withoutQuotes(callee, output), "");
        }
    }

    static void printFarJump(Symbol label, Output output) {
        print(
                output,
                "jump ",
                withoutQuotes(Expression.of(label), output),
                ", " + RiscvCode.nameOf(RiscvFrameLowering.SCRATCH));
    }

    /** llvm-mc takes no quoted name in a call, but it takes a label that stands for one. */
    private static Expression withoutQuotes(Expression target, Output output) {
        if (TextOutput.isPlain(Objects.requireNonNull(target.symbol()).name())) {
            return target;
        }
        Symbol alias = output.newLabel();
        output.assign(alias, target);
        return Expression.of(alias);
    }

    /** A {@code jal}, which only assembly text asks for. */
    static void jump(int link, Expression target, ObjectOutput output) {
        output.relocated(JUMP, target, RiscvRegisters.encoding(link) << 7 | JUMP_AND_LINK);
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

    private static void relative(
            int register, Expression value, String mnemonic, FixupKind high, Opcode second, Output output) {
        if (output instanceof ObjectOutput object) {
            Symbol first = upperPart(register, value, high, object);
            relocated(object, RELATIVE_LOW, Expression.of(first), second, register, register, 0);
        } else {
            print(output, mnemonic + RiscvCode.nameOf(register) + ", ", value, "");
        }
    }

    /** Loads or stores a register at a nearby symbol. A load of an integer register needs no scratch register. */
    static void access(Opcode opcode, int register, Expression place, Output output) {
        boolean needsScratch = opcode.has(Property.WRITES_MEMORY) || RiscvAllocationSupport.isFloat(register);
        int base = needsScratch ? RiscvFrameLowering.SCRATCH : register;
        if (output instanceof ObjectOutput object) {
            Symbol first = upperPart(base, place, RELATIVE_HIGH, object);
            relocated(object, forLowBitsOf(opcode, RELATIVE_LOW), Expression.of(first), opcode, register, base, 0);
        } else {
            String start = opcode.name().toLowerCase(Locale.ROOT) + " " + RiscvCode.nameOf(register) + ", ";
            print(output, start, place, needsScratch ? ", " + RiscvCode.nameOf(base) : "");
        }
    }

    /** Gives its label. The second instruction names it, and the linker finds the distance again by its address. */
    private static Symbol upperPart(int register, Expression value, FixupKind kind, ObjectOutput output) {
        Symbol label = output.newLabel();
        output.define(label);
        relocated(output, kind, value, RiscvOpcodes.AUIPC, register, 0);
        return label;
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

    static void relocated(ObjectOutput output, FixupKind kind, Expression value, Opcode opcode, long... operands) {
        output.relocated(kind, value, RiscvCode.encode(opcode, operands));
    }

    private static void print(Output output, String before, Expression value, String after) {
        TextOutput text = (TextOutput) output;
        text.text().append('\t').append(before);
        text.print(value);
        text.text().append(after).append('\n');
    }
}
