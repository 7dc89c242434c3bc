package dev.lathe.simt;

import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Gives a function one block without successors, which every block can reach. The lanes of a wave need that, to have a
 * place where they all meet again.
 *
 * <p>It needs generic SSA whose returns have their registers. An endless loop gets an exit that is never taken.
 */
final class SingleExit {
    private static final float NEARLY_ALWAYS = 0.999f;

    private SingleExit() {}

    static void run(MachineFunction function) {
        openEndlessLoops(function);
        List<Block> ends = function.blocks().stream()
                .filter(block -> block.successorCount() == 0)
                .toList();
        if (ends.size() > 1) {
            merge(function, ends);
        }
    }

    private static void openEndlessLoops(MachineFunction function) {
        List<Edge> backEdges = new ArrayList<>();
        for (Loop loop : Loops.of(function).all()) {
            if (loop.exits().isEmpty()) {
                backEdges.add(loop.edgesToHeader(true).getFirst());
            }
        }
        Builder builder = new Builder(function);
        for (Edge backEdge : backEdges) {
            Block latch = backEdge.split();
            Block exit = function.newBlock();
            Instruction jump = latch.terminator();
            builder.before(jump).emit(Operation.BRANCH, Operand.use(builder.truth(MachineType.I1, true)));
            jump.erase();
            latch.successorEdge(0).setProbability(NEARLY_ALWAYS);
            latch.addSuccessor(exit, 1 - NEARLY_ALWAYS);
            builder.atEnd(exit).emit(Operation.UNREACHABLE);
        }
    }

    private static void merge(MachineFunction function, List<Block> ends) {
        Block exit = function.newBlock();
        Builder builder = new Builder(function).atEnd(exit);
        builder.setLocation(ends.getLast().terminator().location());
        boolean returns = ends.stream().anyMatch(end -> end.terminator().operation() == Operation.RETURN);
        Instruction merged = builder.emit(returns ? Operation.RETURN : Operation.UNREACHABLE);
        resultTypes(ends).forEach((register, type) -> {
            Instruction phi = builder.phi(exit, type);
            for (Block end : ends) {
                int value = resultIn(end.terminator(), register);
                phi.addOperand(Operand.use(value == Operand.NO_REGISTER ? builder.undefined(type) : value));
            }
            merged.addOperand(Operand.fixed(Operand.use(phi.result()), register));
        });
        for (Block end : ends) {
            Instruction terminator = end.terminator();
            builder.before(terminator).jump(exit);
            terminator.erase();
        }
    }

    /** By register. A return leaves out the results that are undefined. */
    private static SortedMap<Integer, MachineType> resultTypes(List<Block> ends) {
        SortedMap<Integer, MachineType> types = new TreeMap<>();
        for (Block end : ends) {
            Instruction terminator = end.terminator();
            for (int index = 0; index < terminator.operandCount(); index++) {
                types.put(Operand.fixedRegister(terminator.operand(index)), terminator.type(index));
            }
        }
        return types;
    }

    private static int resultIn(Instruction terminator, int register) {
        for (int index = 0; index < terminator.operandCount(); index++) {
            if (Operand.fixedRegister(terminator.operand(index)) == register) {
                return terminator.register(index);
            }
        }
        return Operand.NO_REGISTER;
    }
}
