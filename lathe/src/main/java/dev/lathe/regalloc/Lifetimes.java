package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each value is live, and knows which variable it belongs to. At first each has its own.
 *
 * <p>The search walks backward from a value's uses to its definition, so it costs what the value's life is long. A
 * value that a transfer reads ends at the transfer's boundary, and one that a transfer writes starts there. A constant is
 * not kept alive for the sake of transfers: it is made again in the place where it is wanted.
 */
final class Lifetimes {
    /** A value that is live at two gates this many blocks apart counts as live in all blocks between them. */
    private static final int LEAST_LEAP = 256;

    private final RegisterTable registers;
    private final Timeline timeline;
    private final @Nullable Variable[] variables;
    private final @Nullable Instruction[] recipes;
    private final int[] births;
    private final List<Instruction> tiedInstructions = new ArrayList<>();

    /** For each block, the last value that was found live in it, and up to where. */
    private final int[] visitors;

    private final int[] reaches;
    private final IntList liveBlocks = new IntList();
    /** For each block, the first from there on that all later ones are reached through. Empty in small functions. */
    private final int[] gates;

    Lifetimes(MachineFunction function, Timeline timeline) {
        this.registers = function.registers();
        this.timeline = timeline;
        variables = new Variable[registers.limit()];
        recipes = new Instruction[registers.limit()];
        births = new int[registers.limit()];
        visitors = new int[timeline.blockCount()];
        reaches = new int[timeline.blockCount()];
        gates = timeline.blockCount() > LEAST_LEAP ? findGates(timeline) : new int[0];
        for (int block = 0; block < timeline.blockCount(); block++) {
            for (Instruction cursor = timeline.block(block).first(); cursor != null; cursor = cursor.next()) {
                visit(cursor, block);
            }
        }
    }

    /** A gate is a block that no edge passes over, forward or backward. */
    private static int[] findGates(Timeline timeline) {
        int blocks = timeline.blockCount();
        int[] edgesEnding = new int[blocks + 2];
        for (int block = 0; block < blocks; block++) {
            for (int index = 0; index < timeline.block(block).successorCount(); index++) {
                int target = timeline.indexOf(timeline.block(block).successor(index));
                edgesEnding[Math.min(block, target)]--;
                edgesEnding[target > block ? target - 1 : block]++;
            }
        }
        int[] gates = new int[blocks + 1];
        gates[blocks] = blocks;
        int passing = 0;
        for (int block = blocks - 1; block >= 0; block--) {
            passing += edgesEnding[block];
            gates[block] = passing == 0 ? block : gates[block + 1];
        }
        return gates;
    }

    /** Null for a value that needs no place: an unused fixed result, or a constant that only transfers use. */
    @Nullable
    Variable find(int value) {
        return variables[value];
    }

    Variable variableOf(int value) {
        return Objects.requireNonNull(variables[value]);
    }

    /** The instruction that gives the value wherever it is repeated, if there is one. */
    @Nullable
    Instruction recipeOf(int value) {
        return recipes[value];
    }

    /** The first position at which the value itself, and not the tied use that precedes it, is in its place. */
    int birthOf(int value) {
        return births[value];
    }

    /** In the order of the timeline. */
    List<Instruction> tiedInstructions() {
        return tiedInstructions;
    }

    /** Whether a transfer other than to a tied definition makes the value again, instead of reading it. */
    boolean isRemadeForTransfers(int value, Instruction user) {
        Instruction recipe = recipes[value];
        if (recipe == null) {
            return false;
        }
        if (recipe.operation() == Operation.UNDEFINED) {
            return true;
        }
        // The only use of a constant, if it is a phi, does better to coalesce with it.
        return !recipe.has(Property.READS_MEMORY) && !(user.isPhi() && registers.hasOneUse(value));
    }

    /** Whether an input of a phi arrives in the phi's variable without a transfer. */
    boolean isCoalesced(Instruction phi, int index, Variable variable) {
        return variables[phi.register(index)] == variable && !isRemadeForTransfers(phi.register(index), phi);
    }

    void merge(Variable larger, Variable smaller) {
        for (int segment = 0; segment < smaller.segmentCount(); segment++) {
            variables[smaller.value(segment)] = larger;
        }
        larger.absorb(smaller);
    }

    /** Each variable once, in the order of the values that they start with. */
    List<Variable> variables() {
        List<Variable> all = new ArrayList<>();
        for (int value = 1; value < variables.length; value++) {
            Variable variable = variables[value];
            if (variable != null && variable.value(0) == value) {
                all.add(variable);
            }
        }
        return all;
    }

    private void visit(Instruction instruction, int block) {
        int position = timeline.positionOf(instruction);
        if (instruction.isPhi()) {
            define(instruction.result(), position, position + 1, position);
            return;
        }
        boolean isTied = false;
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (!Operand.isVirtualDefinition(operand)) {
                continue;
            }
            int value = Operand.register(operand);
            if (Operand.constraint(operand) == Operand.Constraint.FIXED) {
                defineFixed(value, instruction, block);
                continue;
            }
            isTied |= Operand.constraint(operand) == Operand.Constraint.TIED;
            if (index == 0 && isRecipe(instruction)) {
                recipes[value] = instruction;
            }
            int start = writeStart(instruction, operand, position);
            define(value, start, writeEnd(instruction, position), position + Timeline.WRITE);
        }
        if (isTied) {
            tiedInstructions.add(instruction);
        }
    }

    /** The first position for which a definition that is not fixed needs its place. */
    static int writeStart(Instruction instruction, long operand, int position) {
        boolean isEarly = Operand.isEarlyClobber(operand)
                || Operand.constraint(operand) == Operand.Constraint.TIED
                || instruction.operation() == Operation.SEQUENCE;
        return isEarly ? position : position + Timeline.WRITE;
    }

    static int writeEnd(Instruction instruction, int position) {
        return position + (instruction.isTerminator() ? Timeline.STEP : Timeline.AFTER);
    }

    private void defineFixed(int value, Instruction instruction, int block) {
        if (registers.useCount(value) > 0) {
            int start = instruction.isTerminator()
                    ? timeline.arrival(timeline.block(block).successorEdge(0))
                    : timeline.positionOf(instruction) + Timeline.AFTER;
            define(value, start, start + 1, start);
        }
    }

    static boolean isRecipe(Instruction instruction) {
        boolean repeats = instruction.has(Property.REMATERIALIZABLE)
                || (instruction.attachment() instanceof MemoryAccess access && access.invariant());
        if (!repeats
                || instruction.hasSideEffects()
                || instruction.has(Property.WRITES_MEMORY | Property.READS_FLAGS)
                || (instruction.has(Property.WRITES_FLAGS) && !instruction.has(Property.REMATERIALIZABLE))
                || instruction.operand(0) != Operand.define(instruction.result())) {
            return false;
        }
        for (int index = 1; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index)) || Operand.isDefinition(instruction.operand(index))) {
                return false;
            }
        }
        return true;
    }

    private void define(int value, int start, int leastEnd, int birth) {
        births[value] = birth;
        int home = timeline.blockAt(start);
        visitors[home] = value;
        reaches[home] = leastEnd;
        liveBlocks.clear();
        liveBlocks.add(home);
        boolean isNeeded = recipes[value] == null;
        for (int use = registers.useCount(value) - 1; use >= 0; use--) {
            int end = endFor(value, registers.user(value, use), registers.useOperandIndex(value, use));
            if (end > 0) {
                reach(value, timeline.blockAt(end - 1), end);
                isNeeded = true;
            }
        }
        if (isNeeded) {
            Variable variable = new Variable(
                    Preparation.classOf(registers, value),
                    registers.type(value).bytes(),
                    liveBlocks.size() == 1 ? new int[] {start, reaches[home], value} : spread(value, start));
            variable.recipe = recipes[value];
            variables[value] = variable;
        }
    }

    /** The position up to which a use needs the value, or 0 if it does not. */
    private int endFor(int value, Instruction user, int index) {
        if (user.isPhi()) {
            return isRemadeForTransfers(value, user) ? 0 : timeline.end(timeline.indexOf(user.useBlock(index)));
        }
        Operand.Constraint constraint = Operand.constraint(user.operand(index));
        if (constraint == Operand.Constraint.FIXED || user.operation() == Operation.SEQUENCE) {
            return isRemadeForTransfers(value, user) ? 0 : timeline.positionOf(user);
        }
        return timeline.positionOf(user) + 1;
    }

    private void reach(int value, int block, int end) {
        if (visitors[block] == value) {
            reaches[block] = Math.max(reaches[block], end);
        } else {
            visitors[block] = value;
            reaches[block] = end;
            liveBlocks.add(block);
        }
    }

    /** Follows the value back from the blocks that use it, and gives its segments. */
    private int[] spread(int value, int start) {
        int firstGate = gates.length == 0 ? timeline.blockCount() : gates[liveBlocks.get(0) + 1];
        for (int next = 1; next < liveBlocks.size(); next++) {
            int current = liveBlocks.get(next);
            Block block = timeline.block(current);
            if (block.predecessorCount() == 0) {
                throw new IllegalStateException("%" + value + " is used where it may not be defined");
            }
            boolean leaps = current - firstGate > LEAST_LEAP && gates[current] == current;
            if (leaps) {
                reach(value, firstGate, timeline.start(current));
            }
            for (int index = 0; index < block.predecessorCount(); index++) {
                int predecessor = timeline.indexOf(block.predecessor(index));
                if (!leaps || predecessor >= current) {
                    reach(value, predecessor, timeline.end(predecessor));
                }
            }
        }
        liveBlocks.sort();
        IntList segments = new IntList();
        int from = start;
        int to = 0;
        for (int index = 0; index < liveBlocks.size(); index++) {
            to = Math.max(to, reaches[liveBlocks.get(index)]);
            int following =
                    index + 1 < liveBlocks.size() ? timeline.start(liveBlocks.get(index + 1)) : Integer.MAX_VALUE;
            if (to < following) {
                segments.add(from);
                segments.add(to);
                segments.add(value);
                from = following;
            }
        }
        return segments.toArray();
    }
}
