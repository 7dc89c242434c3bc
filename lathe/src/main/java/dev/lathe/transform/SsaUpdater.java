package dev.lathe.transform;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the value that a variable with several definitions has at each place, and adds the phis that this takes.
 *
 * <pre>{@code
 * updater.begin(original);
 * updater.define(original's block, original);
 * updater.define(copy's block, copy);
 * updater.rewrite(user, operandIndex);
 * }</pre>
 *
 * <p>A question walks backwards until it meets definitions or earlier answers, and notes each join on the way. Joins
 * that merge only one value are struck out, and the rest get phis. So the work for one variable is in proportion to the
 * blocks in which it is live, and needs no dominators: the graph may be in the middle of a change. One updater serves
 * many variables in turn, as long as no edge changes between {@link #begin} and the last question.
 *
 * <p>During a question a value is a register, or the complement of a join's number.
 */
public final class SsaUpdater {
    /** Each strikes out the joins of one more level of loops. A needless phi that is left does no harm. */
    private static final int MOST_SWEEPS = 8;
    /** What {@link #isExhausted} allows: steps for each instruction of the function, and for any function. */
    private static final int WORK_PER_INSTRUCTION = 20;

    private static final int LEAST_WORK = 100_000;

    private final MachineFunction function;
    private final RegisterTable registers;
    private final List<Block> joins = new ArrayList<>();
    /** What each join stands for: at first itself. */
    private final IntList joinValues = new IntList();
    /** The values on the edges to all joins, in order. */
    private final IntList inputs = new IntList();

    private final IntList touchedBlocks = new IntList();
    private int[] atStart = {};
    private int[] atEnd = {};
    private int model;
    private long workLeft;

    public SsaUpdater(MachineFunction function) {
        this.function = function;
        this.registers = function.registers();
        this.workLeft = LEAST_WORK + (long) WORK_PER_INSTRUCTION * function.instructionIdLimit();
    }

    /**
     * Whether the questions so far have taken more than a linear share of time, as many long-lived variables in a huge
     * function do. Answers stay right, but an optional pass should start on no further variable.
     */
    public boolean isExhausted() {
        return workLeft < 0;
    }

    /** Starts on a new variable, which has the type and class of a register. */
    public void begin(int modelRegister) {
        model = modelRegister;
        while (!touchedBlocks.isEmpty()) {
            int id = touchedBlocks.removeLast();
            atStart[id] = NO_REGISTER;
            atEnd[id] = NO_REGISTER;
        }
        if (atEnd.length < function.blockIdLimit()) {
            atStart = new int[function.blockIdLimit() * 2];
            atEnd = new int[atStart.length];
        }
    }

    /** Says what the variable holds at the end of a block. All definitions come before the first question. */
    public void define(Block block, int value) {
        atEnd[block.id()] = value;
        touchedBlocks.add(block.id());
    }

    /** Makes a use, which no definition precedes in its own block, name the value that reaches it. */
    public void rewrite(Instruction user, int operandIndex) {
        Block block = user.useBlock(operandIndex);
        user.setRegister(operandIndex, user.isPhi() ? valueAtEnd(block) : valueAtStart(block));
    }

    /** Rewrites all uses of a register but those in the block that defines it. */
    public void rewriteUsesOutside(Block home, int register) {
        List<Instruction> users = new ArrayList<>();
        IntList operandIndices = new IntList();
        for (int use = 0; use < registers.useCount(register); use++) {
            if (registers.user(register, use).useBlock(registers.useOperandIndex(register, use)) != home) {
                users.add(registers.user(register, use));
                operandIndices.add(registers.useOperandIndex(register, use));
            }
        }
        for (int use = 0; use < users.size(); use++) {
            rewrite(users.get(use), operandIndices.get(use));
        }
    }

    public int valueAtEnd(Block block) {
        return atEnd[block.id()] != NO_REGISTER ? atEnd[block.id()] : valueAtStart(block);
    }

    /**
     * What an earlier question has found for the start of a block, or else {@link Operand#NO_REGISTER}. It adds no phi.
     */
    public int knownAtStart(Block block) {
        return atStart[block.id()];
    }

    /** Undefined where no definition reaches. */
    public int valueAtStart(Block block) {
        int firstTouched = touchedBlocks.size();
        search(block);
        for (int join = 0; join < joins.size(); join++) {
            for (int index = 0; index < joins.get(join).predecessorCount(); index++) {
                Block predecessor = joins.get(join).predecessor(index);
                inputs.add(atEnd[predecessor.id()] != NO_REGISTER ? atEnd[predecessor.id()] : search(predecessor));
            }
        }
        boolean changed = !joins.isEmpty();
        for (int sweep = 0; sweep < MOST_SWEEPS && changed; sweep++) {
            changed = strikeOutJoins();
        }
        makePhis();
        for (int index = firstTouched; index < touchedBlocks.size(); index++) {
            atStart[touchedBlocks.get(index)] = resolve(atStart[touchedBlocks.get(index)]);
        }
        workLeft -= touchedBlocks.size() - firstTouched + inputs.size();
        joins.clear();
        joinValues.clear();
        inputs.clear();
        return atStart[block.id()];
    }

    /** Follows single predecessors, and gives all blocks on the way the value that it finds. */
    private int search(Block start) {
        int firstTouched = touchedBlocks.size();
        Block block = start;
        int value = atStart[block.id()];
        while (value == NO_REGISTER) {
            touchedBlocks.add(block.id());
            boolean goesInCircles = touchedBlocks.size() - firstTouched > function.blockIdLimit();
            if (block.predecessorCount() > 1) {
                value = ~joins.size();
                joins.add(block);
                joinValues.add(value);
            } else if (block.predecessorCount() == 0 || goesInCircles) {
                value = undefined();
            } else {
                block = block.predecessor(0);
                value = atEnd[block.id()] != NO_REGISTER ? atEnd[block.id()] : atStart[block.id()];
            }
        }
        for (int index = firstTouched; index < touchedBlocks.size(); index++) {
            atStart[touchedBlocks.get(index)] = value;
        }
        return value;
    }

    private int undefined() {
        Builder builder = new Builder(function);
        if (function.stage().compareTo(Stage.SELECTED) < 0) {
            return builder.undefined(registers.type(model));
        }
        builder.at(function.entry(), function.entry().firstOrdinary());
        return builder.emit(Operation.UNDEFINED, Operand.define(registers.createLike(model)))
                .result();
    }

    /** Joins were found against the flow of control, so this goes from the last to the first. */
    private boolean strikeOutJoins() {
        boolean changed = false;
        int end = inputs.size();
        for (int join = joins.size() - 1; join >= 0; join--) {
            int start = end - joins.get(join).predecessorCount();
            int only = joinValues.get(join) == ~join ? onlyInput(~join, start, end) : NO_REGISTER;
            if (only != NO_REGISTER) {
                joinValues.set(join, only);
                changed = true;
            }
            end = start;
        }
        return changed;
    }

    private int onlyInput(int self, int start, int end) {
        int only = NO_REGISTER;
        for (int index = start; index < end; index++) {
            int input = resolve(inputs.get(index));
            if (input != self && input != only) {
                if (only != NO_REGISTER) {
                    return NO_REGISTER;
                }
                only = input;
            }
        }
        return only;
    }

    /** A register, or a join that still stands for itself. */
    private int resolve(int value) {
        int current = value;
        while (current < 0 && joinValues.get(~current) != current) {
            int next = joinValues.get(~current);
            joinValues.set(~current, next < 0 ? joinValues.get(~next) : next);
            current = next;
        }
        return current;
    }

    private void makePhis() {
        List<Instruction> phis = new ArrayList<>();
        IntList firstInputs = new IntList();
        int start = 0;
        for (int join = 0; join < joins.size(); join++) {
            if (joinValues.get(join) == ~join) {
                joinValues.set(join, registers.createLike(model));
                phis.add(function.newInstruction(Operation.PHI.opcode(), Operand.define(joinValues.get(join))));
                joins.get(join).insert(phis.getLast(), joins.get(join).first());
                firstInputs.add(start);
            }
            start += joins.get(join).predecessorCount();
        }
        for (int made = 0; made < phis.size(); made++) {
            for (int index = 0; index < phis.get(made).block().predecessorCount(); index++) {
                phis.get(made).addOperand(Operand.use(resolve(inputs.get(firstInputs.get(made) + index))));
            }
        }
    }
}
