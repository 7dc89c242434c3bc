package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterFile;
import dev.lathe.support.IntList;
import dev.lathe.support.Sorting;

/**
 * Merges the variables at the two ends of a phi's input, a tied operand or a copy, unless they are live at once. The
 * moves that would run most often are tried first, and the smaller variable goes into the larger.
 */
final class Coalescer {
    private final RegisterFile file;
    private final Timeline timeline;
    private final Lifetimes lifetimes;
    private final IntList firsts = new IntList();
    private final IntList seconds = new IntList();
    private final IntList costs = new IntList();

    private Coalescer(RegisterFile file, Timeline timeline, Lifetimes lifetimes) {
        this.file = file;
        this.timeline = timeline;
        this.lifetimes = lifetimes;
    }

    static void run(MachineFunction function, Timeline timeline, Lifetimes lifetimes) {
        Coalescer coalescer = new Coalescer(function.registers().file(), timeline, lifetimes);
        for (int block = 0; block < timeline.blockCount(); block++) {
            coalescer.collect(block);
        }
        for (Instruction instruction : lifetimes.tiedInstructions()) {
            coalescer.collectTies(instruction, timeline.costAt(timeline.positionOf(instruction)));
        }
        // After a second return from a call, a slot must still hold the value that it held at the first.
        if (!function.frame().needs(Frame.Need.RETURNS_TWICE)) {
            coalescer.mergeInOrder();
        }
    }

    private void collect(int index) {
        Block block = timeline.block(index);
        boolean hasRigidEdges = block.hasPhis() && RigidEdges.arriveAt(block);
        for (Instruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            if (instruction.isPhi()) {
                collectInputs(instruction, hasRigidEdges);
            } else if (instruction.isCopy()) {
                if (Operand.isVirtual(instruction.operand(0))
                        && instruction.operand(1) == Operand.use(instruction.register(1))) {
                    propose(instruction.result(), instruction.register(1), timeline.cost(index));
                }
            }
        }
    }

    private void collectInputs(Instruction phi, boolean hasRigidEdges) {
        for (int index = 1; index < phi.operandCount(); index++) {
            Edge edge = phi.block().predecessorEdge(index - 1);
            int input = phi.register(index);
            if (hasRigidEdges && edge.kind() == Edge.Kind.INDIRECT) {
                if (!merge(phi.result(), input)) {
                    throw new IllegalStateException("a phi cannot take its input across an indirect edge");
                }
            } else if (!lifetimes.isRemadeForTransfers(input, phi)) {
                propose(phi.result(), input, timeline.cost(edge));
            }
        }
    }

    private void collectTies(Instruction instruction, float cost) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isVirtualDefinition(operand) && TiedOperands.isTied(operand)) {
                propose(
                        Operand.register(operand),
                        instruction.register(TiedOperands.partner(instruction, index)),
                        cost);
            }
        }
    }

    private void propose(int first, int second, float cost) {
        firsts.add(first);
        seconds.add(second);
        costs.add(Float.floatToRawIntBits(cost));
    }

    /** The bits of positive floats are in the same order as the floats. */
    private void mergeInOrder() {
        long[] order = new long[costs.size()];
        for (int index = 0; index < order.length; index++) {
            order[index] = (long) -costs.get(index) << Integer.SIZE | index;
        }
        Sorting.sort(order);
        for (long entry : order) {
            merge(firsts.get((int) entry), seconds.get((int) entry));
        }
    }

    private boolean merge(int firstValue, int secondValue) {
        Variable first = lifetimes.variableOf(firstValue);
        Variable second = lifetimes.variableOf(secondValue);
        if (first == second) {
            return true;
        }
        RegisterClass joint = Preparation.jointClass(file, first.registerClass, second.registerClass);
        Variable larger = first.segmentCount() >= second.segmentCount() ? first : second;
        Variable smaller = larger == first ? second : first;
        if (joint == null || larger.overlaps(smaller)) {
            return false;
        }
        lifetimes.merge(larger, smaller);
        larger.registerClass = joint;
        return true;
    }
}
