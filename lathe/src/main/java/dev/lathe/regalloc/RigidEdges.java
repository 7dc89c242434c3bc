package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The edges on which no move can be put.
 *
 * <p>Any other edge can get a block after allocation: a landing pad is repeated, and a block that only one indirect edge
 * reaches hands its label to a new one. But a label that several edges lead to cannot tell them apart. A variable must
 * be in the same place at both ends of such an edge, so the phis there get inputs that are sure to coalesce with them.
 *
 * <pre>
 * a: indirect_jump ...           a: %x2 = copy %x; indirect_jump ...
 * b: indirect_jump ...     =>    b: %y2 = copy %y; indirect_jump ...
 * c: %p = phi %x, %y             c: %p2 = phi %x2, %y2; %p = copy %p2
 * </pre>
 *
 * <p>Phis with the same inputs share the copies, as the hundreds of targets in a threaded interpreter do.
 */
final class RigidEdges {
    /** Tells apart the phis of one block that have the same inputs. */
    private record Inputs(RegisterClass registerClass, Map<Integer, Integer> valuesByBlock, int repetition) {}

    private final RegisterTable registers;
    private final Builder builder;
    private final Map<Inputs, Map<Integer, Integer>> copies = new HashMap<>();

    private RigidEdges(MachineFunction function) {
        registers = function.registers();
        builder = new Builder(function);
    }

    /** Whether the indirect edges into a block are rigid. */
    static boolean arriveAt(Block block) {
        int count = 0;
        for (int index = 0; block.label() != null && index < block.predecessorCount(); index++) {
            count += block.predecessorEdge(index).kind() == Edge.Kind.INDIRECT ? 1 : 0;
        }
        return count > 1;
    }

    static void isolatePhis(MachineFunction function) {
        RigidEdges edges = null;
        for (Block block : function.blocks()) {
            if (block.hasPhis() && arriveAt(block)) {
                edges = edges == null ? new RigidEdges(function) : edges;
                edges.isolatePhisOf(block);
            }
        }
    }

    private void isolatePhisOf(Block block) {
        Map<Map<Integer, Integer>, Integer> repetitions = new HashMap<>();
        Instruction start = Objects.requireNonNull(block.firstOrdinary());
        List<Instruction> phis = new ArrayList<>();
        for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            phis.add(phi);
            int result = phi.result();
            phi.setRegister(0, registers.createLike(result));
            builder.before(start).copy(result, phi.result());
        }
        for (Instruction phi : phis) {
            Map<Integer, Integer> values = new HashMap<>();
            for (int index = 0; index < block.predecessorCount(); index++) {
                Edge edge = block.predecessorEdge(index);
                if (edge.kind() == Edge.Kind.INDIRECT) {
                    values.put(edge.from().id(), phi.phiInput(edge));
                }
            }
            Inputs inputs = new Inputs(
                    Preparation.classOf(registers, phi.result()), values, repetitions.merge(values, 1, Integer::sum));
            copyInputs(phi, copies.computeIfAbsent(inputs, _ -> new HashMap<>()));
        }
    }

    private void copyInputs(Instruction phi, Map<Integer, Integer> copiesByBlock) {
        for (int index = 0; index < phi.block().predecessorCount(); index++) {
            Edge edge = phi.block().predecessorEdge(index);
            if (edge.kind() != Edge.Kind.INDIRECT) {
                continue;
            }
            Integer copy = copiesByBlock.get(edge.from().id());
            if (copy == null) {
                int input = phi.phiInput(edge);
                copy = registers.create(registers.type(input), registers.registerClass(phi.result()));
                builder.before(edge.from().terminator()).copy(copy, input);
                copiesByBlock.put(edge.from().id(), copy);
            }
            phi.setRegister(1 + index, copy);
        }
    }
}
