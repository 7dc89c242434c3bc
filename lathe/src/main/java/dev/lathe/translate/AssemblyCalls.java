package dev.lathe.translate;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.Operand;
import dev.lathe.object.Symbol;
import dev.lathe.target.AssemblyConstraints;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the calls of inline assembly in one walk, and the ways by which control leaves them. */
final class AssemblyCalls {
    private final BodyTranslator walk;
    private final Translation translation;
    private final Builder builder;
    private final AssemblyConstraints machine;

    AssemblyCalls(BodyTranslator walk, AssemblyConstraints machine) {
        this.walk = walk;
        this.machine = machine;
        translation = walk.translation;
        builder = translation.builder;
    }

    /** A {@code call} or an {@code invoke}, where {@code unwinding} is where its exceptions go. */
    void call(IrInstruction call, @Nullable Unwinding unwinding) {
        InlineAssemblyTranslation statement = statement(call);
        Instruction instruction = statement.emit(arguments(call), List.of());
        if (unwinding != null && assemblyOf(call).unwinds()) {
            unwinding.guard(instruction);
        }
        walk.values.setFields(call, statement.results());
    }

    /**
     * A {@code callbr}. Each label gets a block of its own, so that no phi depends on an edge that takes no moves.
     *
     * <p>Results do not cross such edges. So a statement that has outputs keeps its labels to itself, and tells by one
     * more output which of them it reached.
     */
    void branch(IrInstruction call, IrBlock from) {
        List<Symbol> labels = new ArrayList<>();
        for (int index = 1; index < call.blockCount(); index++) {
            labels.add(translation.function.newLabel("goto"));
        }
        InlineAssemblyTranslation statement = statement(call);
        Instruction instruction = statement.emit(arguments(call), labels);
        int exit = statement.exitTaken();
        if (exit != Operand.NO_REGISTER || labels.isEmpty()) {
            walk.values.setFields(call, statement.results());
            dispatch(call, from, exit);
            return;
        }
        instruction.setFlags(instruction.flags() | InstructionFlags.ENDS_BLOCK);
        for (int index = 0; index < call.blockCount(); index++) {
            Block onward = translation.function.newBlock();
            onward.setLabel(index == 0 ? null : labels.get(index - 1));
            Edge.Kind kind = index == 0 ? Edge.Kind.NORMAL : Edge.Kind.INDIRECT;
            instruction.block().addSuccessor(onward, 1f / call.blockCount(), kind);
            translation.begin(onward);
            walk.entrances.jump(from, call.block(index));
        }
    }

    private void dispatch(IrInstruction call, IrBlock from, int exit) {
        int last = call.blockCount() - 1;
        for (int index = 0; index < last; index++) {
            Block taken = translation.function.newBlock();
            Block rest = translation.function.newBlock();
            int matches = builder.compare(Predicate.EQ, exit, builder.constant(builder.type(exit), index));
            builder.branch(matches, taken, rest, 0.5f);
            translation.begin(taken);
            walk.entrances.jump(from, call.block(index));
            translation.begin(rest);
        }
        walk.entrances.jump(from, call.block(last));
    }

    private InlineAssemblyTranslation statement(IrInstruction call) {
        return new InlineAssemblyTranslation(translation, machine, call, assemblyOf(call));
    }

    private static InlineAssembly assemblyOf(IrInstruction call) {
        return (InlineAssembly) call.operand(0);
    }

    private int[] arguments(IrInstruction call) {
        int[] arguments = new int[call.callDetail().argumentCount()];
        for (int index = 0; index < arguments.length; index++) {
            int[] fields = walk.values.fieldsOf(call.operand(1 + index));
            if (fields.length != 1) {
                throw new UnsupportedInputException(null, "an aggregate can only be passed to assembly in memory");
            }
            arguments[index] = fields[0];
        }
        return arguments;
    }
}
