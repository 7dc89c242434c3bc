package dev.lathe.emit.debug;

import dev.lathe.analysis.ForwardFlow;
import dev.lathe.mir.Block;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.Effect;
import dev.lathe.support.IntList;
import dev.lathe.support.IntTrie;
import java.util.BitSet;
import java.util.List;

/**
 * Finds which value each register and each spill slot holds, in the final code. A value starts where an {@link Effect}
 * defines it, spreads by copies, spills and reloads, and stays in each place until something overwrites that: often long
 * after its last use. At a join, a place keeps its value if that arrives on all edges.
 *
 * <pre>
 * rax = call f        rax: %1
 * rbx = rax           rax: %1   rbx: %1
 * slot 0 = rbx        rax: %1   rbx: %1   slot 0: %1
 * rbx = call g                            slot 0: %1
 * </pre>
 *
 * <p>No value can be found where it is left over from an earlier trip round a loop, since the first trip arrives at its
 * definition without it. Places are numbered densely here: the registers, and then the frame objects.
 */
final class Holdings implements ForwardFlow.Step {
    final IntTrie nothing;
    private final MachineFunction function;
    private final DebugTrail trail;
    private final RegisterFile file;
    private final int[][] overlaps;
    /** The slots that some instruction writes without saying so. */
    private final BitSet untrusted = new BitSet();
    /** The registers that slots are found from, other than by way of the canonical frame address. */
    private final BitSet bases = new BitSet();

    private final IntList occupied = new IntList();
    private final IntTrie[] onEntry;

    /** {@code overlaps} has, for each register, those that share a unit with it. */
    Holdings(MachineFunction function, DebugTrail trail, int[][] overlaps) {
        this.function = function;
        this.trail = trail;
        this.overlaps = overlaps;
        file = function.registers().file();
        nothing = IntTrie.ofZeros(file.limit() + function.frame().objects().size());
        examineSlots();
        onEntry = ForwardFlow.solve(function, nothing, this);
    }

    static int[][] overlapsOf(RegisterFile file) {
        int[][] overlaps = new int[file.limit()][];
        for (int register = 0; register < overlaps.length; register++) {
            IntList others = new IntList();
            for (int other = 1; other < overlaps.length; other++) {
                if (file.overlap(register, other)) {
                    others.add(other);
                }
            }
            overlaps[register] = others.toArray();
        }
        return overlaps;
    }

    private void examineSlots() {
        if (trail.slotWrites().isEmpty()) {
            return;
        }
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.has(Property.WRITES_MEMORY)) {
                    effectsOf(cursor).forEach(Effect::accountFor);
                }
            }
        }
        for (Effect write : trail.slotWrites()) {
            DebugTrail.FramePlace place = trail.placeOf(slotAt(indexOf(write.place())));
            if (place == null || !write.isAccountedFor()) {
                untrusted.set(indexOf(write.place()));
            } else if (place.register() != Operand.NO_REGISTER) {
                bases.set(place.register());
            }
        }
    }

    private int indexOf(int place) {
        return place >= 0 ? place : file.limit() + ~place;
    }

    boolean isRegister(int index) {
        return index < file.limit();
    }

    FrameObject slotAt(int index) {
        return function.frame().objects().get(index - file.limit());
    }

    IntTrie onEntry(Block block) {
        return onEntry[block.id()];
    }

    /** A jump has the location of the terminator whose edge it lies on, but none of its effects. */
    List<Effect> effectsOf(Instruction instruction) {
        return instruction.operation() == Operation.JUMP
                ? List.of()
                : trail.point(instruction.location()).effects();
    }

    @Override
    public IntTrie across(Block block, IntTrie atStart) {
        IntTrie state = atStart;
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            IntTrie before = before(cursor, state);
            state = after(cursor, before, during(cursor, before));
        }
        return state;
    }

    /** What holds when an instruction starts, given what held after the previous one. */
    IntTrie before(Instruction instruction, IntTrie given) {
        IntTrie state = given;
        Instruction previous = instruction.previous();
        List<Effect> effects = effectsOf(instruction);
        for (int index = 0; index < effects.size(); index++) {
            Effect effect = effects.get(index);
            if (effect.kind() == Effect.Kind.FINDS
                    && (previous == null || previous.location() != instruction.location())) {
                state = put(state, effect.place(), effect.source());
            }
        }
        return state;
    }

    /** What the instruction leaves alone. */
    IntTrie during(Instruction instruction, IntTrie before) {
        IntTrie state = before;
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isDefinition(instruction.operand(index))) {
                state = overwrite(state, instruction.register(index));
            }
        }
        RegisterSet clobbers = instruction.clobbers();
        for (int register = clobbers.next(0); register >= 0; register = clobbers.next(register + 1)) {
            state = overwrite(state, register);
        }
        return state;
    }

    private IntTrie overwrite(IntTrie before, int register) {
        IntTrie state = before;
        for (int other : overlaps[register]) {
            state = state.with(other, 0);
        }
        if (bases.get(register)) {
            occupied.clear();
            state.addDifferences(nothing, occupied);
            while (!occupied.isEmpty() && !isRegister(occupied.last())) {
                state = state.with(occupied.removeLast(), 0);
            }
        }
        return state;
    }

    IntTrie after(Instruction instruction, IntTrie before, IntTrie during) {
        IntTrie state = during;
        List<Effect> effects = effectsOf(instruction);
        for (int index = 0; index < effects.size(); index++) {
            Effect effect = effects.get(index);
            if (effect.writes() && isLastToWrite(instruction, effect.place())) {
                int value =
                        effect.kind() == Effect.Kind.COPIES ? before.get(indexOf(effect.source())) : effect.source();
                state = put(state, effect.place(), value);
            }
        }
        return state;
    }

    private IntTrie put(IntTrie state, int place, int value) {
        return untrusted.get(indexOf(place)) ? state : state.with(indexOf(place), value);
    }

    private static boolean isLastToWrite(Instruction instruction, int place) {
        for (Instruction later = instruction.next();
                later != null && later.location() == instruction.location();
                later = later.next()) {
            if (writes(later, place)) {
                return false;
            }
        }
        return writes(instruction, place);
    }

    private static boolean writes(Instruction instruction, int place) {
        if (place < 0) {
            return instruction.has(Property.WRITES_MEMORY);
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isDefinition(instruction.operand(index)) && instruction.register(index) == place) {
                return true;
            }
        }
        return false;
    }
}
