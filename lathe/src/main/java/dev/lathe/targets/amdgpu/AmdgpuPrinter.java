package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuFormats.*;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.TABLE;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.support.Bits;
import java.util.List;

/** Prints one allocated instruction for one generation, from the template of its row. */
final class AmdgpuPrinter {
    private static final List<String> SCALAR_CONDITIONS = List.of("eq", "lg", "gt", "ge", "lt", "le");
    private static final List<String> INTEGER_CONDITIONS = List.of("f", "lt", "eq", "le", "gt", "ne", "ge", "t");
    private static final List<String> FLOAT_CONDITIONS =
            List.of("f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru");

    private final Instruction instruction;
    private final Opcode opcode;
    private final Chip chip;
    private final StringBuilder text;
    private final SourceModifiers modifiers;

    private AmdgpuPrinter(Instruction instruction, Chip chip, StringBuilder text) {
        this.instruction = instruction;
        this.chip = chip;
        this.text = text;
        opcode = instruction.opcode();
        modifiers = SourceModifiers.of(instruction);
    }

    static void print(Instruction instruction, Chip chip, StringBuilder text) {
        new AmdgpuPrinter(instruction, chip, text).print();
    }

    static String templateOf(Opcode opcode, Chip chip) {
        String template = AmdgpuTemplates.ALL.of(opcode.id()).getFirst();
        if (!template.startsWith("[")) {
            return template;
        }
        int bar = template.indexOf('|');
        int end = template.indexOf(']');
        return (chip.isGfx11() ? template.substring(bar + 1, end) : template.substring(1, bar))
                + template.substring(end + 1);
    }

    static String nameOf(int register) {
        int words = Banks.wordCount(register);
        String name = AmdgpuRegisters.FILE.register(register).name();
        if (words == 1 || register == AmdgpuRegisters.VCC || register == AmdgpuRegisters.EXEC) {
            return name;
        }
        int first = Banks.numberOf(register);
        return name.charAt(0) + "[" + first + ":" + (first + words - 1) + "]";
    }

    private void print() {
        String template = templateOf(opcode, chip);
        if (Recipe.hasShortForm(opcode, chip) && !TABLE.has(opcode, AmdgpuOpcodes.ONLY_SHORT)) {
            int space = template.indexOf(' ');
            template = template.substring(0, space)
                    + (Recipe.isShort(instruction, chip) ? "_e32" : "_e64")
                    + template.substring(space);
        }
        text.append('\t');
        int position = 0;
        for (int open = template.indexOf('{'); open >= 0; open = template.indexOf('{', position)) {
            text.append(template, position, open);
            position = template.indexOf('}', open) + 1;
            operand(Integer.parseInt(template, open + 1, position - 1, 10));
        }
        text.append(template, position, template.length());
        if (Recipe.family(opcode) == WAIT) {
            count(" vmcnt(", instruction.immediate(0));
            count(" lgkmcnt(", instruction.immediate(1));
        } else if (Recipe.family(opcode) == VOP3P) {
            bitsOfSources(" op_sel:[", modifiers.lowFromHigh(), 0);
            bitsOfSources(" op_sel_hi:[", modifiers.highFromLow(), 1);
            bitsOfSources(" neg_lo:[", modifiers.negated(), 0);
            bitsOfSources(" neg_hi:[", modifiers.negated(), 0);
        }
        text.append('\n');
    }

    private void count(String name, long count) {
        if (count != WaitCounts.NO_WAIT) {
            text.append(name).append(count).append(')');
        }
    }

    /** A source whose bit is clear has the usual value. */
    private void bitsOfSources(String name, int bits, int usual) {
        for (int source = 0; bits != 0 && source < opcode.operands().size() - 1; source++) {
            text.append(source == 0 ? name : ",").append((bits >> source & 1) ^ usual);
        }
        text.append(bits == 0 ? "" : "]");
    }

    private void operand(int index) {
        long operand = instruction.operand(index);
        if (opcode.operands().get(index).registerClass() == null) {
            immediate(Recipe.codec(opcode, index), instruction.immediate(index));
            return;
        }
        int bit = Recipe.family(opcode) == VOP3P ? 0 : bitOfSource(index);
        boolean isNegated = (modifiers.negated() & bit) != 0;
        String bars = (modifiers.absolute() & bit) != 0 ? "|" : "";
        if (Operand.isImmediate(operand)) {
            // A minus sign would be read as part of the constant.
            String constant = InlineConstants.spell(
                    instruction.immediate(index), opcode.operands().get(index).bits());
            text.append(isNegated ? "neg(" : "")
                    .append(bars)
                    .append(constant)
                    .append(bars)
                    .append(isNegated ? ")" : "");
        } else {
            String name = operand == Operand.NONE ? "off" : nameOf(instruction.register(index));
            text.append(isNegated ? "-" : "").append(bars).append(name).append(bars);
        }
    }

    private int bitOfSource(int index) {
        int position = index - Recipe.source(opcode, 0);
        return position < 0 ? 0 : 1 << position;
    }

    private void immediate(int codec, long value) {
        switch (codec) {
            case OFFSET -> named(" offset:", value);
            case TWO_OFFSETS -> {
                named(" offset0:", Bits.zeroExtend(value, Byte.SIZE));
                named(" offset1:", value >> Byte.SIZE);
            }
            case CACHE -> {
                text.append((value & MemoryOrdering.FIRST_BIT) == 0 ? "" : chip.isGfx11() ? " glc" : " sc0");
                text.append((value & MemoryOrdering.SECOND_BIT) == 0 ? "" : chip.isGfx11() ? " dlc" : " sc1");
            }
            case CONDITION -> text.append(conditionNames().get((int) value));
            default -> text.append(value < 10 ? Long.toString(value) : "0x" + Long.toHexString(value));
        }
    }

    private List<String> conditionNames() {
        if (Recipe.family(opcode) == SOPC) {
            return SCALAR_CONDITIONS;
        }
        return Recipe.codec(opcode, 1) == FLOAT ? FLOAT_CONDITIONS : INTEGER_CONDITIONS;
    }

    private void named(String name, long value) {
        if (value != 0) {
            text.append(name).append(value);
        }
    }
}
