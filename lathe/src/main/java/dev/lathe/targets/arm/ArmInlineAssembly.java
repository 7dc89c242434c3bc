package dev.lathe.targets.arm;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.InlineStatement;
import dev.lathe.emit.assembler.MachineParser;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.object.Output;
import dev.lathe.support.Bits;
import dev.lathe.target.InstructionEmitter;
import org.jspecify.annotations.Nullable;

/** Spells the operands of a statement of inline assembly on ARM. */
final class ArmInlineAssembly extends InlineStatement {
    ArmInlineAssembly(Instruction instruction, InstructionEmitter emitter, Output output) {
        super(instruction, emitter, output, ArmInstructionParser.COMMENT);
    }

    @Override
    protected @Nullable String spell(AssemblyText.Argument argument, String modifier) {
        return switch (argument.form()) {
            case REGISTER -> spellRegister(instruction.register(argument.operand()), modifier);
            case IMMEDIATE -> spellImmediate(argument, modifier);
            case MEMORY -> {
                String base = ArmOperands.nameOf(instruction.register(argument.operand()));
                yield modifier.equals("m")
                        ? base
                        : modifier.isEmpty() || modifier.equals("a") ? "[" + base + "]" : null;
            }
        };
    }

    private static @Nullable String spellRegister(int register, String modifier) {
        if (ArmRegisters.PAIR.contains(register)) {
            return switch (modifier) {
                case "", "Q" -> ArmOperands.nameOf(ArmRegisters.FILE.subRegister(register, ArmRegisters.LOW));
                case "R", "H" -> ArmOperands.nameOf(ArmRegisters.FILE.subRegister(register, ArmRegisters.HIGH));
                default -> null;
            };
        }
        return switch (modifier) {
            case "", "P", "Q" -> ArmOperands.nameOf(register);
            case "R", "H" -> register < ArmRegisters.R12 ? ArmOperands.nameOf(register + 1) : null;
            case "a" -> "[" + ArmOperands.nameOf(register) + "]";
            default -> null;
        };
    }

    private @Nullable String spellImmediate(AssemblyText.Argument argument, String modifier) {
        boolean isNumber = Operand.isImmediate(instruction.operand(argument.operand()));
        long value = isNumber ? instruction.immediate(argument.operand()) : 0;
        return switch (modifier) {
            case "" -> (isNumber ? "#" : "") + spellConstant(argument);
            case "c", "l", "a" -> spellConstant(argument);
            case "n" -> spellNegated(argument);
            case "B" -> isNumber ? Long.toString(~value) : null;
            case "L" -> isNumber ? Long.toString(Bits.zeroExtend(value, Short.SIZE)) : null;
            default -> null;
        };
    }

    @Override
    protected MachineParser newParser(Assembler assembler) {
        return new ArmInstructionParser(assembler);
    }

    @Override
    protected void loadNumber(int register, int number) {
        ArmCode.of(output).loadConstant(register, number);
    }
}
