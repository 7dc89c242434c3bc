package dev.lathe.viewer;

import dev.lathe.mir.Block;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.target.Onlooker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Knows which value each physical register among an instruction's operands holds, so that a value can be followed beyond
 * allocation. An instruction that the allocator rewrote has the values that it had before. One that it added moves
 * whatever its source held last, or its destination is used for next. One that replaces another to work on a spill slot
 * has the value of the other that lies there.
 */
final class HeldValues {
    private record Place(int instruction, int register, boolean isWritten) {}

    private record SlotUse(int location, int slot) {}

    private final Map<Place, Integer> values = new HashMap<>();
    /** By instruction id. */
    private final Map<Integer, Integer> valuesInSlots = new HashMap<>();

    /** What is known between {@link #remember} and {@link #settle}. */
    private final Map<Instruction, long[]> virtualOperands = new HashMap<>();

    private final Map<Block, Map<Integer, Integer>> heldAtStart = new HashMap<>();

    /** By spilled value. */
    private final Map<Integer, FrameObject> slots = new HashMap<>();

    /** Called just before the allocator rewrites the function. */
    void remember(List<Onlooker.Moment> moments, List<Onlooker.Stay> stays) {
        TreeMap<Float, Map<Integer, Integer>> starts = new TreeMap<>();
        for (int time = 0; time < moments.size(); time++) {
            Onlooker.Moment moment = moments.get(time);
            if (!heldAtStart.containsKey(moment.block())) {
                heldAtStart.put(moment.block(), starts.computeIfAbsent((float) time, _ -> new HashMap<>()));
            }
            if (moment.instruction() != null) {
                virtualOperands.put(moment.instruction(), moment.instruction().operands());
            }
        }
        for (Onlooker.Stay stay : stays) {
            if (stay.slot() != null) {
                slots.put(stay.value(), stay.slot());
            }
            starts.subMap(stay.from(), stay.to()).values().forEach(held -> held.put(stay.register(), stay.value()));
        }
    }

    /** Pairs what was remembered with what the operands have become, before a later pass rearranges them. */
    void settle(MachineFunction function) {
        if (virtualOperands.isEmpty()) {
            return;
        }
        Map<SlotUse, Integer> folded = foldedUses();
        for (Block block : function.blocks()) {
            Map<Integer, Integer> held = new HashMap<>(heldAtStart.getOrDefault(block, Map.of()));
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                pair(cursor);
                pairSlots(cursor, folded);
                carry(cursor, held, /* isForward= */ true);
            }
            Map<Integer, Integer> wanted = new HashMap<>();
            if (block.successorCount() == 1) {
                wanted.putAll(heldAtStart.getOrDefault(block.successor(0), Map.of()));
            }
            for (Instruction cursor = block.last(); cursor != null; cursor = cursor.previous()) {
                carry(cursor, wanted, /* isForward= */ false);
            }
        }
        virtualOperands.clear();
        heldAtStart.clear();
        slots.clear();
    }

    /** The spilled values of the instructions that the allocator replaced. */
    private Map<SlotUse, Integer> foldedUses() {
        Map<SlotUse, Integer> uses = new HashMap<>();
        virtualOperands.forEach((instruction, operands) -> {
            for (long operand : operands) {
                FrameObject slot = Operand.isVirtual(operand) ? slots.get(Operand.register(operand)) : null;
                if (slot != null && !instruction.isPlaced()) {
                    uses.merge(new SlotUse(instruction.location(), slot.id()), Operand.register(operand), Math::min);
                }
            }
        });
        return uses;
    }

    private void pairSlots(Instruction instruction, Map<SlotUse, Integer> folded) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isFrame(instruction.operand(index))) {
                SlotUse use = new SlotUse(
                        instruction.location(), instruction.frameObject(index).id());
                valuesInSlots.computeIfAbsent(instruction.id(), _ -> folded.get(use));
            }
        }
    }

    private void pair(Instruction instruction) {
        long[] before = virtualOperands.get(instruction);
        if (before == null || before.length != instruction.operandCount()) {
            return;
        }
        for (int index = 0; index < before.length; index++) {
            if (Operand.isVirtual(before[index]) && Operand.isPhysical(instruction.operand(index))) {
                values.put(placeOf(instruction, index), Operand.register(before[index]));
            }
        }
    }

    /** Steps over an instruction: its operands on the near side learn from the registers, and then all teach them. */
    private void carry(Instruction instruction, Map<Integer, Integer> registers, boolean isForward) {
        List<Place> places = placesOf(instruction);
        for (Place place : places) {
            Integer known = registers.get(place.register());
            if (place.isWritten() != isForward && known != null) {
                values.putIfAbsent(place, known);
            }
        }
        boolean isCopy =
                !virtualOperands.containsKey(instruction) && instruction.operandCount() == 2 && places.size() == 2;
        Integer copied = isCopy ? values.get(places.get(isForward ? 1 : 0)) : null;
        if (copied != null) {
            values.putIfAbsent(places.get(isForward ? 0 : 1), copied);
        }
        for (Place place : isForward ? places.reversed() : places) {
            Integer value = values.get(place);
            if (value == null || (place.isWritten() && !isForward)) {
                registers.remove(place.register());
            } else {
                registers.put(place.register(), value);
            }
        }
    }

    /** For each physical register among the operands the value in it, or zero; then its other values. */
    List<Integer> of(Instruction instruction) {
        List<Integer> held = new ArrayList<>();
        for (Place place : placesOf(instruction)) {
            held.add(values.getOrDefault(place, Operand.NO_REGISTER));
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index))) {
                held.add(instruction.register(index));
            }
        }
        Integer inSlot = valuesInSlots.get(instruction.id());
        if (inSlot != null) {
            held.add(inSlot);
        }
        return held;
    }

    private static List<Place> placesOf(Instruction instruction) {
        List<Place> places = new ArrayList<>();
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isPhysical(instruction.operand(index))) {
                places.add(placeOf(instruction, index));
            }
        }
        return places;
    }

    private static Place placeOf(Instruction instruction, int index) {
        return new Place(
                instruction.id(), instruction.register(index), Operand.isDefinition(instruction.operand(index)));
    }
}
