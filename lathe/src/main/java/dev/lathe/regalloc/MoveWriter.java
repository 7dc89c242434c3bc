package dev.lathe.regalloc;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.Statistics;
import org.jspecify.annotations.Nullable;

/** Writes moves as a target's instructions, at a builder's position, and counts them. */
final class MoveWriter {
    private final Frame frame;
    private final AllocationSupport support;
    private final Builder builder;
    private final @Nullable DebugEffects debugging;
    private int copies;
    private int loads;
    private int stores;
    private int remade;
    private int folded;

    MoveWriter(MachineFunction function, AllocationSupport support, Builder builder, @Nullable DebugEffects debugging) {
        this.frame = function.frame();
        this.support = support;
        this.builder = builder;
        this.debugging = debugging;
    }

    void write(Move first) {
        for (Move move = first; move != null; move = move.next) {
            if (debugging != null) {
                debugging.beginMove(builder, move);
            }
            if (move.recipe == null) {
                write(move.destination, move.source, move.bytes);
            } else if (move.takesCode()) {
                remake(move.recipe, move.destination);
            }
        }
        if (debugging != null) {
            debugging.endMoves(builder);
        }
    }

    void write(int destination, int source, int bytes) {
        if (Location.isSlot(destination)) {
            support.store(builder, Location.slot(frame, destination), source);
            stores++;
        } else if (Location.isSlot(source)) {
            support.load(builder, destination, Location.slot(frame, source));
            loads++;
        } else {
            support.copy(builder, destination, source, bytes);
            copies++;
        }
    }

    private void remake(Instruction recipe, int destination) {
        if (Location.isSlot(destination)) {
            // The recipe itself may have got a physical register by now.
            long[] operands = recipe.operands();
            operands[0] = Operand.define(Operand.NO_REGISTER);
            fold(builder.insert(recipe.copyWith(operands)), 0, destination);
        } else {
            support.rematerialize(builder, recipe, destination);
            remade++;
        }
    }

    void fold(Instruction instruction, int index, int slot) {
        support.foldSlot(instruction, index, Location.slot(frame, slot));
        folded++;
    }

    void report(Statistics statistics) {
        statistics.add("regalloc.copies", copies);
        statistics.add("regalloc.reloads", loads);
        statistics.add("regalloc.spills", stores);
        statistics.add("regalloc.rematerialized", remade);
        statistics.add("regalloc.folded", folded);
    }
}
