package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86AssemblyConstraints.ANY_POSITION;
import static dev.lathe.targets.x86.X86AssemblyConstraints.NO_POSITION;
import static dev.lathe.targets.x86.X86AssemblyConstraints.stackPosition;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.InlineStatement;
import dev.lathe.emit.assembler.MachineParser;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.AssemblyText.Argument;
import dev.lathe.mir.AssemblyText.Form;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.target.InstructionEmitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Emits one statement of inline assembly: its text with the operands filled in, and around that the instructions for
 * the operands that the allocator does not manage.
 *
 * <p>The x87 stack is empty between the compiler's instructions. So x87 inputs are pushed from memory before the text,
 * and afterwards the outputs are popped into memory, and then the inputs that the text has left. A flag output is a
 * {@code set} instruction after the text.
 */
final class X86InlineAssembly extends InlineStatement {
    private static final int ADDRESS_LENGTH = X86Code.DISPLACEMENT + 1;

    /** The x87 inputs and outputs, each from the top of the stack down. */
    private final List<Argument> stackInputs;

    private final List<Argument> stackOutputs;

    X86InlineAssembly(Instruction instruction, InstructionEmitter emitter, Output output) {
        super(instruction, emitter, output, X86InstructionParser.COMMENT);
        stackInputs = stack(false);
        stackOutputs = stack(true);
    }

    void emit() {
        for (Argument input : stackInputs.reversed()) {
            moveFloat(input, X86Opcodes.FLD32m, X86Opcodes.FLD64m, X86Opcodes.FLD80m);
        }
        emitText();
        collectOutputs();
    }

    @Override
    protected MachineParser newParser(Assembler assembler) {
        return new X86InstructionParser(assembler, assembly.intelSyntax());
    }

    private List<Argument> stack(boolean outputs) {
        List<Argument> stack = new ArrayList<>();
        for (int position = 0; position <= ANY_POSITION; position++) {
            for (Argument argument : assembly.arguments()) {
                if (argument.isOutput() == outputs && stackPosition(argument.code()) == position) {
                    if (position == ANY_POSITION ? stack.size() == ANY_POSITION : stack.size() != position) {
                        throw instruction.unsupported("the x87 operands of assembly must fill the stack from its top");
                    }
                    stack.add(argument);
                }
            }
        }
        return stack;
    }

    private void moveFloat(Argument argument, Opcode single, Opcode twice, Opcode extended) {
        Opcode opcode = argument.bits() == Float.SIZE ? single : argument.bits() == Double.SIZE ? twice : extended;
        X86Emitter.write(address(opcode, argument, 0), output);
    }

    private X86Code address(Opcode opcode, Argument argument, int offset) {
        long[] operands =
                Arrays.copyOfRange(instruction.operands(), argument.operand(), argument.operand() + ADDRESS_LENGTH);
        X86Code code = X86Code.of(instruction.function().newInstruction(opcode, operands));
        code.values[X86Code.DISPLACEMENT] += offset;
        code.displacement = code.displacement == null ? null : code.displacement.plus(offset);
        return code;
    }

    @Override
    protected void loadNumber(int register, int number) {
        X86Emitter.write(new X86Code(X86Opcodes.MOV32ri, X86Registers.encoding(register), number), output);
    }

    private void collectOutputs() {
        for (Argument argument : assembly.arguments()) {
            int condition = X86AssemblyConstraints.conditionOf(argument.code());
            if (condition >= 0 && argument.isOutput()) {
                X86Emitter.write(new X86Code(X86Opcodes.SETCCr, number(argument), condition), output);
            }
        }
        for (Argument result : stackOutputs) {
            moveFloat(result, X86Opcodes.FSTP32m, X86Opcodes.FSTP64m, X86Opcodes.FSTP80m);
        }
        for (Argument input : stackInputs) {
            if (!isPoppedByText(input)) {
                X86Emitter.write(new X86Code(X86Opcodes.FSTPs, 0), output);
            }
        }
    }

    /** An input is taken to be popped if an output or a clobber names its register. */
    private boolean isPoppedByText(Argument input) {
        int position = stackPosition(input.code());
        return input.isTied()
                || (position != ANY_POSITION
                        && (position < stackOutputs.size()
                                || assembly.otherClobbers().stream()
                                        .anyMatch(code -> stackPosition(code) == position)));
    }

    /** The text may leave the assembler in another syntax, and what follows must not depend on that. */
    @Override
    protected void paste(String text, TextOutput printed) {
        boolean switches = assembly.intelSyntax() != printed.intelSyntax();
        printed.text().append(switches ? X86Printer.syntaxDirective(assembly.intelSyntax()) : "");
        super.paste(text, printed);
        if (switches || text.contains("_syntax")) {
            printed.text().append(X86Printer.syntaxDirective(printed.intelSyntax()));
        }
    }

    private int number(Argument argument) {
        return X86Registers.encoding(instruction.register(argument.operand()));
    }

    @Override
    protected @Nullable String spell(Argument argument, String modifier) {
        if (stackPosition(argument.code()) != NO_POSITION) {
            int position = (argument.isOutput() ? stackOutputs : stackInputs).indexOf(argument);
            return marked(position == 0 ? "st" : "st(" + position + ")");
        }
        return switch (argument.form()) {
            case REGISTER -> spellRegister(argument, modifier);
            case IMMEDIATE -> spellImmediate(argument, modifier);
            case MEMORY -> spellMemory(argument, modifier);
        };
    }

    private String marked(String register) {
        return assembly.intelSyntax() ? register : "%" + register;
    }

    private @Nullable String spellRegister(Argument argument, String modifier) {
        int number = number(argument);
        boolean isVector = X86Registers.XMM.contains(instruction.register(argument.operand()));
        int rounded = 1 << Bits.ceilingLog2(argument.bits());
        int natural = isVector ? Math.max(128, rounded) : Math.clamp(rounded, Byte.SIZE, Long.SIZE);
        int bits = switch (modifier) {
            case "", "V", "A", "P" -> natural;
            case "b", "h" -> 8;
            case "w" -> 16;
            case "k" -> 32;
            case "q", "a" -> 64;
            case "x" -> 128;
            case "t" -> 256;
            default -> 0;
        };
        if (bits == 0 || isVector != bits > Long.SIZE || (modifier.equals("h") && number >= 4)) {
            return null;
        }
        String name = modifier.equals("h") ? X86Names.highByte(number) : X86Names.register(number, bits);
        return switch (modifier) {
            case "V" -> name;
            case "A" -> assembly.intelSyntax() ? name : "*%" + name;
            case "a" -> assembly.intelSyntax() ? "[" + name + "]" : "(%" + name + ")";
            default -> marked(name);
        };
    }

    private @Nullable String spellImmediate(Argument argument, String modifier) {
        long operand = instruction.operand(argument.operand());
        boolean isSymbol = Operand.isSymbol(operand);
        String text = spellConstant(argument);
        boolean intel = assembly.intelSyntax();
        boolean isLabel = argument.code().equals(AssemblyText.LABEL_CODE);
        return switch (modifier) {
            case "", "b", "w", "k", "q" -> isLabel ? text : (intel ? isSymbol ? "offset " : "" : "$") + text;
            case "c", "p", "l", "P" -> text;
            case "n" -> spellNegated(argument);
            case "a" -> intel ? (isSymbol ? "[rip + " : "[") + text + "]" : text + (isSymbol ? "(%rip)" : "");
            default -> null;
        };
    }

    private @Nullable String spellMemory(Argument argument, String modifier) {
        if (modifier.length() > 1 || !"bhwkqaPH".contains(modifier)) {
            return null;
        }
        X86Code code = address(X86Opcodes.FLDENVm, argument, modifier.equals("H") ? Long.BYTES : 0);
        if (modifier.equals("P") && code.displacement != null) {
            return symbolic(Objects.requireNonNull(code.displacement.symbol()), code.displacement.addend());
        }
        return X86Printer.address(code, emitter, assembly.intelSyntax());
    }

    /** Puts the addresses of stack objects and nearby symbols into memory operands, which saves their registers. */
    static void foldAddresses(Instruction instruction) {
        RegisterTable registers = instruction.function().registers();
        for (Argument argument : instruction.attachment(AssemblyText.class).arguments()) {
            int base = argument.operand();
            if (argument.form() != Form.MEMORY || !Operand.isVirtual(instruction.operand(base))) {
                continue;
            }
            Instruction source = registers.definition(instruction.register(base));
            boolean isFrame = source.operation() == Operation.FRAME_ADDRESS;
            boolean isNear = source.operation() == Operation.SYMBOL_ADDRESS
                    && source.symbol(1).direct()
                    && source.symbol(1).threadModel() == Symbol.ThreadModel.NONE;
            if ((isFrame || isNear) && Bits.fitsSigned(source.immediate(2), 24)) {
                int offset = (int) source.immediate(2);
                instruction.setOperand(base, isFrame ? source.operand(1) : Operand.physical(X86Registers.RIP));
                instruction.setOperand(
                        base + X86Code.DISPLACEMENT,
                        isFrame ? Operand.immediate(offset) : Operand.withOffset(source.operand(1), offset));
            }
        }
    }
}
