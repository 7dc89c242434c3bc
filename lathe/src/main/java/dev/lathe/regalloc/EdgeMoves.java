package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds a place for the moves of each edge, once the phis are gone: at one of its ends if no other edge passes there, and
 * otherwise in a new block. Edges into one block that need the same moves share it.
 *
 * <p>The new block of an unwind edge is a landing pad of its own, which then jumps behind the old one. That of an indirect
 * edge takes the label over.
 */
final class EdgeMoves {
    private record Crossing(Edge edge, Move moves) {}

    private final MachineFunction function;
    private final MoveWriter writer;
    private final Builder builder;
    private final Set<Block> abandoned = new HashSet<>();

    private EdgeMoves(MachineFunction function, MoveWriter writer, Builder builder) {
        this.function = function;
        this.writer = writer;
        this.builder = builder;
    }

    static void insert(Allocation allocation, MoveWriter writer, Builder builder) {
        Timeline timeline = allocation.timeline();
        EdgeMoves edgeMoves = new EdgeMoves(allocation.function(), writer, builder);
        List<Crossing> crossings = new ArrayList<>();
        for (int index = 0; index < timeline.blockCount(); index++) {
            Block block = timeline.block(index);
            for (int predecessor = 0; predecessor < block.predecessorCount(); predecessor++) {
                Edge edge = block.predecessorEdge(predecessor);
                Move moves = allocation.movesOn(edge);
                if (moves != null && Move.countCode(moves) > 0) {
                    crossings.add(new Crossing(edge, moves));
                }
            }
            if (!crossings.isEmpty()) {
                edgeMoves.insertInto(block, crossings);
                crossings.clear();
            }
        }
        if (!edgeMoves.abandoned.isEmpty()) {
            List<Block> layout = new ArrayList<>(allocation.function().blocks());
            layout.removeAll(edgeMoves.abandoned);
            allocation.function().setBlocks(layout);
        }
    }

    private void insertInto(Block block, List<Crossing> crossings) {
        if (block.predecessorCount() == 1) {
            builder.before(Objects.requireNonNull(block.firstOrdinary()));
            writer.write(crossings.getFirst().moves());
            return;
        }
        if (RigidEdges.arriveAt(block) && crossings.stream().anyMatch(each -> each.edge.kind() == Edge.Kind.INDIRECT)) {
            throw new IllegalStateException("an indirect edge into " + block + " needs moves");
        }
        Block target = block.isLandingPad() ? splitBehindLandingPad(block) : block;
        Map<List<Object>, Block> detours = new HashMap<>();
        for (Crossing crossing : crossings) {
            Edge edge = crossing.edge();
            if (edge.from().terminator().operation() == Operation.JUMP) {
                builder.before(edge.from().terminator());
                writer.write(crossing.moves());
                continue;
            }
            List<Object> key = describe(crossing);
            Block detour = detours.get(key);
            if (detour == null) {
                detour = newDetour(crossing, target);
                detours.put(key, detour);
            }
            edge.redirect(detour);
        }
        if (block.predecessorCount() == 0) {
            remove(block);
        }
    }

    private static List<Object> describe(Crossing crossing) {
        List<Object> description = new ArrayList<>(List.of(crossing.edge().kind()));
        for (Move move = crossing.moves(); move != null; move = move.next) {
            description.add(move.destination);
            description.add(move.recipe == null ? move.source : move.recipe);
            description.add(move.bytes);
        }
        return description;
    }

    private Block splitBehindLandingPad(Block pad) {
        Instruction first = Objects.requireNonNull(pad.firstOrdinary());
        Block body = pad.splitBefore(first);
        builder.setLocation(first.location());
        builder.atEnd(pad).jump(body);
        return body;
    }

    private Block newDetour(Crossing crossing, Block target) {
        Edge edge = crossing.edge();
        Block detour = function.newBlock();
        builder.setLocation(edge.from().terminator().location());
        builder.atEnd(detour);
        if (edge.kind() == Edge.Kind.UNWIND) {
            Instruction landing = Objects.requireNonNull(edge.to().first());
            builder.insert(landing.copyWith(landing.operands()));
        } else if (edge.kind() == Edge.Kind.INDIRECT) {
            detour.setLabel(target.label());
            target.setLabel(null);
        }
        writer.write(crossing.moves());
        builder.jump(target);
        return detour;
    }

    /** Empties a landing pad that all its edges have left. */
    private void remove(Block pad) {
        pad.removeSuccessors();
        while (pad.last() != null) {
            pad.terminator().erase();
        }
        abandoned.add(pad);
    }
}
