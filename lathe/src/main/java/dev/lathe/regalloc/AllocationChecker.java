package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Proves an {@link Allocation} right without knowing how it was found.
 *
 * <p>It follows which values each register and slot is sure to hold: a definition or a move replaces them, a clobber takes
 * them away, a phi gives another name to its input, and a join keeps what all its edges bring. Every use must then find its
 * value, in a place that meets its constraint.
 */
final class AllocationChecker {
    /** What each location holds. The sets are never changed, so states can share them. */
    private static final class State {
        final Map<Integer, Set<Integer>> contents;

        State(Map<Integer, Set<Integer>> contents) {
            this.contents = new HashMap<>(contents);
        }

        Set<Integer> at(int location) {
            return contents.getOrDefault(location, Set.of());
        }

        /** Keeps only what the other state agrees with, and tells whether anything was lost. */
        boolean meet(State other) {
            boolean changed = false;
            for (Map.Entry<Integer, Set<Integer>> entry : contents.entrySet()) {
                Set<Integer> theirs = other.at(entry.getKey());
                if (!theirs.containsAll(entry.getValue())) {
                    Set<Integer> common = new HashSet<>(entry.getValue());
                    common.retainAll(theirs);
                    entry.setValue(common);
                    changed = true;
                }
            }
            contents.values().removeIf(Set::isEmpty);
            return changed;
        }
    }

    private final RegisterFile file;
    private final Allocation allocation;
    private final Timeline timeline;
    private final OperandChecker operands;
    private final @Nullable State[] entryStates;
    private final BitSet pending = new BitSet();
    private final int[] @Nullable [] overlapping;

    private AllocationChecker(PassContext context, Allocation allocation) {
        this.file = context.function().registers().file();
        this.allocation = allocation;
        this.timeline = allocation.timeline();
        operands = new OperandChecker(context, allocation);
        entryStates = new State[timeline.blockCount()];
        overlapping = new int[file.limit()][];
    }

    /** Throws an {@link IllegalStateException} that names the first fault. */
    static void check(PassContext context, Allocation allocation) {
        AllocationChecker checker = new AllocationChecker(context, allocation);
        checker.operands.checkAll();
        checker.entryStates[0] = new State(Map.of());
        checker.pending.set(0);
        while (!checker.pending.isEmpty()) {
            for (int block = checker.pending.nextSetBit(0); block >= 0; block = checker.pending.nextSetBit(block + 1)) {
                checker.pending.clear(block);
                checker.visit(block);
            }
        }
    }

    /** States only lose facts, so a use that fails on the way would fail at the end too. */
    private void visit(int index) {
        State state = new State(Objects.requireNonNull(entryStates[index]).contents);
        for (int position = timeline.start(index); position < timeline.end(index); position += Timeline.STEP) {
            run(allocation.movesAt(position), state);
            Instruction instruction = timeline.instructionAt(position);
            if (instruction != null) {
                checkUses(instruction, position, state);
                runDefinitions(instruction, position, state);
            }
            run(allocation.movesAt(position + Timeline.AFTER), state);
        }
        Block block = timeline.block(index);
        for (int successor = 0; successor < block.successorCount(); successor++) {
            follow(block.successorEdge(successor), new State(state.contents));
        }
    }

    private void follow(Edge edge, State state) {
        run(allocation.movesOn(edge), state);
        if (edge.to().hasPhis()) {
            runPhis(edge, state);
        }
        int target = timeline.indexOf(edge.to());
        State known = entryStates[target];
        if (known == null) {
            entryStates[target] = state;
        }
        if (known == null || known.meet(state)) {
            pending.set(target);
        }
    }

    private static void runPhis(Edge edge, State state) {
        Set<Integer> results = new HashSet<>();
        Map<Integer, List<Integer>> resultsByInput = new HashMap<>();
        for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            results.add(phi.result());
            resultsByInput
                    .computeIfAbsent(phi.phiInput(edge), _ -> new ArrayList<>())
                    .add(phi.result());
        }
        state.contents.replaceAll((_, values) -> {
            Set<Integer> renamed = new HashSet<>();
            for (int value : values) {
                if (!results.contains(value)) {
                    renamed.add(value);
                }
                renamed.addAll(resultsByInput.getOrDefault(value, List.of()));
            }
            return renamed;
        });
    }

    private void run(@Nullable Move first, State state) {
        for (Move move = first; move != null; move = move.next) {
            operands.checkMove(move);
            write(move.destination, move.recipe == null ? state.at(move.source) : Set.of(move.recipe.result()), state);
        }
    }

    private void checkUses(Instruction instruction, int position, State state) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (!Operand.isVirtualUse(instruction.operand(index))) {
                continue;
            }
            int location = instruction.operation() == Operation.SEQUENCE
                    ? file.subRegister(allocation.location(position, 0), (int) instruction.immediate(index + 1))
                    : allocation.location(position, index);
            if (location != Location.NOWHERE && !state.at(location).contains(instruction.register(index))) {
                throw operands.fault(instruction, index, "may not find its value in " + operands.nameOf(location));
            }
        }
    }

    private void runDefinitions(Instruction instruction, int position, State state) {
        for (int register : instruction.clobbers().toArray()) {
            write(register, Set.of(), state);
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            int location = allocation.location(position, index);
            if (Operand.isVirtualDefinition(instruction.operand(index)) && location != Location.NOWHERE) {
                write(location, Set.of(instruction.register(index)), state);
            }
        }
    }

    private void write(int location, Set<Integer> values, State state) {
        if (Location.isRegister(location)) {
            for (int other : overlapping(location)) {
                state.contents.remove(other);
            }
        }
        if (values.isEmpty()) {
            state.contents.remove(location);
        } else {
            state.contents.put(location, values);
        }
    }

    private int[] overlapping(int register) {
        int[] others = overlapping[register];
        if (others == null) {
            others = IntStream.range(1, file.limit())
                    .filter(other -> file.overlap(register, other))
                    .toArray();
            overlapping[register] = others;
        }
        return others;
    }
}
