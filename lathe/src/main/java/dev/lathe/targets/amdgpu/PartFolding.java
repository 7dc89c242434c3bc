package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.List;

/**
 * Removes the copies that selection has put around tuples. The allocator would keep a part's copy apart from its tuple
 * for as long as both live, which costs a move.
 *
 * <ul>
 *   <li>A tuple that is only taken apart again gives way to its parts.
 *   <li>A tuple that is made of the parts of another, in order, is that one or a pair of it.
 *   <li>An instruction reads a part in its place within the tuple, and another tuple copies it from there.
 * </ul>
 */
final class PartFolding {
    private final RegisterTable registers;

    private PartFolding(RegisterTable registers) {
        this.registers = registers;
    }

    static void run(MachineFunction function) {
        PartFolding folding = new PartFolding(function.registers());
        List<Instruction> all = AllInstructions.of(function);
        for (Instruction instruction : all) {
            if (instruction.isCopy() && partOf(instruction) == 0) {
                instruction.replaceWith(instruction.register(1));
            }
        }
        for (Instruction instruction : all) {
            if (instruction.isPlaced() && instruction.operation() == Operation.SEQUENCE) {
                folding.foldTuple(instruction);
            }
        }
        for (Instruction instruction : AllInstructions.of(function).reversed()) {
            if (instruction.isCopy()) {
                folding.readInPlace(instruction);
            }
            if (instruction.isDead()) {
                instruction.erase();
            }
        }
    }

    /** The sub-register that a copy reads; 0 for a whole register and for any other instruction. */
    private static int partOf(Instruction instruction) {
        return instruction.isCopy() ? Operand.subRegister(instruction.operand(1)) : 0;
    }

    private void foldTuple(Instruction sequence) {
        int tuple = sequence.result();
        for (int use = 0; use < registers.useCount(tuple); use++) {
            if (inputFor(sequence, partOf(registers.user(tuple, use))) == Operand.NO_REGISTER) {
                reuseSource(sequence);
                return;
            }
        }
        while (registers.useCount(tuple) > 0) {
            Instruction copy = registers.user(tuple, 0);
            copy.replaceWith(inputFor(sequence, partOf(copy)));
        }
        sequence.erase();
    }

    private static int inputFor(Instruction sequence, int part) {
        for (int index = 1; index < sequence.operandCount(); index += 2) {
            if (sequence.immediate(index + 1) == part) {
                return sequence.register(index);
            }
        }
        return Operand.NO_REGISTER;
    }

    private void reuseSource(Instruction sequence) {
        Instruction first = sequence.source(1);
        int shift = partOf(first) - (int) sequence.immediate(2);
        for (int index = 1; index < sequence.operandCount(); index += 2) {
            Instruction input = sequence.source(index);
            if (partOf(input) == 0
                    || input.register(1) != first.register(1)
                    || partOf(input) - sequence.immediate(index + 1) != shift) {
                return;
            }
        }
        if (first.type(1).bits() == sequence.type(0).bits()) {
            sequence.replaceWith(first.register(1));
        } else if (shift % 2 == 0) {
            long pair = Operand.withSubRegister(Operand.use(first.register(1)), AmdgpuRegisters.PAIR0 + shift / 2);
            new Builder(sequence.function()).before(sequence).emit(Operation.COPY, sequence.operand(0), pair);
            sequence.erase();
        }
    }

    /** Users come first, so a word of a pair has been taken from that pair by the time that the pair is folded. */
    private void readInPlace(Instruction copy) {
        int part = partOf(copy);
        int value = copy.result();
        for (int use = registers.useCount(value) - 1; part != 0 && use >= 0; use--) {
            Instruction user = registers.user(value, use);
            int index = registers.useOperandIndex(value, use);
            long operand = user.operand(index);
            if ((user.operation() == Operation.TARGET || user.isCopy())
                    && Operand.constraint(operand) == Operand.Constraint.REGISTER) {
                int inner = Operand.subRegister(operand);
                int whole = inner == 0 ? part : inner + 2 * (part - AmdgpuRegisters.PAIR0);
                user.setOperand(index, Operand.withSubRegister(Operand.use(copy.register(1)), whole));
            } else if (user.operation() == Operation.SEQUENCE && copy.next() != user) {
                int own = registers.createLike(value);
                new Builder(copy.function()).before(user).emit(Operation.COPY, Operand.define(own), copy.operand(1));
                user.setRegister(index, own);
            }
        }
    }
}
