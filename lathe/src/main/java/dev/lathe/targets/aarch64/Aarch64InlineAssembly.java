package dev.lathe.targets.aarch64;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.InlineStatement;
import dev.lathe.emit.assembler.MachineParser;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.AssemblyText.Argument;
import dev.lathe.mir.Instruction;
import dev.lathe.object.Output;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.InstructionEmitter;
import org.jspecify.annotations.Nullable;

/** Emits one statement of inline assembly. An output from the flags is a {@code cset} after the text. */
final class Aarch64InlineAssembly extends InlineStatement {
    private static final String SCALAR_MODIFIERS = "bhsdq";

    Aarch64InlineAssembly(Instruction statement, InstructionEmitter emitter, Output output) {
        super(statement, emitter, output, Aarch64Syntax.COMMENT);
    }

    void emit() {
        emitText();
        for (Argument argument : assembly.arguments()) {
            int condition = Aarch64AssemblyConstraints.conditionOf(argument.code());
            if (condition != FlagCondition.NONE && argument.isOutput()) {
                Aarch64Code.write(output, Aarch64Opcodes.CSETW, instruction.register(argument.operand()), condition);
            }
        }
    }

    @Override
    protected @Nullable String spell(Argument argument, String modifier) {
        if (argument.form() == AssemblyText.Form.IMMEDIATE) {
            return spellImmediate(argument, modifier);
        }
        int register = instruction.register(argument.operand());
        if (argument.form() == AssemblyText.Form.MEMORY || modifier.equals("a")) {
            boolean fits = (modifier.isEmpty() || modifier.equals("a")) && Aarch64Registers.GPR.contains(register);
            return fits ? "[" + Aarch64Syntax.general(register, Long.SIZE) + "]" : null;
        }
        if (Aarch64Registers.GPR.contains(register)) {
            return switch (modifier) {
                case "", "x" -> Aarch64Syntax.general(register, Long.SIZE);
                case "w" -> Aarch64Syntax.general(register, Integer.SIZE);
                default -> null;
            };
        }
        int number = Aarch64Registers.encoding(register);
        if (modifier.isEmpty()) {
            return "v" + number;
        }
        return modifier.length() == 1 && SCALAR_MODIFIERS.contains(modifier) ? modifier + number : null;
    }

    /** Where the text wants a register, a zero is the zero register. */
    private @Nullable String spellImmediate(Argument argument, String modifier) {
        String text = spellConstant(argument);
        return switch (modifier) {
            case "" -> argument.code().equals("z") ? "xzr" : text;
            case "w", "x" -> text.equals("0") ? modifier + "zr" : text;
            case "c", "l", "a" -> text;
            case "n" -> spellNegated(argument);
            default -> null;
        };
    }

    @Override
    protected MachineParser newParser(Assembler assembler) {
        return new Aarch64Parser(assembler);
    }

    @Override
    protected void loadNumber(int register, int number) {
        Aarch64Constants.write(output, register, number);
    }
}
