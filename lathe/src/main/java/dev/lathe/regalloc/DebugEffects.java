package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.Effect;
import dev.lathe.mir.debug.Quantity;
import dev.lathe.support.IntList;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a function's {@link DebugTrail} what the allocated code does with the values that variables of the source need:
 * each definition, phi and move gets a location with its {@link Effect}.
 */
final class DebugEffects {
    private final DebugTrail trail;
    private final Allocation allocation;
    private final Timeline timeline;
    private final Lifetimes lifetimes;
    private final BitSet wanted = new BitSet();
    /** By instruction id, the value that a recipe makes. Its operand is physical by the time that it is repeated. */
    private final int[] recipeValues;

    private final Map<Block, List<Effect>> phis = new HashMap<>();
    private final Map<Instruction, List<Effect>> arguments = new HashMap<>();
    private final Map<Variable, Whereabouts> whereabouts = new HashMap<>();

    private DebugEffects(DebugTrail trail, Allocation allocation, Lifetimes lifetimes) {
        this.trail = trail;
        this.allocation = allocation;
        this.lifetimes = lifetimes;
        timeline = allocation.timeline();
        recipeValues = new int[allocation.function().instructionIdLimit()];
    }

    /** Notes all but the moves, while the function is in SSA. Gives null if it has no variables to describe. */
    static @Nullable DebugEffects note(PassContext context, Allocation allocation, Lifetimes lifetimes) {
        DebugTrail trail = context.function().debugTrail();
        if (trail == null || !trail.hasVariables()) {
            return null;
        }
        DebugEffects effects = new DebugEffects(trail, allocation, lifetimes);
        effects.findWantedValues(context.optimizes());
        for (int block = 0; block < effects.timeline.blockCount(); block++) {
            effects.noteDefinitions(effects.timeline.block(block));
        }
        return effects;
    }

    private void findWantedValues(boolean describesCalls) {
        List<Instruction> calls = new ArrayList<>();
        for (int block = 0; block < timeline.blockCount(); block++) {
            for (Instruction cursor = timeline.block(block).first(); cursor != null; cursor = cursor.next()) {
                if (isWholeCopy(cursor)) {
                    trail.lineage().noteCopy(cursor.result(), cursor.register(1));
                } else if (describesCalls && cursor.has(Property.CALLS)) {
                    calls.add(cursor);
                }
            }
        }
        IntList values = new IntList();
        trail.variables().trace(values);
        for (Instruction call : calls) {
            arguments.put(call, argumentsOf(call, values));
        }
        for (int index = 0; index < values.size(); index++) {
            wanted.set(values.get(index));
        }
    }

    /** Whether all of the source is in the destination afterwards, so that the two need not be told apart. */
    private boolean isWholeCopy(Instruction copy) {
        if (copy.isPhi()) {
            return copy.operandCount() == 2
                    && copy.type(0).bytes() >= copy.type(1).bytes();
        }
        if (!copy.isCopy()
                || copy.operand(0) != Operand.define(copy.result())
                || copy.operand(1) != Operand.use(copy.register(1))) {
            return false;
        }
        return copy.type(0).bytes() >= copy.type(1).bytes() || placeOf(copy, 0) == placeOf(copy, 1);
    }

    private int placeOf(Instruction instruction, int index) {
        return allocation.location(timeline.positionOf(instruction), index);
    }

    private List<Effect> argumentsOf(Instruction call, IntList values) {
        List<Effect> effects = new ArrayList<>();
        for (int index = 0; index < call.operandCount(); index++) {
            long operand = call.operand(index);
            if (Operand.isVirtualUse(operand) && Operand.fixedRegister(operand) != Operand.NO_REGISTER) {
                Quantity argument = trail.lineage()
                        .trace(new Quantity.Held(
                                call.register(index), call.type(index).bits()));
                argument.addRegisters(values);
                effects.add(Effect.passing(Operand.fixedRegister(operand), argument));
            }
        }
        return effects;
    }

    private void noteDefinitions(Block block) {
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            if (cursor.isPhi()) {
                notePhi(cursor);
            } else if (isWholeCopy(cursor)) {
                if (placeOf(cursor, 0) != placeOf(cursor, 1)) {
                    setEffects(cursor, List.of(new Effect(Effect.Kind.COPIES, placeOf(cursor, 0), placeOf(cursor, 1))));
                }
            } else if (cursor.operation() != Operation.UNDEFINED) {
                setEffects(cursor, effectsOf(cursor));
            }
        }
    }

    private void setEffects(Instruction instruction, List<Effect> effects) {
        instruction.setLocation(trail.withEffects(instruction.location(), effects));
    }

    private List<Effect> effectsOf(Instruction instruction) {
        List<Effect> effects = instruction.has(Property.CALLS) ? arguments.get(instruction) : null;
        if (instruction.operation() == Operation.PARAMETERS) {
            effects = new ArrayList<>(trail.lineage().unusedParameters());
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (!Operand.isVirtualDefinition(instruction.operand(index))) {
                continue;
            }
            int value = instruction.register(index);
            int place = placeOf(instruction, index);
            recipeValues[instruction.id()] = value;
            if (Location.isSlot(place) || (Location.isRegister(place) && wanted.get(value))) {
                effects = effects != null ? effects : new ArrayList<>(1);
                effects.add(definition(Effect.Kind.DEFINES, place, value));
            }
        }
        return effects != null ? effects : List.of();
    }

    private Effect definition(Effect.Kind kind, int place, int value) {
        return new Effect(kind, place, wanted.get(value) ? value : Operand.NO_REGISTER);
    }

    private void notePhi(Instruction phi) {
        Variable variable = wanted.get(phi.result()) ? lifetimes.find(phi.result()) : null;
        int place = variable == null ? Location.NOWHERE : placeAt(variable, timeline.positionOf(phi));
        if (place != Location.NOWHERE) {
            phis.computeIfAbsent(phi.block(), _ -> new ArrayList<>())
                    .add(definition(Effect.Kind.FINDS, place, phi.result()));
        }
    }

    private int placeAt(Variable variable, int position) {
        if (!variable.isSplit && variable.stackUses == null) {
            return variable.lastRegister;
        }
        return whereabouts.computeIfAbsent(variable, Whereabouts::new).at(position);
    }

    /** Gives the builder a location for the instructions of a move. */
    void beginMove(Builder builder, Move move) {
        Effect effect = move.recipe == null
                ? new Effect(Effect.Kind.COPIES, move.destination, move.source)
                : definition(Effect.Kind.DEFINES, move.destination, recipeValues[move.recipe.id()]);
        builder.setLocation(trail.withEffects(builder.location(), move.takesCode() ? List.of(effect) : List.of()));
    }

    void endMoves(Builder builder) {
        builder.setLocation(trail.withEffects(builder.location(), List.of()));
    }

    /** Hangs the phis of each block, which are gone, on its first instruction. No edge has its moves yet. */
    void notePhis() {
        for (int index = 0; index < timeline.blockCount(); index++) {
            List<Effect> effects = phis.get(timeline.block(index));
            Instruction first = timeline.block(index).first();
            while (first != null && first.next() != null && isMarker(first)) {
                first = first.next();
            }
            if (effects != null && first != null && first.operation() != Operation.JUMP) {
                effects.addAll(trail.point(first.location()).effects());
                setEffects(first, effects);
            }
        }
    }

    private static boolean isMarker(Instruction instruction) {
        return instruction.operation() == Operation.LIFETIME_START || instruction.operation() == Operation.LIFETIME_END;
    }
}
