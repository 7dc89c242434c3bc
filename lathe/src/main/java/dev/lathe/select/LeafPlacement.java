package dev.lathe.select;

import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.Selector;
import java.util.ArrayList;
import java.util.List;

/**
 * Materializes the constants and addresses that selected instructions still want in registers: once for each use, right
 * before it. Later passes share or hoist the copies where that pays.
 */
final class LeafPlacement {
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Selector selector;

    LeafPlacement(MachineFunction function, Selector selector) {
        this.function = function;
        this.registers = function.registers();
        this.selector = selector;
    }

    /**
     * A phi's input is materialized in the predecessor, for whichever edge is then taken. That is cheaper than a jump,
     * except before a switch, which may have many, and in a loop for the sake of its exit; those edges get a block.
     */
    void splitEdgesForPhiInputs(boolean optimizes) {
        List<Edge> edges = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (int index = 0; block.hasPhis() && index < block.predecessorCount(); index++) {
                Edge edge = block.predecessorEdge(index);
                int exits = edge.from().successorCount();
                if (exits > 1
                        && edge.canTakeMoves()
                        && carriesConstant(edge)
                        && (exits > 2 || (optimizes && leavesLoop(edge)))) {
                    edges.add(edge);
                }
            }
        }
        edges.forEach(Edge::split);
    }

    private boolean carriesConstant(Edge edge) {
        for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            int input = phi.phiInput(edge);
            if (registers.isLeaf(input) && registers.definition(input).operation() != Operation.UNDEFINED) {
                return true;
            }
        }
        return false;
    }

    private boolean leavesLoop(Edge edge) {
        Loops loops = Loops.of(function);
        return loops.depth(edge.from()) > loops.depth(edge.to());
    }

    /** Runs before the block's terminator is selected, so the copies come before any comparison that it makes. */
    void placePhiInputs(Block block) {
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
                int input = phi.phiInput(edge);
                if (registers.isLeaf(input)) {
                    phi.setRegister(1 + edge.predecessorIndex(), place(input, block.terminator()));
                }
            }
        }
    }

    void placeOperands(Instruction user) {
        for (int index = 0; index < user.operandCount(); index++) {
            if (Operand.isVirtualUse(user.operand(index)) && registers.isLeaf(user.register(index))) {
                int copy = place(user.register(index), user);
                List<OperandDescriptor> descriptors = user.opcode().operands();
                RegisterClass wanted =
                        index < descriptors.size() ? descriptors.get(index).registerClass() : null;
                if (wanted != null && !registers.constrain(copy, wanted)) {
                    throw new IllegalStateException(user + " needs class " + wanted + " for a constant");
                }
                user.setRegister(index, copy);
            }
        }
    }

    private int place(int leaf, Instruction user) {
        Instruction definition = registers.definition(leaf);
        int copy = registers.create(registers.type(leaf));
        long[] operands = definition.operands();
        operands[0] = Operand.define(copy);
        Instruction placed = definition.copyWith(operands);
        placed.setLocation(user.location());
        placed.moveBefore(startOfGroup(user));
        if (placed.operation() != Operation.UNDEFINED && !selector.select(placed)) {
            throw new IllegalStateException("no rule selects " + placed);
        }
        return copy;
    }

    /** The cheapest way to make a constant may destroy the flags, so it goes before what produces them for the user. */
    private static Instruction startOfGroup(Instruction user) {
        Instruction start = user;
        Instruction previous = start.previous();
        while (start.has(Property.READS_FLAGS)
                && previous != null
                && previous.has(Property.WRITES_FLAGS | Property.READS_FLAGS)) {
            start = previous;
            previous = start.previous();
        }
        return start;
    }
}
