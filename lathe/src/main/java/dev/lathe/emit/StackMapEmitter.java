package dev.lathe.emit;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.StackMapSite;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.StackMapSupport;
import dev.lathe.target.Target;

/** Emits the code of a stack map, a patchpoint or a statepoint, and the label that its record names. */
final class StackMapEmitter {
    private final InstructionEmitter machine;
    private final StackMapSupport support;
    private final Output output;

    StackMapEmitter(Target target, Output output) {
        this.machine = target.emitter();
        this.support = target.stackMaps();
        this.output = output;
    }

    void emit(Instruction instruction) {
        StackMapSite site = instruction.attachment(StackMapSite.class);
        Symbol label = site.knownOutcome().label();
        switch (site.kind()) {
            case STACK_MAP -> {
                output.define(label);
                patch(0, uncoveredShadow(instruction, site.bytes()));
            }
            case PATCHPOINT -> {
                output.define(label);
                if (Operand.isSymbol(instruction.operand(0))) {
                    support.writeCallSequence(instruction.symbol(0), output);
                    patch(0, site.bytes() - support.callSequenceBytes());
                } else {
                    patch(site.calleeAddress(), site.bytes());
                }
            }
            case STATEPOINT -> {
                if (site.bytes() > 0) {
                    patch(0, site.bytes());
                } else {
                    support.writeCall(instruction, output);
                }
                output.define(label);
            }
        }
    }

    /**
     * The instructions that follow count towards a shadow as long as control can only reach them through it. That ends
     * with the block, and at a call, which a thread may be about to return from when the shadow is overwritten.
     */
    private int uncoveredShadow(Instruction stackMap, int shadow) {
        ObjectOutput trial = new ObjectOutput(machine, 0);
        for (Instruction next = stackMap.next();
                next != null && trial.code().size() < shadow && fillsShadow(next);
                next = next.next()) {
            machine.encode(next, trial);
        }
        return Math.max(0, shadow - trial.code().size());
    }

    private static boolean fillsShadow(Instruction instruction) {
        return (instruction.operation() == Operation.TARGET || instruction.isCopy())
                && !instruction.isTerminator()
                && !instruction.hasFlag(InstructionFlags.PINNED)
                && !instruction.has(Property.CALLS);
    }

    private void patch(long callee, int size) {
        if (size > 0) {
            output.bytes(support.patch(callee, size));
        }
    }
}
