package dev.lathe.mir.debug;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Source;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.ir.debug.SourceLocation;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.support.IntTrie;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The debug information of one function. Its static methods are for the few edits that make a location untrue; they do
 * nothing in a function without one.
 */
public final class DebugTrail implements Source {
    /** Where a frame object lies: from a register, or from the canonical frame address if that is 0. */
    public record FramePlace(int register, long offset) {}

    private final Source input;
    private final Metadata.Node subprogram;
    private final boolean hasVariables;
    private final Lineage lineage;
    private final SourceVariables variables;
    private final List<SourcePoint> points = new ArrayList<>();
    private final List<Effect> slotWrites = new ArrayList<>();
    private final Map<FrameObject, FramePlace> framePlaces = new HashMap<>();
    private @Nullable FramePlace frameBase;

    /** Location 0, which a builder starts with, stands for no line. */
    public DebugTrail(MachineFunction function, Metadata.Node subprogram, boolean canHaveVariables) {
        this.input = function.header().source();
        this.subprogram = subprogram;
        hasVariables = canHaveVariables && DebugFields.describesVariables(subprogram);
        lineage = new Lineage(function.registers());
        variables = new SourceVariables(lineage);
        add(new SourcePoint(0, null, null, null, List.of()));
    }

    @Override
    public Position position(int location) {
        return input.position(point(location).offset());
    }

    public Metadata.Node subprogram() {
        return subprogram;
    }

    /** False if the unit asks for lines only, or the machine describes no more. */
    public boolean hasVariables() {
        return hasVariables;
    }

    public Lineage lineage() {
        return lineage;
    }

    public SourceVariables variables() {
        return variables;
    }

    public SourcePoint point(int location) {
        return points.get(location);
    }

    /** Gives the location that stands for the point. */
    public int add(SourcePoint point) {
        points.add(point);
        return points.size() - 1;
    }

    public void replace(int location, SourcePoint point) {
        points.set(location, point);
    }

    /** A location like another, but with these effects. */
    public int withEffects(int location, List<Effect> effects) {
        for (int index = 0; index < effects.size(); index++) {
            if (effects.get(index).place() < 0 && effects.get(index).writes()) {
                slotWrites.add(effects.get(index));
            }
        }
        SourcePoint point = point(location);
        return effects.isEmpty() && point.effects().isEmpty() ? location : add(point.withEffects(effects));
    }

    /** All effects that write a spill slot. No operand shows such a write once the frame is laid out. */
    public List<Effect> slotWrites() {
        return slotWrites;
    }

    /** Null for an object that takes no room. */
    public @Nullable FramePlace placeOf(FrameObject object) {
        return framePlaces.get(object);
    }

    public void place(FrameObject object, FramePlace place) {
        framePlaces.put(object, place);
    }

    /** Null if it is the canonical frame address. Without a register, it is a plain number. */
    public @Nullable FramePlace frameBase() {
        return frameBase;
    }

    public void setFrameBase(FramePlace base) {
        frameBase = base;
    }

    /** For an instruction that now runs where the source does not: it must not catch a breakpoint on its line. */
    public static void hoist(Instruction instruction) {
        DebugTrail trail = instruction.function().debugTrail();
        if (trail != null) {
            int offset = trail.point(instruction.location()).offset();
            instruction.setLocation(trail.add(new SourcePoint(offset, null, null, null, List.of())));
        }
    }

    /** For a generic instruction that is about to give other bits where its users do not look. */
    public static void alter(Instruction instruction) {
        DebugTrail trail = instruction.function().debugTrail();
        if (trail != null) {
            trail.lineage.noteAltered(instruction);
        }
    }

    /** For an allocated instruction that now does the work of another too, just before that is erased. */
    public static void combine(Instruction kept, Instruction erased) {
        DebugTrail trail = kept.function().debugTrail();
        if (trail != null && kept.location() != erased.location()) {
            for (Effect effect : trail.point(erased.location()).effects()) {
                // What is found at the start of a block stays there.
                trail.addEffect(effect.writes() ? kept : Objects.requireNonNull(erased.next()), effect);
            }
        }
    }

    private void addEffect(Instruction instruction, Effect effect) {
        SourcePoint point = point(instruction.location());
        List<Effect> effects = new ArrayList<>(point.effects());
        effects.add(effect);
        instruction.setLocation(add(point.withEffects(effects)));
    }

    /** For an allocated instruction that now takes effect only on a condition: nothing is known of what it writes. */
    public static void predicate(Instruction instruction) {
        DebugTrail trail = instruction.function().debugTrail();
        if (trail == null) {
            return;
        }
        List<Effect> losses = new ArrayList<>();
        for (Effect effect : trail.point(instruction.location()).effects()) {
            if (effect.writes()) {
                effect.accountFor();
                losses.add(new Effect(Effect.Kind.DEFINES, effect.place(), Operand.NO_REGISTER));
            }
        }
        instruction.setLocation(trail.withEffects(instruction.location(), losses));
    }

    /** For allocated instructions, up to the end of their block, that now run in place of equal ones on another path. */
    public static void share(Instruction firstKept, Instruction firstErased) {
        DebugTrail trail = firstKept.function().debugTrail();
        Instruction erased = firstErased;
        for (Instruction kept = firstKept; trail != null && kept != null && erased != null; kept = kept.next()) {
            kept.setLocation(trail.add(trail.common(trail.point(kept.location()), trail.point(erased.location()))));
            erased = erased.next();
        }
    }

    private SourcePoint common(SourcePoint kept, SourcePoint erased) {
        List<Effect> effects = new ArrayList<>(kept.effects());
        effects.removeIf(effect -> effect.kind() == Effect.Kind.PASSES);
        for (Effect effect : erased.effects()) {
            if (effects.stream().anyMatch(own -> own.writes() && own.place() == effect.place())) {
                effect.accountFor();
            }
        }
        IntTrie first = kept.assignments();
        IntTrie second = erased.assignments();
        IntTrie assignments = first == null || second == null ? null : first.meet(second);
        SourceLocation one = SourceLocation.of(kept.location());
        SourceLocation other = SourceLocation.of(erased.location());
        if (one == null || other == null) {
            return new SourcePoint(kept.offset(), null, null, assignments, effects);
        }
        if (!new Occurrence(one.scope(), one.inlinedAt(), kept.site())
                .equals(new Occurrence(other.scope(), other.inlinedAt(), erased.site()))) {
            return new SourcePoint(
                    kept.offset(), new SourceLocation(0, 0, subprogram, null), null, assignments, effects);
        }
        SourceLocation location =
                one.line() == other.line() ? one : new SourceLocation(0, 0, one.scope(), one.inlinedAt());
        return new SourcePoint(kept.offset(), location, kept.site(), assignments, effects);
    }
}
