package dev.lathe.targets.riscv;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.InlineStatement;
import dev.lathe.emit.assembler.MachineParser;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Instruction;
import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;
import dev.lathe.target.InstructionEmitter;
import org.jspecify.annotations.Nullable;

/** Spells the operands of inline assembly on RISC-V. */
final class RiscvInlineAssembly extends InlineStatement {
    RiscvInlineAssembly(Instruction instruction, InstructionEmitter emitter, Output output) {
        super(instruction, emitter, output, RiscvInstructionParser.COMMENT);
    }

    @Override
    protected @Nullable String spell(AssemblyText.Argument argument, String modifier) {
        if (argument.form() == AssemblyText.Form.IMMEDIATE) {
            String text = spellConstant(argument);
            return switch (modifier) {
                case "", "c", "l" -> text;
                case "n" -> spellNegated(argument);
                case "z" -> text.equals("0") ? "zero" : text;
                case "i" -> "i";
                default -> null;
            };
        }
        int register = instruction.register(argument.operand());
        String name = RiscvCode.nameOf(register);
        if (argument.form() == AssemblyText.Form.MEMORY) {
            return modifier.isEmpty() ? "0(" + name + ")" : null;
        }
        return switch (modifier) {
            case "", "z" -> name;
            case "i" -> "";
            case "a" -> "0(" + name + ")";
            case "N" -> Integer.toString(RiscvRegisters.encoding(register));
            default -> null;
        };
    }

    @Override
    protected MachineParser newParser(Assembler assembler) {
        return new RiscvInstructionParser(assembler);
    }

    @Override
    protected void loadNumber(int register, int number) {
        RiscvConstants.write(register, number, (opcode, operands) -> RiscvCode.write(output, opcode, operands));
    }

    /** The text's options must not outlast it. */
    @Override
    protected void paste(String text, TextOutput printed) {
        super.paste(text.contains(".option") ? ".option push\n\t" + text + "\n\t.option pop" : text, printed);
    }
}
