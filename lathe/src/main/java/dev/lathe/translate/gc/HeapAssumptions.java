package dev.lathe.translate.gc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes from a function what would let the optimizer carry a reference across a statepoint, or show the collector one
 * that is garbage.
 */
final class HeapAssumptions {
    private HeapAssumptions() {}

    static void drop(Builder builder, StackRoots roots) {
        MachineFunction function = builder.function();
        for (Instruction leaf : List.copyOf(function.leaves())) {
            if (leaf.operation() == Operation.UNDEFINED && Homes.isReference(leaf.type(0))) {
                function.registers().replaceUses(leaf.result(), builder.constant(leaf.type(0), 0));
            }
        }
        for (Block block : function.blocks()) {
            Instruction next;
            for (Instruction cursor = block.first(); cursor != null; cursor = next) {
                next = cursor.next();
                switch (cursor.operation()) {
                    case PARAMETERS -> dropNoAlias(cursor);
                    case LOAD -> dropInvariance(cursor);
                    case SHUFFLE -> defineAllLanes(cursor);
                    case LIFETIME_START, LIFETIME_END -> {
                        if (roots.isMarkedBy(cursor)) {
                            cursor.erase();
                        }
                    }
                    default -> {}
                }
            }
        }
    }

    /** The collector reaches every object, and every place that holds a reference. */
    private static void dropNoAlias(Instruction parameters) {
        Prototype prototype = parameters.attachment(Prototype.class);
        List<Passing> aliased = new ArrayList<>();
        for (Passing old : prototype.parameters()) {
            aliased.add(
                    new Passing(old.type(), old.extension(), old.role(), old.size(), old.alignment(), old.offset()));
        }
        parameters.setAttachment(new Prototype(prototype.results(), aliased, prototype.fixedCount()));
    }

    /** A field that never changes still moves, and a reference in it is updated. */
    private static void dropInvariance(Instruction load) {
        MemoryAccess old = load.access();
        if (old.invariant() && (Homes.isReference(load.type(0)) || Homes.isReference(load.type(1)))) {
            load.setAttachment(new MemoryAccess(
                    old.size(),
                    old.alignment(),
                    old.addressSpace(),
                    old.isVolatile(),
                    old.ordering(),
                    old.scope(),
                    false));
        }
    }

    private static void defineAllLanes(Instruction shuffle) {
        for (int index = 3; index < shuffle.operandCount() && Homes.isReference(shuffle.type(0)); index++) {
            shuffle.setOperand(index, Operand.immediate(Math.max(0, shuffle.immediate(index))));
        }
    }
}
