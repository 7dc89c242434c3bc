package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Code.ABSENT;
import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.object.Architecture;
import dev.lathe.object.Expression;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import dev.lathe.target.OperandKind;
import dev.lathe.targets.x86.X86Template.Style;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints one instruction by its row's template, in AT&amp;T or Intel syntax. */
final class X86Printer {
    /** Parsed at first use, two for each opcode. Workers may race to fill an entry, with equal and immutable values. */
    private static final @Nullable X86Template[] TEMPLATES = new X86Template[2 * TABLE.size()];

    private final X86Code instruction;
    private final TextOutput output;
    private final StringBuilder text;
    private final boolean intel;

    private X86Printer(X86Code instruction, TextOutput output, boolean intel) {
        this.instruction = instruction;
        this.output = output;
        this.text = output.text();
        this.intel = intel;
    }

    static void print(X86Code instruction, TextOutput output) {
        if (output.intelSyntax() && (isAmbiguous(instruction.displacement) || isAmbiguous(instruction.immediate))) {
            // Intel syntax has no way to say that a name such as rax or offset is a symbol.
            output.text().append(syntaxDirective(false));
            new X86Printer(instruction, output, false).printLine();
            output.text().append(syntaxDirective(true));
        } else {
            new X86Printer(instruction, output, output.intelSyntax()).printLine();
        }
    }

    static String syntaxDirective(boolean intel) {
        return intel ? "\t.intel_syntax noprefix\n" : "\t.att_syntax\n";
    }

    /** The text of the address that is an instruction's only operand. */
    static String address(X86Code instruction, Architecture architecture, boolean intel) {
        TextOutput output = new TextOutput(architecture, 0, intel);
        new X86Printer(instruction, output, intel).printOperand(0);
        return output.text().toString();
    }

    private static boolean isAmbiguous(@Nullable Expression value) {
        return value != null
                && value.symbol() != null
                && X86Names.isAmbiguousInIntelSyntax(value.symbol().name());
    }

    private X86Template template() {
        int slot = 2 * instruction.opcode.id() + (intel ? 1 : 0);
        X86Template template = TEMPLATES[slot];
        if (template == null) {
            template = X86Template.parse(
                    X86Templates.ALL.of(instruction.opcode.id()).getFirst(), intel ? Style.INTEL : Style.ATT);
            TEMPLATES[slot] = template;
        }
        return template;
    }

    private void printLine() {
        X86Template template = template();
        text.append(instruction.locked ? "\tlock " : "\t").append(template.head());
        if (template.condition() >= 0) {
            int condition = (int) instruction.values[template.condition()];
            text.append(X86Condition.spellings(condition).getFirst()).append(template.tail());
        }
        List<Integer> operands = template.operands();
        for (int position = 0; position < operands.size(); position++) {
            text.append(position > 0 ? ", " : template.indirect() ? "\t*" : "\t");
            printOperand(operands.get(position));
        }
        text.append('\n');
    }

    private void printOperand(int index) {
        if (index == X86Template.STACK_TOP) {
            printRegister("st");
            return;
        }
        OperandKind kind = TABLE.kind(instruction.opcode, index);
        if (kind.sort() == OperandKind.Sort.REGISTER) {
            printRegister(X86Names.register((int) instruction.values[index], X86Names.writtenBits(kind)));
        } else if (kind.sort() == OperandKind.Sort.IMMEDIATE) {
            printImmediate(index, kind);
        } else {
            printAddress(index, kind);
        }
    }

    private void printRegister(String name) {
        text.append(intel ? "" : "%").append(name);
    }

    private void printImmediate(int index, OperandKind kind) {
        Expression value = instruction.immediate;
        if (kind.codec() == X86Formats.STACK_REGISTER) {
            printRegister("st(" + instruction.values[index] + ")");
        } else if (kind.codec() == X86Formats.RELATIVE) {
            printTarget(Objects.requireNonNull(value));
        } else if (value != null) {
            text.append(intel ? "offset " : "$");
            output.print(value);
        } else {
            // Assemblers take a byte as unsigned in some instructions and as signed in others; below 128 both agree.
            long constant = instruction.constant(index, kind);
            text.append(intel ? "" : "$").append(kind.bits() == Byte.SIZE ? constant & 0xFF : constant);
        }
    }

    private void printTarget(Expression target) {
        Symbol symbol = target.symbol();
        boolean needsStub = symbol != null && !symbol.direct() && target.modifier() == SymbolModifier.NONE;
        output.print(symbol != null && needsStub ? Expression.of(symbol, SymbolModifier.PLT, target.addend()) : target);
    }

    private void printAddress(int start, OperandKind kind) {
        int base = (int) instruction.values[start + X86Code.BASE];
        int index = (int) instruction.values[start + X86Code.INDEX];
        int scale = (int) instruction.values[start + X86Code.SCALE];
        int indexBits = instruction.opcode.operands().get(start + X86Code.INDEX).bits();
        String baseName = base == ABSENT ? "" : base == X86Code.RIP ? "rip" : X86Names.register(base, Long.SIZE);
        String indexName = index == ABSENT ? "" : X86Names.register(index, indexBits);
        if (intel && kind.bits() > 0) {
            text.append(X86Names.size(kind.bits())).append(" ptr ");
        }
        if (scale >> X86Code.SEGMENT_SHIFT != 0) {
            printRegister(X86Code.SEGMENTS.get(scale >> X86Code.SEGMENT_SHIFT));
            text.append(':');
        }
        long displacement = instruction.values[start + X86Code.DISPLACEMENT];
        if (intel) {
            printIntelAddress(baseName, indexName, scale & 0xFF, displacement);
        } else {
            printAttAddress(baseName, indexName, scale & 0xFF, displacement);
        }
    }

    private void printAttAddress(String base, String index, int scale, long displacement) {
        boolean hasRegisters = !base.isEmpty() || !index.isEmpty();
        if (instruction.displacement != null) {
            output.print(instruction.displacement);
        } else if (displacement != 0 || !hasRegisters) {
            text.append(displacement);
        }
        if (hasRegisters) {
            text.append(base.isEmpty() ? "(" : "(%").append(base);
            if (!index.isEmpty()) {
                text.append(",%").append(index).append(',').append(scale);
            }
            text.append(')');
        }
    }

    private void printIntelAddress(String base, String index, int scale, long displacement) {
        text.append('[').append(base);
        if (!index.isEmpty()) {
            text.append(base.isEmpty() ? "" : " + ").append(scale).append('*').append(index);
        }
        boolean hasRegisters = !base.isEmpty() || !index.isEmpty();
        if (instruction.displacement != null) {
            text.append(hasRegisters ? " + " : "");
            output.print(instruction.displacement);
        } else if (!hasRegisters) {
            text.append(displacement);
        } else if (displacement != 0) {
            text.append(displacement < 0 ? " - " : " + ").append(Math.abs(displacement));
        }
        text.append(']');
    }
}
