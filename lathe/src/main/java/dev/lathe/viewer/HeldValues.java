package dev.lathe.viewer;

import dev.lathe.mir.Block;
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
 * whatever its source held last, or its destination is used for next.
 */
final class HeldValues {
    private record Place(int instruction, int register, boolean isWritten) {}

    private final Map<Place, Integer> values = new HashMap<>();

    /** What is known between {@link #remember} and {@link #settle}. */
    private final Map<Instruction, long[]> virtualOperands = new HashMap<>();

    private final Map<Block, Map<Integer, Integer>> heldAtStart = new HashMap<>();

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
            starts.subMap(stay.from(), stay.to()).values().forEach(held -> held.put(stay.register(), stay.value()));
        }
    }

    /** Pairs what was remembered with what the operands have become, before a later pass rearranges them. */
    void settle(MachineFunction function) {
        if (virtualOperands.isEmpty()) {
            return;
        }
        for (Block block : function.blocks()) {
            Map<Integer, Integer> held = new HashMap<>(heldAtStart.getOrDefault(block, Map.of()));
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                pair(cursor);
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

    /** For each physical register among the operands the value in it, or zero; then the virtual registers. */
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
