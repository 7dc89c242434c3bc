package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.PassContext;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Proves an {@link Allocation} right without knowing how it was found.
 *
 * <p>It follows which values each register and slot is sure to hold: a definition or a move replaces them, a clobber takes
 * them away, a phi gives another name to its input, and a join keeps what all its edges bring. Every use must then find its
 * value, in a place that meets its constraint.
 */
final class AllocationChecker {
    private final RegisterFile file;
    private final Allocation allocation;
    private final Timeline timeline;
    private final OperandChecker operands;
    private final @Nullable Contents[] atEntries;
    private final BitSet pending = new BitSet();

    private AllocationChecker(PassContext context, Allocation allocation) {
        this.file = context.function().registers().file();
        this.allocation = allocation;
        this.timeline = allocation.timeline();
        operands = new OperandChecker(context, allocation);
        atEntries = new Contents[timeline.blockCount()];
    }

    /** Throws an {@link IllegalStateException} that names the first fault. */
    static void check(PassContext context, Allocation allocation) {
        AllocationChecker checker = new AllocationChecker(context, allocation);
        checker.operands.checkAll();
        checker.atEntries[0] = new Contents(context.function().registers());
        checker.pending.set(0);
        while (!checker.pending.isEmpty()) {
            for (int block = checker.pending.nextSetBit(0); block >= 0; block = checker.pending.nextSetBit(block + 1)) {
                checker.pending.clear(block);
                checker.visit(block);
            }
        }
    }

    /** Facts are only ever lost, so a use that fails on the way would fail at the end too. */
    private void visit(int index) {
        Contents contents = Objects.requireNonNull(atEntries[index]).copy();
        for (int position = timeline.start(index); position < timeline.end(index); position += Timeline.STEP) {
            run(allocation.movesAt(position), contents);
            Instruction instruction = timeline.instructionAt(position);
            if (instruction != null) {
                checkUses(instruction, position, contents);
                runDefinitions(instruction, position, contents);
            }
            run(allocation.movesAt(position + Timeline.AFTER), contents);
        }
        Block block = timeline.block(index);
        for (int successor = 0; successor < block.successorCount(); successor++) {
            follow(block.successorEdge(successor), contents.copy());
        }
    }

    private void follow(Edge edge, Contents contents) {
        run(allocation.movesOn(edge), contents);
        if (edge.to().hasPhis()) {
            contents.enterPhis(edge);
        }
        int target = timeline.indexOf(edge.to());
        Contents known = atEntries[target];
        if (known == null) {
            atEntries[target] = contents;
        }
        if (known == null || known.meet(contents)) {
            pending.set(target);
        }
    }

    private void run(@Nullable Move first, Contents contents) {
        for (Move move = first; move != null; move = move.next) {
            operands.checkMove(move);
            Instruction recipe = move.recipe;
            contents.write(
                    move.destination, recipe == null ? contents.read(move.source) : contents.whole(recipe.result()));
        }
    }

    private void checkUses(Instruction instruction, int position, Contents contents) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (!Operand.isVirtualUse(instruction.operand(index))) {
                continue;
            }
            int location = instruction.operation() == Operation.SEQUENCE
                    ? file.subRegister(allocation.location(position, 0), (int) instruction.immediate(index + 1))
                    : allocation.location(position, index);
            if (location != Location.NOWHERE
                    && !contents.read(location).containsAll(contents.whole(instruction.register(index)))) {
                throw operands.fault(instruction, index, "may not find its value in " + operands.nameOf(location));
            }
        }
    }

    private void runDefinitions(Instruction instruction, int position, Contents contents) {
        RegisterSet clobbers = instruction.clobbers();
        for (int register = clobbers.next(0); register >= 0; register = clobbers.next(register + 1)) {
            contents.write(register, Set.of());
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            int location = allocation.location(position, index);
            if (Operand.isVirtualDefinition(instruction.operand(index)) && location != Location.NOWHERE) {
                contents.write(location, contents.whole(instruction.register(index)));
            }
        }
    }
}
