package dev.lathe.emit;

import dev.lathe.emit.debug.FunctionDebugging;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.UnwindState;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.Onlooker;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Emits a function's blocks in the order that they have. Terminators name no blocks, so this is where jumps come to be:
 * none to the next block, and a conditional branch is inverted if that lets it fall through.
 */
final class BodyEmitter {
    private final MachineFunction function;
    private final Target target;
    private final InstructionEmitter machine;
    private final boolean trapsOnUnreachable;
    private final Output output;
    private final @Nullable Onlooker onlooker;
    private final @Nullable UnwindWriter unwind;
    private final @Nullable ExceptionTable exceptions;
    private final @Nullable FunctionDebugging debugging;
    private final @Nullable Symbol[] labels;

    /** By their labels, since the copies of a jump share one table. */
    private final Map<Symbol, JumpTable> jumpTables = new LinkedHashMap<>();

    private boolean empty = true;

    BodyEmitter(
            PassContext context,
            Output output,
            boolean unwinds,
            @Nullable ExceptionTable exceptions,
            @Nullable FunctionDebugging debugging) {
        this.function = context.function();
        this.target = context.target();
        InstructionEmitter emitter = context.target().emitter();
        this.machine = output instanceof TextOutput ? emitter.printerOf(context.function()) : emitter;
        this.trapsOnUnreachable = context.options().trapsOnUnreachable();
        this.output = output;
        this.onlooker = context.onlooker();
        this.unwind = unwinds ? new UnwindWriter(context, output) : null;
        this.exceptions = exceptions;
        this.debugging = debugging;
        this.labels = new Symbol[function.blockIdLimit()];
    }

    Symbol labelOf(Block block) {
        Symbol label = labels[block.id()];
        if (label == null) {
            label = output.newLabel();
            labels[block.id()] = label;
        }
        return label;
    }

    Collection<JumpTable> jumpTables() {
        return jumpTables.values();
    }

    void emit() {
        List<Block> blocks = function.blocks();
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            announce(block, null);
            open(block, index > 0 ? blocks.get(index - 1) : null);
            Instruction terminator = block.terminator();
            for (Instruction next = block.first(); next != null && next != terminator; next = next.next()) {
                announce(block, next);
                emit(next);
            }
            announce(block, terminator);
            close(block, index + 1 < blocks.size() ? blocks.get(index + 1) : null);
        }
        if (empty) {
            // Two functions must not share an address.
            machine.trap(output);
        }
    }

    private void announce(Block block, @Nullable Instruction instruction) {
        if (onlooker != null && output instanceof TextOutput text) {
            onlooker.printing(block, instruction, text.text().length());
        }
    }

    private void open(Block block, @Nullable Block previous) {
        if (block.alignment() > 1) {
            output.align(block.alignment());
        }
        if (block.label() != null) {
            output.define(block.label());
        }
        if (block.predecessorCount() > 0 && !isOnlyFallenInto(block, previous)) {
            output.define(labelOf(block));
        }
        if (unwind != null) {
            unwind.enter(block);
        }
    }

    private static boolean isOnlyFallenInto(Block block, @Nullable Block previous) {
        Edge edge = block.predecessorEdge(0);
        return block.predecessorCount() == 1
                && edge.from() == previous
                && edge.kind() == Edge.Kind.NORMAL
                && JumpTable.of(edge.from()) == null;
    }

    private void emit(Instruction instruction) {
        if (debugging != null) {
            debugging.before(instruction);
        }
        switch (instruction.operation()) {
            case UNDEFINED, PARAMETERS, LANDING_PAD, LIFETIME_START, LIFETIME_END -> {}
            default -> {
                empty = false;
                if (exceptions != null) {
                    exceptions.before(instruction);
                }
                if (instruction.operation() == Operation.STACK_MAP) {
                    new StackMapEmitter(target, output).emit(instruction);
                } else if (output instanceof ObjectOutput object) {
                    machine.encode(instruction, object);
                } else {
                    machine.print(instruction, (TextOutput) output);
                }
            }
        }
        if (debugging != null) {
            debugging.after(instruction);
        }
        if (unwind != null && instruction.attachment() instanceof UnwindState state) {
            unwind.changeTo(state);
        }
    }

    private void close(Block block, @Nullable Block next) {
        Instruction terminator = block.terminator();
        if (debugging != null) {
            debugging.before(terminator);
        }
        if (terminator.operation() == Operation.JUMP) {
            jump(block.successor(0), next);
        } else if (terminator.operation() == Operation.UNREACHABLE) {
            if (trapsOnUnreachable) {
                machine.trap(output);
                empty = false;
            }
        } else if (terminator.hasFlag(InstructionFlags.ENDS_BLOCK)) {
            emit(terminator);
            if (exceptions != null) {
                exceptions.after(terminator);
            }
            if (block.successorCount() > 0 && block.successorEdge(0).kind() == Edge.Kind.NORMAL) {
                jump(block.successor(0), next);
            }
        } else if (machine.isConditionalBranch(terminator)) {
            branch(block, next);
        } else {
            emit(terminator);
            JumpTable table = JumpTable.of(block);
            if (table != null) {
                jumpTables.putIfAbsent(table.label(), table);
            }
        }
    }

    private void jump(Block target, @Nullable Block next) {
        if (target != next) {
            machine.jump(labelOf(target), output);
            empty = false;
        }
    }

    /** If neither successor follows, the likelier one gets the branch, and so takes one jump and not two. */
    private void branch(Block block, @Nullable Block next) {
        Edge first = block.successorEdge(0);
        Edge second = block.successorEdge(1);
        boolean inverted = first.to() == next || (second.to() != next && second.probability() > first.probability());
        if (first.to() != second.to()) {
            machine.branch(block.terminator(), inverted, labelOf(inverted ? second.to() : first.to()), output);
            empty = false;
        }
        jump(inverted ? first.to() : second.to(), next);
    }
}
