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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
 * <p>A question walks backwards until it meets definitions or earlier answers, puts a phi at each join on the way, and
 * then removes those that merge only one value. So the work for one variable is in proportion to the blocks in which it
 * is live, and needs no dominators: the graph may be in the middle of a change. One updater serves many variables in
 * turn, as long as no edge changes between {@link #begin} and the last question.
 */
public final class SsaUpdater {
    private final MachineFunction function;
    private final RegisterTable registers;
    private final List<Instruction> newPhis = new ArrayList<>();
    private final List<Block> path = new ArrayList<>();
    private final IntList touchedBlocks = new IntList();
    /** Where a removed phi's register went. */
    private final Map<Integer, Integer> replacements = new HashMap<>();

    private int[] atStart = {};
    private int[] atEnd = {};
    private int model;
    private long work;

    public SsaUpdater(MachineFunction function) {
        this.function = function;
        this.registers = function.registers();
    }

    /** Starts on a new variable, which has the type and class of a register. */
    public void begin(int modelRegister) {
        model = modelRegister;
        replacements.clear();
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

    /** How many blocks all questions so far have walked through. A pass can keep to a budget by it. */
    public long work() {
        return work;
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

    /** Undefined where no definition reaches. */
    public int valueAtStart(Block block) {
        int value = search(block);
        for (int next = 0; next < newPhis.size(); next++) {
            Instruction phi = newPhis.get(next);
            for (int index = 0; index < phi.block().predecessorCount(); index++) {
                Block predecessor = phi.block().predecessor(index);
                int defined = atEnd[predecessor.id()];
                phi.addOperand(Operand.use(defined != NO_REGISTER ? defined : search(predecessor)));
            }
        }
        removeTrivialPhis();
        return current(value);
    }

    /** Follows single predecessors. A join gets a phi whose inputs are still to be found. */
    private int search(Block start) {
        Block block = start;
        int value = atStart[block.id()];
        while (value == NO_REGISTER) {
            path.add(block);
            work += Math.max(1, block.predecessorCount());
            if (block.predecessorCount() > 1) {
                value = newPhi(block);
            } else if (block.predecessorCount() == 0 || path.size() > function.blockIdLimit()) {
                value = undefined();
            } else {
                block = block.predecessor(0);
                value = atEnd[block.id()] != NO_REGISTER ? atEnd[block.id()] : atStart[block.id()];
            }
        }
        value = current(value);
        while (!path.isEmpty()) {
            int id = path.removeLast().id();
            atStart[id] = value;
            touchedBlocks.add(id);
        }
        return value;
    }

    private int newPhi(Block block) {
        Instruction phi = function.newInstruction(Operation.PHI.opcode(), Operand.define(registers.createLike(model)));
        block.insert(phi, block.first());
        newPhis.add(phi);
        return phi.result();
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

    /** Only new phis use new phis, so the users of one that goes are all that need another look. */
    private void removeTrivialPhis() {
        while (!newPhis.isEmpty()) {
            Instruction phi = newPhis.removeLast();
            int only = phi.isPlaced() ? Phis.onlyInput(phi) : NO_REGISTER;
            if (only != NO_REGISTER) {
                for (int use = 0; use < registers.useCount(phi.result()); use++) {
                    newPhis.add(registers.user(phi.result(), use));
                }
                replacements.put(phi.result(), only);
                phi.replaceWith(only);
            }
        }
    }

    private int current(int value) {
        int result = value;
        while (!registers.isDefined(result) && replacements.containsKey(result)) {
            result = replacements.get(result);
        }
        if (result != value) {
            replacements.put(value, result);
        }
        return result;
    }
}
