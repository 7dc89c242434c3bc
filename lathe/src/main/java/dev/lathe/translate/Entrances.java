package dev.lathe.translate;

import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Body;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.Value;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.support.FixedList;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ways into the blocks of one walk of a body, and the phis that follow from them.
 *
 * <p>A jump is put off for as long as it may be its target's only way in. If it is, the target goes on in the same
 * machine block. A phi is made only where the values that arrive differ, or are not all known yet, as in a loop.
 *
 * <p>A landing pad's block is an ordinary one, at which an exception arrives like the input of a phi. That lets the
 * {@code resume} of an inlined callee jump there.
 */
final class Entrances {
    private static final class Entrance {
        /** For each arrival, in the order of the machine block's predecessors, the id of the IR block that it left. */
        final IntList origins = new IntList(2);

        final List<int[]> exceptions = new ArrayList<>(0);

        @Nullable
        Block block;
        /** The block of the only arrival so far, which still lacks its jump. */
        @Nullable
        Block waiting;
    }

    private final Translation translation;
    private final Builder builder;
    private final Values values;
    private final BodyOrder order;
    private final boolean keepsLocations;
    private final @Nullable Entrance[] entrances;
    private final List<IrBlock> loopHeaders = new ArrayList<>(0);
    /** By block id: where the phi at hand has that block among its operands. */
    private final int[] operandIndices;

    private int position;

    Entrances(Translation translation, Values values, Body body, BodyOrder order, boolean keepsLocations) {
        this.translation = translation;
        this.keepsLocations = keepsLocations;
        this.values = values;
        this.order = order;
        builder = translation.builder;
        entrances = new Entrance[body.blocks().size()];
        operandIndices = new int[entrances.length];
    }

    /** Ends the builder's block with a jump. */
    void jump(IrBlock from, IrBlock to) {
        Entrance entrance = entranceOf(to);
        if (entrance.origins.isEmpty() && !order.isLoopHeader(to) && !to.isAddressTaken()) {
            entrance.origins.add(from.id());
            entrance.waiting = builder.block();
        } else {
            builder.jump(arrive(from, to));
        }
    }

    /** As {@link #jump}, to a block that starts with a {@code landingpad} whose value is given. */
    void jumpWithException(IrBlock from, IrBlock to, int[] exception) {
        jump(from, to);
        entranceOf(to).exceptions.add(exception);
    }

    /** The machine block of {@code to}. The caller adds one edge to it before anything else arrives there. */
    Block arrive(IrBlock from, IrBlock to) {
        Entrance entrance = entranceOf(to);
        if (entrance.block == null) {
            translation.prunedTooMuch |= order.positionOf(to) <= position;
            entrance.block = translation.function.newBlock();
            entrance.block.setLabel(to.isAddressTaken() ? translation.references.labelOf(to) : null);
        }
        if (entrance.waiting != null) {
            Block current = builder.block();
            builder.atEnd(entrance.waiting).jump(entrance.block);
            builder.atEnd(current);
            entrance.waiting = null;
        }
        entrance.origins.add(from.id());
        return entrance.block;
    }

    private Entrance entranceOf(IrBlock block) {
        Entrance entrance = entrances[block.id()];
        if (entrance == null) {
            entrance = new Entrance();
            entrances[block.id()] = entrance;
        }
        return entrance;
    }

    boolean isEntered(IrBlock block) {
        return entrances[block.id()] != null;
    }

    /** Moves the builder into a block and gives values to its phis, unless nothing has arrived there. */
    boolean enter(IrBlock block) {
        position = order.positionOf(block);
        Entrance entrance = entrances[block.id()];
        if (entrance == null) {
            return false;
        }
        Block machineBlock = entrance.waiting != null ? entrance.waiting : Objects.requireNonNull(entrance.block);
        if (entrance.waiting == null) {
            translation.place(machineBlock);
        }
        boolean isLoopHeader = order.isLoopHeader(block);
        if (isLoopHeader) {
            loopHeaders.add(block);
        }
        FixedList<IrInstruction> instructions = block.instructions();
        for (int index = 0; dependsOnArrival(instructions.get(index)); index++) {
            IrInstruction phi = instructions.get(index);
            if (keepsLocations) {
                builder.setLocation(translation.locationAt(phi.sourceOffset()));
            }
            values.setFields(phi, isLoopHeader ? emptyPhis(phi, machineBlock) : merged(phi, entrance, machineBlock));
        }
        builder.atEnd(machineBlock);
        return true;
    }

    static boolean dependsOnArrival(IrInstruction instruction) {
        return instruction.opcode() == IrOpcode.PHI || instruction.opcode() == IrOpcode.LANDINGPAD;
    }

    private int[] emptyPhis(IrInstruction phi, Block block) {
        List<Types.Field> fields = translation.types.fieldsOf(phi.type());
        int[] results = new int[fields.size()];
        for (int index = 0; index < results.length; index++) {
            results[index] = builder.phi(block, fields.get(index).type()).result();
        }
        return results;
    }

    private int[] merged(IrInstruction phi, Entrance entrance, Block block) {
        int[][] inputs = inputs(phi, entrance);
        int[] results = new int[inputs.length];
        for (int field = 0; field < inputs.length; field++) {
            results[field] = translation.merge(block, inputs[field]);
        }
        return results;
    }

    /** Gives their inputs to the phis of loops, once all the blocks have been walked. */
    void closeLoops() {
        for (IrBlock header : loopHeaders) {
            FixedList<IrInstruction> instructions = header.instructions();
            for (int index = 0; dependsOnArrival(instructions.get(index)); index++) {
                int[][] inputs = inputs(instructions.get(index), entranceOf(header));
                int[] results = values.fieldsOf(instructions.get(index));
                for (int field = 0; field < results.length; field++) {
                    Instruction phi = translation.registers.definition(results[field]);
                    for (int input : inputs[field]) {
                        phi.addOperand(use(input));
                    }
                }
            }
        }
    }

    /** By field and then by arrival. */
    private int[][] inputs(IrInstruction phi, Entrance entrance) {
        for (int index = 0; index < phi.blockCount(); index++) {
            operandIndices[phi.block(index).id()] = index;
        }
        int arrivals = entrance.origins.size();
        boolean single = phi.opcode() == IrOpcode.PHI && Types.isSingle(phi.type());
        int[][] inputs =
                new int[single ? 1 : translation.types.fieldsOf(phi.type()).size()][];
        for (int field = 0; field < inputs.length; field++) {
            inputs[field] = new int[arrivals];
        }
        for (int arrival = 0; arrival < arrivals; arrival++) {
            if (single) {
                inputs[0][arrival] = values.of(incoming(phi, entrance, arrival));
                continue;
            }
            int[] fields = phi.opcode() == IrOpcode.PHI
                    ? values.fieldsOf(incoming(phi, entrance, arrival))
                    : entrance.exceptions.get(arrival);
            for (int field = 0; field < inputs.length; field++) {
                inputs[field][arrival] = fields[field];
            }
        }
        return inputs;
    }

    /** The operand for an arrival. The builder moves to where it is read, in case it takes instructions. */
    private Value incoming(IrInstruction phi, Entrance entrance, int arrival) {
        if (entrance.waiting != null) {
            builder.atEnd(entrance.waiting);
        } else {
            builder.before(
                    Objects.requireNonNull(entrance.block).predecessor(arrival).terminator());
        }
        return phi.operand(operandIndices[entrance.origins.get(arrival)]);
    }
}
