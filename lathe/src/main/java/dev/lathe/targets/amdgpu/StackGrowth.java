package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;

/** Lowers what moves the stack pointer. A wave has only one, so it grows by the most that any of its lanes asks for. */
final class StackGrowth {
    private final IntrinsicBuilder intrinsics;
    private final Builder builder;

    StackGrowth(IntrinsicBuilder intrinsics, Builder builder) {
        this.intrinsics = intrinsics;
        this.builder = builder;
    }

    void lower(Instruction instruction) {
        builder.function().frame().require(Frame.Need.DYNAMIC_SIZE);
        builder.before(instruction);
        if (instruction.type(0).bits() != Banks.WORD_BITS) {
            throw instruction.unsupported("the stack lies in the private address space");
        }
        switch (instruction.operation()) {
            case STACK_ALLOCATE -> instruction.replaceWith(builder.bitcast(instruction.type(0), allocate(instruction)));
            case STACK_SAVE ->
                instruction.replaceWith(builder.bitcast(instruction.type(0), intrinsics.call("stack.pointer", I32)));
            default -> {
                intrinsics.call("set.stack.pointer", null, builder.bitcast(I32, instruction.register(0)));
                instruction.erase();
            }
        }
    }

    private int allocate(Instruction allocation) {
        int own = builder.resize(Operation.ZERO_EXTEND, I32, allocation.register(1));
        int size = builder.function().registers().isConstant(own) ? own : largest(own, allocation);
        int start = roundUp(intrinsics.call("stack.pointer", I32), allocation.immediate(2));
        int end = roundUp(builder.binary(Operation.ADD, start, size), AmdgpuFrameLowering.STACK_ALIGNMENT);
        intrinsics.call("set.stack.pointer", null, end);
        return start;
    }

    private int roundUp(int value, long alignment) {
        return builder.binaryWith(Operation.AND, builder.binaryWith(Operation.ADD, value, alignment - 1), -alignment);
    }

    /** A uniform loop takes the value of the first lane that has more, until none has. */
    private int largest(int value, Instruction position) {
        Block before = position.block();
        Block test = builder.function().newBlock();
        Block step = builder.function().newBlock();
        Block after = before.splitBefore(position);
        builder.atEnd(before).jump(test);
        Instruction most = builder.phi(test, I32);
        int larger =
                intrinsics.call("ballot.i64", I64, builder.atEnd(test).compare(Predicate.UGT, value, most.result()));
        builder.branch(builder.compare(Predicate.NE, larger, builder.constant(I64, 0)), step, after, 0.5f);
        int lane = builder.atEnd(step)
                .resize(Operation.ZERO_EXTEND, I32, builder.unary(Operation.COUNT_TRAILING_ZEROS, larger));
        int next = intrinsics.call("readlane.i32", I32, value, lane);
        builder.jump(test);
        most.addOperand(use(builder.constant(I32, 0)));
        most.addOperand(use(next));
        builder.before(position);
        return most.result();
    }
}
