package dev.lathe.targets.nvptx;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Symbol;
import dev.lathe.target.OperandKind;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Spells the operands of one function. It numbers the registers of each class, and notes the symbols that it meets. */
final class NvptxOperands {
    private static final List<String> CLASS_TYPES = List.of(".pred", ".b16", ".b32", ".b64");

    /** By {@link Predicate}. Signed and unsigned comparisons differ in their type. */
    private static final List<String> COMPARISONS = List.of(
            "", "eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ", "gtu", "geu", "ltu", "leu", "neu", "", "eq",
            "ne", "gt", "ge", "lt", "le", "gt", "ge", "lt", "le");

    private final MachineFunction function;
    private final int[] numbers;
    private final int[] counts = new int[CLASS_TYPES.size()];
    private final BitSet physicalRegisters = new BitSet();
    private final Set<Symbol> symbols = new LinkedHashSet<>();

    NvptxOperands(MachineFunction function) {
        this.function = function;
        numbers = new int[function.registers().limit()];
    }

    List<Symbol> symbols() {
        return List.copyOf(symbols);
    }

    /** The type with which a virtual register is declared and copied. */
    String typeOf(int register) {
        return CLASS_TYPES.get(classOf(register).id());
    }

    private RegisterClass classOf(int register) {
        return Objects.requireNonNull(function.registers().registerClass(register));
    }

    /** The declarations of the registers that were spelled. */
    void declareRegisters(StringBuilder text) {
        for (RegisterClass registers : NvptxRegisters.FILE.classes()) {
            if (counts[registers.id()] > 0) {
                text.append("\t.reg ")
                        .append(CLASS_TYPES.get(registers.id()))
                        .append(' ')
                        .append(prefixOf(registers));
                text.append('<').append(counts[registers.id()] + 1).append(">;\n");
            }
        }
        for (int register = physicalRegisters.nextSetBit(0);
                register >= 0;
                register = physicalRegisters.nextSetBit(register + 1)) {
            text.append("\t.reg .b64 ").append(nameOfPhysical(register)).append(";\n");
        }
    }

    private static String prefixOf(RegisterClass registers) {
        return "%" + NvptxRegisters.FILE.register(registers.register(0)).name();
    }

    private static String nameOfPhysical(int register) {
        return "%" + NvptxRegisters.FILE.register(register).name().toUpperCase(Locale.ROOT);
    }

    /** One of the operands that a row lists. */
    String spell(Instruction instruction, int index) {
        OperandKind kind = NvptxOpcodes.TABLE.kind(instruction.opcode(), index);
        long operand = instruction.operand(index);
        if (kind.isCompound()) {
            long offset = instruction.immediate(index + 1);
            return "[" + spell(operand) + (offset == 0 ? "" : "+" + offset) + "]";
        }
        return Operand.isImmediate(operand) ? constant(instruction.immediate(index), kind.codec()) : spell(operand);
    }

    /** A register, a symbol or an integer. */
    String spell(long operand) {
        if (Operand.isImmediate(operand)) {
            return constant(function.immediateValue(operand), NvptxFormats.INTEGER);
        } else if (Operand.isSymbol(operand)) {
            symbols.add(function.symbolOf(operand));
            String name = NvptxNames.of(function.symbolOf(operand).name());
            return Operand.offset(operand) == 0 ? name : name + "+" + Operand.offset(operand);
        }
        int register = Operand.register(operand);
        if (Operand.isPhysical(operand)) {
            physicalRegisters.set(register);
            return nameOfPhysical(register);
        }
        if (numbers[register] == 0) {
            numbers[register] = ++counts[classOf(register).id()];
        }
        return prefixOf(classOf(register)) + numbers[register];
    }

    private static String constant(long bits, int codec) {
        return switch (codec) {
            case NvptxFormats.SINGLE -> "0f" + HexFormat.of().withUpperCase().toHexDigits((int) bits);
            case NvptxFormats.DOUBLE -> "0d" + HexFormat.of().withUpperCase().toHexDigits(bits);
            case NvptxFormats.COMPARISON -> COMPARISONS.get((int) bits);
            default -> Long.toString(bits);
        };
    }
}
