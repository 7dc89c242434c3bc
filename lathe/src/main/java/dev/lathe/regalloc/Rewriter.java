package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.PassContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies an {@link Allocation} to the code: replaces virtual registers, inserts moves, and removes phis and copies. */
final class Rewriter {
    private final MachineFunction function;
    private final RegisterTable registers;
    private final RegisterFile file;
    private final AllocationSupport support;
    private final Allocation allocation;
    private final Timeline timeline;
    private final Lifetimes lifetimes;
    private final Builder builder;
    private final MoveWriter writer;
    private final @Nullable DebugEffects debugging;

    private Rewriter(PassContext context, Allocation allocation, Lifetimes lifetimes) {
        function = context.function();
        registers = function.registers();
        file = registers.file();
        support = context.target().allocation();
        this.allocation = allocation;
        this.lifetimes = lifetimes;
        timeline = allocation.timeline();
        builder = new Builder(function);
        debugging = DebugEffects.note(context, allocation, lifetimes);
        writer = new MoveWriter(function, support, builder, debugging);
    }

    static void run(PassContext context, Allocation allocation, Lifetimes lifetimes) {
        Rewriter rewriter = new Rewriter(context, allocation, lifetimes);
        rewriter.registers.leaveSsa();
        for (int block = 0; block < rewriter.timeline.blockCount(); block++) {
            rewriter.rewriteBlock(block);
        }
        if (rewriter.debugging != null) {
            rewriter.debugging.notePhis();
        }
        EdgeMoves.insert(allocation, rewriter.writer, rewriter.builder);
        rewriter.writer.report(context.statistics());
    }

    private void rewriteBlock(int index) {
        Block block = timeline.block(index);
        for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = block.first()) {
            phi.erase();
        }
        for (int position = timeline.start(index); position < timeline.end(index); position += Timeline.STEP) {
            Instruction instruction = timeline.instructionAt(position);
            Instruction following = instruction == null ? block.first() : instruction.next();
            if (instruction != null) {
                Move before = allocation.movesAt(position);
                if (before != null) {
                    builder.before(instruction);
                    writer.write(before);
                }
                rewrite(instruction, position);
            }
            Move after = allocation.movesAt(position + Timeline.AFTER);
            if (after != null) {
                builder.before(Objects.requireNonNull(following));
                if (instruction != null) {
                    builder.setLocation(instruction.location());
                }
                writer.write(after);
            }
        }
    }

    private void rewrite(Instruction instruction, int position) {
        switch (instruction.operation()) {
            case UNDEFINED, SEQUENCE -> instruction.erase();
            case COPY -> expandCopy(instruction, position, locationOf(instruction, position, 0), 1);
            case INSERT_PART -> {
                int part = file.subRegister(allocation.location(position, 0), (int) instruction.immediate(3));
                expandCopy(instruction, position, part, 2);
            }
            default -> replaceOperands(instruction, position);
        }
    }

    private int locationOf(Instruction instruction, int position, int index) {
        long operand = instruction.operand(index);
        if (Operand.isPhysical(operand)) {
            return Operand.register(operand);
        }
        int location = allocation.location(position, index);
        return Location.isRegister(location) ? file.subRegister(location, Operand.subRegister(operand)) : location;
    }

    private void expandCopy(Instruction copy, int position, int destination, int sourceIndex) {
        int source = locationOf(copy, position, sourceIndex);
        if (source != destination) {
            builder.before(copy);
            writer.write(destination, source, Math.min(bytesOf(copy, 0), bytesOf(copy, sourceIndex)));
        }
        copy.erase();
    }

    private int bytesOf(Instruction instruction, int index) {
        return Operand.isPhysical(instruction.operand(index))
                ? support.registerBytes(instruction.register(index))
                : instruction.type(index).bytes();
    }

    private void replaceOperands(Instruction instruction, int position) {
        int folded = -1;
        boolean isTied = instruction.operandCount() > 1
                && TiedOperands.isTied(instruction.operand(0))
                && TiedOperands.partner(instruction, 0) == 1;
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (!Operand.isVirtual(operand)) {
                continue;
            }
            int location = locationOf(instruction, position, index);
            Operand.Constraint constraint = Operand.constraint(operand);
            if (Location.isRegister(location)) {
                instruction.setOperand(index, physicalLike(operand, location));
            } else if (constraint == Operand.Constraint.ANYWHERE || constraint == Operand.Constraint.STACK) {
                instruction.setOperand(index, Operand.frame(Location.slot(function.frame(), location), 0));
            } else if (folded < 0) {
                folded = index;
            }
        }
        if (folded >= 0) {
            fold(instruction, folded, allocation.location(position, folded));
        } else if (isTied && instruction.register(0) != instruction.register(1)) {
            support.untie(instruction);
        }
    }

    private static long physicalLike(long operand, int register) {
        long physical = Operand.physical(register);
        if (TiedOperands.isTied(operand)) {
            physical = Operand.constrained(physical, Operand.Constraint.TIED);
        }
        if (Operand.isEarlyClobber(operand)) {
            return Operand.asEarlyClobber(physical);
        }
        return Operand.isDefinition(operand) ? Operand.asDefinition(physical) : physical;
    }

    private void fold(Instruction instruction, int index, int location) {
        if (Location.isSlot(location)) {
            writer.fold(instruction, index, location);
        } else if (Operand.isDefinition(instruction.operand(index))) {
            instruction.erase();
        } else {
            Instruction load = Objects.requireNonNull(lifetimes.recipeOf(instruction.register(index)));
            support.foldLoad(instruction, index, load);
        }
    }
}
