package dev.lathe.translate;

import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;

/** Builds the branches and loops within what is one instruction in IR. Each leaves the builder in the block after it. */
final class Detours {
    private final Translation translation;
    private final Builder builder;

    Detours(Translation translation) {
        this.translation = translation;
        builder = translation.builder;
    }

    /** What {@code value} builds, on a way that is only taken if the condition holds; or else {@code otherwise}. */
    int computeIf(int condition, IntSupplier value, int otherwise) {
        if (translation.registers.isConstant(condition)) {
            return translation.registers.isConstant(condition, 0) ? otherwise : value.getAsInt();
        }
        Block taken = translation.function.newBlock();
        Block join = translation.function.newBlock();
        builder.branch(condition, taken, join, 0.5f);
        translation.begin(taken);
        int computed = value.getAsInt();
        builder.jump(join);
        translation.begin(join);
        return translation.merge(join, new int[] {otherwise, computed});
    }

    /** Builds {@code action} on a way that is only taken if the condition holds. */
    void runIf(int condition, Runnable action) {
        computeIf(
                condition,
                () -> {
                    action.run();
                    return condition;
                },
                condition);
    }

    /** Builds a loop that runs {@code action} with each number below {@code count}. */
    void repeat(int count, IntConsumer action) {
        MachineType type = builder.type(count);
        Block header = translation.function.newBlock();
        Block body = translation.function.newBlock();
        Block exit = translation.function.newBlock();
        builder.jump(header);
        translation.begin(header);
        Instruction counter = builder.phi(header, type);
        counter.addOperand(use(builder.constant(type, 0)));
        builder.branch(builder.compare(Predicate.NE, counter.result(), count), body, exit, 0.5f);
        translation.begin(body);
        action.accept(counter.result());
        counter.addOperand(use(builder.binaryWith(Operation.ADD, counter.result(), 1)));
        builder.jump(header);
        translation.begin(exit);
    }
}
