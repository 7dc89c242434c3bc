package dev.lathe.legalize.calls;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import dev.lathe.target.StackProbing;

/**
 * Lowers the instructions that move the stack pointer while a function runs.
 *
 * <p>The outgoing area stays at the bottom of the stack, so a new object lies just above it: the stack pointer goes
 * down by the object's size, and the object begins at the frame's {@link Frame#dynamicFloor floor}.
 */
final class DynamicStack {
    private final MachineFunction function;
    private final FrameLowering frames;
    private final Builder builder;
    private final MachineType word;

    DynamicStack(PassContext context) {
        this.function = context.function();
        this.frames = context.target().frames();
        this.builder = context.newBuilder();
        this.word = context.target().conventions().linkage().word();
    }

    void lower(Instruction instruction) {
        builder.before(instruction);
        switch (instruction.operation()) {
            case STACK_ALLOCATE -> instruction.replaceWith(allocate(instruction));
            case STACK_SAVE -> instruction.replaceWith(stackPointer(instruction.type(0)));
            default -> {
                frames.setStackPointer(builder, instruction.register(0));
                instruction.erase();
            }
        }
    }

    private int stackPointer(MachineType type) {
        return frames.currentAddress(builder, type, function.frame().outgoing());
    }

    private int allocate(Instruction instruction) {
        long alignment = instruction.immediate(2);
        // Calls need the stack pointer as aligned as their arguments do.
        long unit =
                Math.max(frames.stackAlignment(), function.frame().outgoing().alignment());
        long slack = Math.max(alignment - unit, 0);
        int size = builder.resize(Operation.ZERO_EXTEND, word, instruction.register(1));
        int bottom = builder.binary(Operation.SUBTRACT, stackPointer(word), roundUp(size, slack, unit));
        StackProbing probing = StackProbing.of(function);
        if (probing.isOn()) {
            probing.checkInline(instruction);
            probeDownTo(bottom, probing.interval(), instruction);
        }
        frames.setStackPointer(builder, bottom);
        if (probing.isOn()) {
            touch(bottom, instruction.type(0));
        }
        int floor = frames.currentAddress(builder, word, function.frame().dynamicFloor());
        return builder.bitcast(instruction.type(0), slack == 0 ? floor : roundUp(floor, 0, alignment));
    }

    private int roundUp(int value, long extra, long alignment) {
        int raised = builder.binaryWith(Operation.ADD, value, extra + alignment - 1);
        return builder.binaryWith(Operation.AND, raised, -alignment);
    }

    /** Walks down a page at a time until less than one is left, and leaves the builder before the instruction. */
    private void probeDownTo(int bottom, long interval, Instruction instruction) {
        Block before = instruction.block();
        Block test = function.newBlock();
        Block step = function.newBlock();
        Block rest = before.splitBefore(instruction);
        builder.atEnd(before).jump(test);
        int current = frames.currentAddress(
                builder.atEnd(test), word, function.frame().outgoing());
        touch(current, instruction.type(0));
        int left = builder.binary(Operation.SUBTRACT, current, bottom);
        int isFar = builder.compare(Predicate.UGT, left, builder.constant(word, interval));
        builder.branch(isFar, step, rest, 0.5f);
        frames.setStackPointer(builder.atEnd(step), builder.binaryWith(Operation.ADD, current, -interval));
        builder.jump(test);
        builder.before(instruction);
    }

    private void touch(int address, MachineType pointerType) {
        builder.load(word, builder.bitcast(pointerType, address), StackProtector.volatileAccess(word));
    }
}
