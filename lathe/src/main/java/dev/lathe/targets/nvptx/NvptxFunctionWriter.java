package dev.lathe.targets.nvptx;

import dev.lathe.emit.assembler.OperandSubstitution;
import dev.lathe.emit.debug.SourceLines;
import dev.lathe.ir.Attributes;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Block;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Prototype;
import dev.lathe.object.TextFragment;
import dev.lathe.support.IntList;
import dev.lathe.target.Onlooker;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes the body of a function that has left SSA, in the order of its blocks. */
final class NvptxFunctionWriter {
    private final MachineFunction function;
    private final NvptxOutput module;
    private final NvptxOperands operands;
    private final @Nullable SourceLines lines;
    private final String flushing;
    private final StringBuilder text = new StringBuilder();
    private int indirectCalls;

    NvptxFunctionWriter(MachineFunction function, NvptxOutput module, @Nullable SourceLines lines) {
        this.lines = lines;
        this.function = function;
        this.module = module;
        operands = new NvptxOperands(function);
        flushing = flushesDenormals(function.attributes()) ? ".ftz" : "";
    }

    private static boolean flushesDenormals(Attributes attributes) {
        String own = attributes.value("denormal-fp-math-f32");
        return (own.isEmpty() ? attributes.value("denormal-fp-math") : own).startsWith("preserve-sign");
    }

    TextFragment write(String header, @Nullable Onlooker onlooker) {
        IntList starts = new IntList();
        if (lines != null) {
            text.append(NvptxDebugging.directive(lines.opening()));
            text.append(NvptxDebugging.startLabel(function.header().number())).append(":\n");
        }
        List<Block> blocks = function.blocks();
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            starts.add(text.length());
            if (block.predecessorCount() > 0) {
                text.append(labelOf(block)).append(":\n");
            }
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                starts.add(text.length());
                write(cursor, index + 1 < blocks.size() ? blocks.get(index + 1) : null);
            }
        }
        if (lines != null) {
            text.append(NvptxDebugging.endLabel(function.header().number())).append(":\n");
        }
        StringBuilder whole = new StringBuilder("\n").append(header).append("\n{\n");
        operands.declareRegisters(whole);
        whole.append('\n');
        if (onlooker != null) {
            announce(onlooker, starts, whole.length());
        }
        whole.append(text).append("}\n");
        return new TextFragment(whole.toString(), operands.symbols());
    }

    /** Where the body starts is known only once it is written, since the registers that it uses are declared first. */
    private void announce(Onlooker onlooker, IntList starts, int bodyStart) {
        int next = 0;
        for (Block block : function.blocks()) {
            onlooker.printing(block, null, bodyStart + starts.get(next++));
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                onlooker.printing(block, cursor, bodyStart + starts.get(next++));
            }
        }
    }

    private String labelOf(Block block) {
        return "$L__BB" + function.header().number() + "_" + block.id();
    }

    private void line(String statement) {
        text.append('\t').append(statement).append(";\n");
    }

    private void write(Instruction instruction, @Nullable Block following) {
        if (lines != null) {
            text.append(NvptxDebugging.directive(lines.rowAt(instruction)));
        }
        Opcode opcode = instruction.opcode();
        switch (instruction.operation()) {
            case PARAMETERS, UNDEFINED -> {}
            case COPY -> copy(instruction.operand(0), instruction.operand(1));
            case JUMP -> jump(instruction.block().successor(0), following);
            // Otherwise ptxas would take the next block for a successor, and threads might wait for each other there.
            case UNREACHABLE -> line("exit");
            case INLINE_ASSEMBLY -> writeAssembly(instruction);
            default -> {
                if (opcode == NvptxOpcodes.BRANCH) {
                    branch(instruction, following);
                } else if (opcode == NvptxOpcodes.CALL_BEGIN) {
                    beginCall(instruction.attachment(Prototype.class));
                } else if (opcode == NvptxOpcodes.CALL) {
                    call(instruction);
                } else if (opcode == NvptxOpcodes.CALL_END) {
                    text.append("\t}\n");
                } else {
                    writeRow(instruction);
                }
            }
        }
    }

    private void copy(long to, long from) {
        line("mov" + operands.typeOf(Operand.register(to)) + " " + operands.spell(to) + ", " + operands.spell(from));
    }

    private void jump(Block target, @Nullable Block following) {
        if (target != following) {
            line("bra " + labelOf(target));
        }
    }

    private void branch(Instruction branch, @Nullable Block following) {
        Block block = branch.block();
        boolean inverts = block.successor(0) == following;
        line((inverts ? "@!" : "@") + operands.spell(branch.operand(0)) + " bra "
                + labelOf(block.successor(inverts ? 1 : 0)));
        jump(block.successor(inverts ? 0 : 1), following);
    }

    private void writeRow(Instruction instruction) {
        for (String processor : NvptxOpcodes.TABLE.features(instruction.opcode())) {
            if (!module.processor().includes(processor)) {
                throw instruction.unsupported("this operation needs " + processor);
            }
        }
        StringBuilder row = new StringBuilder();
        NvptxTemplates.ALL.print(
                instruction.opcode().id(), row, index -> row.append(operands.spell(instruction, index)));
        if (instruction.attachment() instanceof MemoryAccess) {
            row.insert(row.indexOf("."), NvptxQualifiers.of(instruction));
        }
        text.append(row.toString().stripTrailing().replace("~", flushing)).append(";\n");
    }

    // A call has a scope of its own, for the variables of its arguments and its result.

    private void beginCall(Prototype prototype) {
        text.append("\t{\n");
        List<NvptxParameter> parameters = NvptxParameter.of(prototype, false);
        for (int index = 0; index < parameters.size(); index++) {
            line(parameters.get(index).declaration(NvptxParameter.argumentName(index)));
        }
        for (NvptxParameter result : NvptxParameter.resultOf(prototype)) {
            line(result.declaration(NvptxParameter.CALL_RESULT));
        }
    }

    /** A callee that was declared with another type can only be called through its address. */
    private void call(Instruction call) {
        Prototype prototype = call.attachment(CallSite.class).prototype();
        String type = NvptxParameter.typeOf(prototype);
        String callee = operands.spell(call.operand(0));
        boolean isNamed = Operand.isSymbol(call.operand(0));
        String typeLabel = "";
        if (!isNamed || !module.hasType(call.symbol(0), type)) {
            if (isNamed) {
                line(".reg .b64 %callee");
                line("mov.b64 %callee, " + callee);
                callee = "%callee";
            }
            typeLabel = "$prototype" + indirectCalls++;
            line(typeLabel + ": .callprototype " + type);
        }
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        for (int index = 0, count = NvptxParameter.of(prototype, false).size(); index < count; index++) {
            arguments.add(NvptxParameter.argumentName(index));
        }
        String result = prototype.results().isEmpty() ? "" : "(" + NvptxParameter.CALL_RESULT + "), ";
        line("call " + result + callee + ", " + arguments + (typeLabel.isEmpty() ? "" : ", " + typeLabel));
    }

    // Inline PTX.

    /** No allocator has put a tied input into its output's register, so a copy does. */
    private void writeAssembly(Instruction assembly) {
        long[] places = assembly.operands();
        int output = 0;
        for (int index = 0; index < places.length; index++) {
            if (isTied(places[index]) && !Operand.isDefinition(places[index])) {
                while (!isTied(places[output])) {
                    output++;
                }
                copy(places[output], places[index]);
                places[index] = places[output++];
            }
        }
        String expanded = OperandSubstitution.expand(assembly, "//", (argument, modifier) -> {
            String place = operands.spell(places[argument.operand()]);
            if (!modifier.isEmpty()) {
                return null;
            }
            return argument.form() == AssemblyText.Form.MEMORY ? "[" + place + "]" : place;
        });
        text.append('\t').append(expanded).append('\n');
    }

    private static boolean isTied(long operand) {
        return Operand.isRegister(operand) && Operand.constraint(operand) == Operand.Constraint.TIED;
    }
}
