package dev.lathe.simt;

import static dev.lathe.mir.Operand.use;

import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes every loop reducible, without copying code.
 *
 * <p>It needs generic SSA. All edges to the entries of an irreducible loop are led to a new header, where a phi tells
 * which entry was meant. No definition stops dominating its uses, since nothing in a loop dominates one of its entries.
 *
 * <pre>
 * entry: branch %c -> a, b         entry:  branch %c -> header, header
 * a:     jump -> b            =>   header: %to = phi [0, entry], [1, entry], [1, a], [0, b]
 * b:     branch %d -> a, done              branch (%to == 0) -> a, b
 * </pre>
 */
final class SingleEntries {
    private SingleEntries() {}

    /** Each round deals with the outermost irreducible loops, which may leave smaller ones within them. */
    static void run(MachineFunction function) {
        for (List<List<Block>> all = outermostEntries(function); !all.isEmpty(); all = outermostEntries(function)) {
            for (List<Block> entries : all) {
                addHeader(function, entries);
            }
        }
    }

    private static List<List<Block>> outermostEntries(MachineFunction function) {
        List<List<Block>> all = new ArrayList<>();
        for (Loop loop : Loops.of(function).all()) {
            if (!loop.isReducible() && liesInReducibleLoops(loop)) {
                all.add(loop.blocks().stream()
                        .filter(block -> isEntry(block, loop))
                        .toList());
            }
        }
        return all;
    }

    private static boolean liesInReducibleLoops(Loop loop) {
        for (Loop outer = loop.parent(); outer != null; outer = outer.parent()) {
            if (!outer.isReducible()) {
                return false;
            }
        }
        return true;
    }

    private static boolean isEntry(Block block, Loop loop) {
        for (int index = 0; index < block.predecessorCount(); index++) {
            if (!loop.contains(block.predecessor(index))) {
                return true;
            }
        }
        return false;
    }

    private static void addHeader(MachineFunction function, List<Block> entries) {
        List<Edge> edges = new ArrayList<>();
        for (Block entry : entries) {
            for (int index = 0; index < entry.predecessorCount(); index++) {
                edges.add(entry.predecessorEdge(index));
            }
        }
        Block header = function.newBlock();
        Builder builder = new Builder(function).atEnd(header);
        builder.setLocation(entries.getFirst().terminator().location());
        Instruction choice = builder.phi(header, MachineType.I32);
        for (Edge edge : edges) {
            choice.addOperand(use(builder.constant(MachineType.I32, entries.indexOf(edge.to()))));
        }
        for (Block entry : entries) {
            movePhis(builder, entry, header, edges);
        }
        for (Edge edge : edges) {
            edge.redirect(header);
        }
        dispatch(builder, choice.result(), entries);
    }

    private static void movePhis(Builder builder, Block entry, Block header, List<Edge> edges) {
        for (Instruction phi = entry.first(); phi != null && phi.isPhi(); phi = entry.first()) {
            Instruction moved = builder.phi(header, phi.type(0));
            for (Edge edge : edges) {
                moved.addOperand(use(edge.to() == entry ? phi.phiInput(edge) : builder.undefined(phi.type(0))));
            }
            phi.replaceWith(moved.result());
        }
    }

    private static void dispatch(Builder builder, int choice, List<Block> entries) {
        for (int index = 0; index < entries.size() - 1; index++) {
            boolean isLastTest = index == entries.size() - 2;
            Block otherwise =
                    isLastTest ? entries.getLast() : builder.function().newBlock();
            int isMeant = builder.compare(Predicate.EQ, choice, builder.constant(MachineType.I32, index));
            builder.branch(isMeant, entries.get(index), otherwise, 0.5f);
            builder.atEnd(otherwise);
        }
    }
}
