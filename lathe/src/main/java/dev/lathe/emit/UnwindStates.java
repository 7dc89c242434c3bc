package dev.lathe.emit;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.UnwindState;
import dev.lathe.object.FrameConvention;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@link UnwindState} in which each block of a function with a frame is entered. */
final class UnwindStates {
    private final UnwindState initial;
    private final @Nullable UnwindState[] states;

    UnwindStates(PassContext context) {
        MachineFunction function = context.function();
        initial = initialState(context.target());
        states = new UnwindState[function.blockIdLimit()];
        states[function.entry().id()] = initial;
        List<Block> pending = new ArrayList<>();
        pending.add(function.entry());
        while (!pending.isEmpty()) {
            Block block = pending.removeLast();
            UnwindState state = before(block.terminator());
            for (int index = 0; index < block.successorCount(); index++) {
                Block successor = block.successor(index);
                UnwindState known = states[successor.id()];
                if (known == null) {
                    states[successor.id()] = state;
                    pending.add(successor);
                } else if (!known.equals(state) && !isDeadEnd(successor)) {
                    throw new IllegalStateException(successor + " is entered with two different frames");
                }
            }
        }
    }

    private static UnwindState initialState(Target target) {
        FrameConvention convention = target.emitter().frameConvention();
        int stackPointer = 1;
        while (target.registers().register(stackPointer).dwarfNumber() != convention.stackPointer()) {
            stackPointer++;
        }
        return new UnwindState(stackPointer, convention.pushedByCall(), List.of());
    }

    private static boolean isDeadEnd(Block block) {
        return block.first() == block.last() && block.terminator().operation() == Operation.UNREACHABLE;
    }

    UnwindState initial() {
        return initial;
    }

    /** Null for a block that is never entered. */
    @Nullable
    UnwindState onEntry(Block block) {
        return states[block.id()];
    }

    /** The state in which an instruction of a block that is entered starts. A terminator changes none. */
    UnwindState before(Instruction instruction) {
        for (Instruction earlier = instruction.previous(); earlier != null; earlier = earlier.previous()) {
            if (earlier.attachment() instanceof UnwindState state) {
                return state;
            }
        }
        return Objects.requireNonNull(states[instruction.block().id()]);
    }
}
