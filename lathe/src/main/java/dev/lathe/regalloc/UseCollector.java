package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what each instruction demands: gives variables their uses, reserves fixed registers, and lists the transfers. */
final class UseCollector {
    private final RegisterTable registers;
    private final Timeline timeline;
    private final Lifetimes lifetimes;
    private final Occupancy occupancy;
    private final Allocation allocation;
    private final List<Transfer> transfers = new ArrayList<>();

    private int position;
    private float cost;

    private UseCollector(Allocation allocation, Lifetimes lifetimes, Occupancy occupancy) {
        this.registers = allocation.function().registers();
        this.timeline = allocation.timeline();
        this.lifetimes = lifetimes;
        this.occupancy = occupancy;
        this.allocation = allocation;
    }

    static List<Transfer> run(Allocation allocation, Lifetimes lifetimes, Occupancy occupancy) {
        UseCollector collector = new UseCollector(allocation, lifetimes, occupancy);
        for (int block = 0; block < collector.timeline.blockCount(); block++) {
            collector.visitBlock(block);
        }
        return collector.transfers;
    }

    private void visitBlock(int block) {
        position = timeline.start(block);
        cost = timeline.cost(block);
        for (Instruction phi = timeline.block(block).first(); phi != null && phi.isPhi(); phi = phi.next()) {
            visitPhi(phi);
        }
        for (; position < timeline.end(block); position += Timeline.STEP) {
            Instruction instruction = timeline.instructionAt(position);
            if (instruction != null) {
                visit(instruction);
            }
        }
    }

    private void visitPhi(Instruction phi) {
        Variable variable = lifetimes.variableOf(phi.result());
        for (int index = 1; index < phi.operandCount(); index++) {
            if (lifetimes.isCoalesced(phi, index, variable)) {
                continue;
            }
            int input = phi.register(index);
            Edge edge = phi.block().predecessorEdge(index - 1);
            Use destination = addDestination(variable, position, timeline.cost(edge));
            Use source = null;
            if (!lifetimes.isRemadeForTransfers(input, phi)) {
                source = addSource(input, timeline.departure(edge) + 1, destination.cost);
                source.pairWith(destination, 0);
            }
            transfers.add(new Transfer(input, source, destination, variable, Operand.NO_REGISTER, position, edge));
        }
    }

    private void visit(Instruction instruction) {
        if (instruction.operation() == Operation.SEQUENCE) {
            visitSequence(instruction);
            return;
        }
        Use lastRead = null;
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtualUse(instruction.operand(index))) {
                lastRead = visitUse(instruction, index);
            }
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtualDefinition(instruction.operand(index))) {
                Use write = visitDefinition(instruction, index);
                if (write != null && lastRead != null && instruction.operation() != Operation.TARGET) {
                    pairEndsOfCopy(instruction, write, lastRead);
                }
            }
        }
        if (instruction.attachment() != null) {
            occupancy.reserveAll(instruction.clobbers(), position + Timeline.CLOBBER, position + Timeline.WRITE);
        }
    }

    private static void pairEndsOfCopy(Instruction instruction, Use write, Use read) {
        if (instruction.isCopy()) {
            write.pairWith(read, Operand.subRegister(instruction.operand(1)));
        } else if (instruction.operation() == Operation.INSERT_PART) {
            read.partner = write;
            read.part = (int) instruction.immediate(3);
        }
    }

    private void visitSequence(Instruction sequence) {
        Variable tuple = lifetimes.variableOf(sequence.result());
        Use write = new Use(Use.Kind.WRITE, Use.Memory.NEVER, position, position + Timeline.AFTER, cost);
        write.operand = 0;
        tuple.addUse(write);
        for (int index = 1; index < sequence.operandCount(); index += 2) {
            int value = sequence.register(index);
            int part = (int) sequence.immediate(index + 1);
            Use destination = addDestination(tuple, position, cost);
            destination.part = -part;
            Use source = null;
            if (!lifetimes.isRemadeForTransfers(value, sequence)) {
                source = addSource(value, position, cost);
                source.pairWith(destination, part);
            }
            transfers.add(new Transfer(value, source, destination, tuple, Operand.NO_REGISTER, position, null));
        }
    }

    private @Nullable Use visitUse(Instruction instruction, int index) {
        long operand = instruction.operand(index);
        Operand.Constraint constraint = Operand.constraint(operand);
        if (constraint == Operand.Constraint.FIXED) {
            visitFixedUse(instruction, index);
            return null;
        }
        if (constraint == Operand.Constraint.TIED) {
            return null;
        }
        int shared = TiedOperands.sharedDefinition(registers, instruction, index);
        Variable variable = lifetimes.variableOf(instruction.register(shared >= 0 ? shared : index));
        return addOperand(
                variable, operand, index, new Use(Use.Kind.READ, memoryFor(operand), position, position + 1, cost));
    }

    private @Nullable Use visitDefinition(Instruction instruction, int index) {
        long operand = instruction.operand(index);
        if (Operand.constraint(operand) == Operand.Constraint.FIXED) {
            visitFixedDefinition(instruction, index);
            return null;
        }
        Variable variable = lifetimes.find(Operand.register(operand));
        if (variable == null) {
            return null;
        }
        boolean isTied = TiedOperands.isTied(operand);
        Use write = new Use(
                isTied ? Use.Kind.UPDATE : Use.Kind.WRITE,
                memoryFor(operand),
                Lifetimes.writeStart(instruction, operand, position),
                Lifetimes.writeEnd(instruction, position),
                cost);
        if (isTied) {
            write.tiedOperand = TiedOperands.partner(instruction, index);
            int value = instruction.register(write.tiedOperand);
            if (lifetimes.variableOf(value) == variable) {
                write.cost = 2 * cost;
            } else {
                Use source = addSource(value, position, cost);
                source.pairWith(write, 0);
                transfers.add(new Transfer(value, source, write, variable, Operand.NO_REGISTER, position, null));
            }
        }
        return addOperand(variable, operand, index, write);
    }

    private static Use.Memory memoryFor(long operand) {
        return switch (Operand.constraint(operand)) {
            case ANYWHERE, STACK -> Use.Memory.ALWAYS;
            case REGISTER, TIED, FIXED ->
                Operand.subRegister(operand) != 0 || Operand.isEarlyClobber(operand)
                        ? Use.Memory.NEVER
                        : Use.Memory.IF_FOLDED;
        };
    }

    private static @Nullable Use addOperand(Variable variable, long operand, int index, Use use) {
        use.operand = index;
        if (use.memory == Use.Memory.ALWAYS) {
            variable.recipe = null;
        }
        if (Operand.constraint(operand) == Operand.Constraint.STACK) {
            variable.addStackUse(use);
            return null;
        }
        variable.addUse(use);
        return use;
    }

    private void visitFixedUse(Instruction instruction, int index) {
        int register = claimFixed(instruction, index);
        int value = instruction.register(index);
        if (occupancy.isFixed(register, position)) {
            for (int other = 0; other < index; other++) {
                if (instruction.operand(other) == instruction.operand(index)) {
                    return;
                }
            }
            throw instruction.unsupported("two operands need register '" + nameOf(register) + "'");
        }
        occupancy.reserve(register, position, position + 1);
        Use source = null;
        if (!lifetimes.isRemadeForTransfers(value, instruction)) {
            source = addSource(value, position, cost);
            source.fixedRegister = register;
            Variable variable = lifetimes.variableOf(value);
            if (canShare(instruction, register) && variable.valueAt(position) == value) {
                variable.addFixedCopy(position, register);
            }
        }
        transfers.add(new Transfer(value, source, null, null, register, position, null));
    }

    /** Whether a value that lives on may stay in the register that the instruction reads it from. */
    private static boolean canShare(Instruction instruction, int register) {
        if (instruction.clobbers().contains(register)) {
            return false;
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isEarlyClobber(instruction.operand(index))) {
                return false;
            }
        }
        return true;
    }

    private void visitFixedDefinition(Instruction instruction, int index) {
        int register = claimFixed(instruction, index);
        if (occupancy.isFixed(register, position + Timeline.WRITE)) {
            throw instruction.unsupported("two results need register '" + nameOf(register) + "'");
        }
        Block block = instruction.block();
        boolean isHead = position == timeline.start(timeline.indexOf(block));
        boolean isEarly = isHead || Operand.isEarlyClobber(instruction.operand(index));
        occupancy.reserve(
                register, isEarly ? position : position + Timeline.WRITE, Lifetimes.writeEnd(instruction, position));
        // The unwinder writes a landing pad's results before any move of the edge can run.
        for (int edge = 0; isHead && edge < block.predecessorCount(); edge++) {
            int call = Timeline.before(timeline.departure(block.predecessorEdge(edge)));
            occupancy.reserve(register, call + Timeline.CLOBBER, call + Timeline.WRITE);
        }
        int value = instruction.register(index);
        Variable variable = lifetimes.find(value);
        if (variable != null) {
            int birth = lifetimes.birthOf(value);
            Use destination = addDestination(variable, birth, cost);
            destination.fixedRegister = register;
            Edge edge = instruction.isTerminator() ? block.successorEdge(0) : null;
            transfers.add(new Transfer(value, null, destination, variable, register, birth, edge));
        }
    }

    private int claimFixed(Instruction instruction, int index) {
        int register = Operand.fixedRegister(instruction.operand(index));
        // A result that nothing uses is a clobber, and the frame's business.
        if (occupancy.isReserved(register) && registers.useCount(instruction.register(index)) > 0) {
            throw instruction.unsupported("register '" + nameOf(register) + "' is reserved in this function");
        }
        allocation.setLocation(position, index, register);
        return register;
    }

    private String nameOf(int register) {
        return registers.file().register(register).name();
    }

    private Use addSource(int value, int boundary, float moveCost) {
        Use source = new Use(Use.Kind.SOURCE, Use.Memory.ALWAYS, boundary - 1, boundary, moveCost);
        lifetimes.variableOf(value).addUse(source);
        return source;
    }

    private static Use addDestination(Variable variable, int boundary, float moveCost) {
        Use destination = new Use(Use.Kind.DESTINATION, Use.Memory.ALWAYS, boundary, boundary + 1, moveCost);
        variable.addUse(destination);
        return destination;
    }
}
