package dev.lathe.emit.assembler;

import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.target.InstructionEmitter;
import org.jspecify.annotations.Nullable;

/**
 * Emits one statement of inline assembly: fills in its operands, and assembles the text or pastes it. A machine says
 * how it spells operands.
 */
public abstract class InlineStatement {
    protected final Instruction instruction;
    protected final AssemblyText assembly;
    protected final InstructionEmitter emitter;
    protected final Output output;
    private final String comment;

    /** Here {@code comment} is what starts a comment in the machine's assembly. */
    protected InlineStatement(Instruction instruction, InstructionEmitter emitter, Output output, String comment) {
        this.instruction = instruction;
        this.emitter = emitter;
        this.output = output;
        this.comment = comment;
        assembly = instruction.attachment(AssemblyText.class);
    }

    /** The text of an argument under a modifier, which may be empty; null if the two do not go together. */
    protected abstract @Nullable String spell(AssemblyText.Argument argument, String modifier);

    protected abstract MachineParser newParser(Assembler assembler);

    /** Writes code that puts a small number in a register, and changes nothing else. */
    protected abstract void loadNumber(int register, int number);

    /** Prints the text. A machine overrides it if the text can change a mode of the assembler. */
    protected void paste(String text, TextOutput printed) {
        printed.text().append('\t').append(text).append('\n');
    }

    public final void emitText() {
        String text = OperandSubstitution.expand(instruction, comment, this::spell);
        if (output instanceof ObjectOutput bytes) {
            Assembler.assemble(
                    OperandSubstitution.scanner(instruction, text, comment), emitter, bytes, this::newParser);
        } else if (!text.isBlank()) {
            print(text, (TextOutput) output);
        }
        for (AssemblyText.Argument argument : assembly.arguments()) {
            if (argument.code().equals(AssemblyText.EXIT_CODE)) {
                joinExits(instruction.register(argument.operand()));
            }
        }
    }

    /** The text may leave the assembler in another section, and what follows must not depend on that. */
    private void print(String text, TextOutput printed) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isSymbol(instruction.operand(index))) {
                printed.keep(instruction.symbol(index));
            }
        }
        paste(text, printed);
        if (text.contains(".section") || text.contains(".text") || text.contains(".data") || text.contains(".bss")) {
            printed.switchTo(printed.section());
        }
    }

    private void joinExits(int exit) {
        Symbol end = output.newLabel();
        int taken = 0;
        for (AssemblyText.Argument label : assembly.arguments()) {
            if (label.code().equals(AssemblyText.LABEL_CODE)) {
                loadNumber(exit, taken++);
                emitter.jump(end, output);
                output.define(instruction.symbol(label.operand()));
            }
        }
        loadNumber(exit, taken);
        output.define(end);
    }

    /** An argument that is a number, a symbol or a label, without any mark before it. */
    protected final String spellConstant(AssemblyText.Argument argument) {
        long operand = instruction.operand(argument.operand());
        return Operand.isSymbol(operand)
                ? symbolic(instruction.symbol(argument.operand()), Operand.offset(operand))
                : Long.toString(instruction.immediate(argument.operand()));
    }

    /** What the modifier {@code n} gives; null for a symbol. */
    protected final @Nullable String spellNegated(AssemblyText.Argument argument) {
        boolean isNumber = Operand.isImmediate(instruction.operand(argument.operand()));
        return isNumber ? Long.toString(-instruction.immediate(argument.operand())) : null;
    }

    protected static String symbolic(Symbol symbol, long offset) {
        return OperandSubstitution.spell(symbol) + (offset == 0 ? "" : (offset > 0 ? "+" : "") + offset);
    }
}
