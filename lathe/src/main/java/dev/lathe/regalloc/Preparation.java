package dev.lathe.regalloc;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Brings a function into the shape that the allocator assumes. It stays in SSA.
 *
 * <ul>
 *   <li>A block that cannot be reached is gone, or empty if its address is taken.
 *   <li>The results of a terminator arrive in a block of their own, without phis.
 *   <li>Both ends of a transfer are whole registers that can be moved to each other; copies see to that.
 *   <li>An undefined value is defined right before each instruction that needs a place for it.
 *   <li>No other copies are left, unless their classes are too different.
 * </ul>
 */
final class Preparation {
    private final MachineFunction function;
    private final RegisterTable registers;
    private final RegisterFile file;
    private final Builder builder;
    private final List<Instruction> copies = new ArrayList<>();

    private Preparation(MachineFunction function) {
        this.function = function;
        registers = function.registers();
        file = registers.file();
        builder = new Builder(function);
    }

    static void run(MachineFunction function) {
        Preparation preparation = new Preparation(function);
        preparation.clearUnreachableBlocks();
        preparation.isolateResultsOfTerminators();
        for (Block block : function.blocks()) {
            preparation.prepare(block);
        }
        preparation.propagateCopies();
        RigidEdges.isolatePhis(function);
    }

    static RegisterClass classOf(RegisterTable registers, int value) {
        return Objects.requireNonNull(registers.registerClass(value), "a register has no class");
    }

    /** The class for one register that replaces two, or null if that would cost more freedom than a move is worth. */
    static @Nullable RegisterClass jointClass(RegisterFile file, RegisterClass first, RegisterClass second) {
        RegisterClass common = file.common(first, second);
        return common != null && 4 * common.size() >= 3 * Math.max(first.size(), second.size()) ? common : null;
    }

    private void clearUnreachableBlocks() {
        BlockOrder order = BlockOrder.of(function);
        if (order.blocks().size() == function.blocks().size()) {
            return;
        }
        List<Block> kept = new ArrayList<>();
        for (Block block : function.blocks()) {
            if (!order.isReachable(block)) {
                block.removeSuccessors();
                while (block.last() != null) {
                    block.terminator().erase();
                }
                if (block.label() == null) {
                    continue;
                }
                builder.atEnd(block).emit(Operation.UNREACHABLE);
            }
            kept.add(block);
        }
        function.setBlocks(kept);
    }

    private void isolateResultsOfTerminators() {
        List<Block> blocks = function.blocks();
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            if (block.successorCount() > 0 && hasUsedResult(block.terminator())) {
                Block target = block.successor(0);
                if (target.predecessorCount() > 1 || target.hasPhis()) {
                    block.successorEdge(0).split();
                }
            }
        }
    }

    private boolean hasUsedResult(Instruction instruction) {
        for (int index = 0;
                instruction.hasFlag(InstructionFlags.ENDS_BLOCK) && index < instruction.operandCount();
                index++) {
            if (Operand.isVirtualDefinition(instruction.operand(index))
                    && registers.useCount(instruction.register(index)) > 0) {
                return true;
            }
        }
        return false;
    }

    private void prepare(Block block) {
        Instruction next;
        for (Instruction instruction = block.first(); instruction != null; instruction = next) {
            next = instruction.next();
            if (instruction.isPhi()) {
                preparePhi(instruction);
                continue;
            }
            if (instruction.isCopy()) {
                copies.add(instruction);
            } else if (instruction.operation() == Operation.INSERT_PART) {
                tie(instruction, 0);
                tie(instruction, 1);
            }
            for (int index = 0; index < instruction.operandCount(); index++) {
                long operand = instruction.operand(index);
                if (Operand.isVirtualUse(operand)) {
                    prepareUse(instruction, index, operand);
                } else if (Operand.isVirtual(operand) && Operand.fixedRegister(operand) != Operand.NO_REGISTER) {
                    prepareFixedDefinition(instruction, index, operand);
                }
            }
        }
    }

    private static void tie(Instruction instruction, int index) {
        instruction.setOperand(index, Operand.constrained(instruction.operand(index), Operand.Constraint.TIED));
    }

    private void preparePhi(Instruction phi) {
        if (registers.useCount(phi.result()) == 0) {
            phi.erase();
            return;
        }
        for (int index = 1; index < phi.operandCount(); index++) {
            if (!canTransfer(phi.operand(index), phi.result())) {
                builder.before(phi.useBlock(index).terminator());
                useCopy(phi, index, registers.createLike(phi.result()));
            }
        }
    }

    private boolean canTransfer(long use, int destination) {
        return Operand.subRegister(use) == 0
                && file.common(classOf(registers, Operand.register(use)), classOf(registers, destination)) != null;
    }

    private void prepareUse(Instruction instruction, int index, long operand) {
        int value = Operand.register(operand);
        switch (Operand.constraint(operand)) {
            case FIXED -> {
                if (!classOf(registers, value).contains(Operand.fixedRegister(operand))) {
                    builder.before(instruction);
                    useCopy(instruction, index, createFor(instruction, operand));
                }
            }
            case TIED -> {
                int result = instruction.register(TiedOperands.partner(instruction, index));
                if (!canTransfer(operand, result)) {
                    builder.before(instruction);
                    useCopy(instruction, index, registers.createLike(result));
                }
            }
            case REGISTER, ANYWHERE, STACK -> {
                boolean mustBeWhole = Operand.constraint(operand) != Operand.Constraint.REGISTER
                        || instruction.operation() == Operation.SEQUENCE;
                if (mustBeWhole && Operand.subRegister(operand) != 0) {
                    builder.before(instruction);
                    useCopy(instruction, index, createForPart(instruction, operand));
                }
            }
        }
        if (instruction.source(index).operation() == Operation.UNDEFINED) {
            int fresh = registers.createLike(instruction.register(index));
            builder.before(instruction).emit(Operation.UNDEFINED, Operand.define(fresh));
            instruction.setRegister(index, fresh);
        }
    }

    private void prepareFixedDefinition(Instruction instruction, int index, long operand) {
        int value = Operand.register(operand);
        if (classOf(registers, value).contains(Operand.fixedRegister(operand)) || registers.useCount(value) == 0) {
            return;
        }
        int fresh = createFor(instruction, operand);
        instruction.setRegister(index, fresh);
        if (instruction.isTerminator()) {
            Block target = instruction.block().successor(0);
            builder.at(target, target.firstOrdinary());
        } else {
            builder.after(instruction);
        }
        builder.copy(value, fresh);
    }

    /** Copies a use, at the builder's position, and makes the instruction use the copy. */
    private void useCopy(Instruction instruction, int index, int copy) {
        long operand = instruction.operand(index);
        int part = Operand.subRegister(operand);
        builder.emit(Operation.COPY, Operand.define(copy), Operand.withSubRegister(Operand.plain(operand), part));
        instruction.setOperand(
                index, Operand.withRegister(part == 0 ? operand : Operand.withSubRegister(operand, 0), copy));
    }

    private int createFor(Instruction instruction, long fixedOperand) {
        RegisterClass registerClass = largestClassWith(instruction, Operand.fixedRegister(fixedOperand));
        return registers.create(registers.type(Operand.register(fixedOperand)), registerClass);
    }

    /** The parts of a tuple are of one size, so a part's share of the units is its share of the bytes. */
    private int createForPart(Instruction instruction, long operand) {
        int tuple = Operand.register(operand);
        int whole = classOf(registers, tuple).register(0);
        int part = file.subRegister(whole, Operand.subRegister(operand));
        int bits = registers.type(tuple).bits() * file.units(part).length / file.units(whole).length;
        return registers.create(MachineType.integer(bits), largestClassWith(instruction, part));
    }

    private RegisterClass largestClassWith(Instruction instruction, int register) {
        RegisterClass largest = null;
        for (RegisterClass candidate : file.classes()) {
            if (candidate.contains(register) && (largest == null || candidate.size() > largest.size())) {
                largest = candidate;
            }
        }
        if (largest == null) {
            throw instruction.unsupported("register '" + file.register(register).name() + "' cannot hold an operand");
        }
        return largest;
    }

    /** A value that replaces a wider copy of itself becomes as wide, so that its slot has room for what is read. */
    private void propagateCopies() {
        for (Instruction copy : copies) {
            boolean isPlain = copy.operand(0) == Operand.define(copy.result())
                    && copy.operand(1) == Operand.use(copy.register(1))
                    && !copy.hasSideEffects();
            if (!isPlain) {
                continue;
            }
            int source = copy.register(1);
            RegisterClass joint = jointClass(file, classOf(registers, source), classOf(registers, copy.result()));
            if (joint != null) {
                registers.setRegisterClass(source, joint);
                if (copy.type(0).bytes() > copy.type(1).bytes()) {
                    registers.setType(source, copy.type(0));
                }
                copy.replaceWith(source);
            }
        }
    }
}
