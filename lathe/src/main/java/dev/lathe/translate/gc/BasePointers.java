package dev.lathe.translate.gc;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import dev.lathe.transform.Phis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the base of each reference. Where derived references meet, a twin of the instruction lets their bases meet.
 *
 * <pre>
 * %p = pointer_add %a, 8
 * %q = select %c, %p, %b     gets     %base = select %c, %a, %b
 * </pre>
 */
final class BasePointers {
    private final RegisterTable registers;
    private final BitSet derived = new BitSet();
    private final int[] bases;

    /** The twins, in the order of their making. Those from {@link #completed} on still have the originals' inputs. */
    private final List<Instruction> twins = new ArrayList<>();

    private int completed;

    /** Here {@code references} are all of the function's that are no leaves. */
    BasePointers(RegisterTable registers, IntList references) {
        this.registers = registers;
        bases = new int[registers.limit()];
        IntList pending = new IntList();
        for (int index = 0; index < references.size(); index++) {
            if (registers.definition(references.get(index)).operation() == Operation.POINTER_ADD) {
                derived.set(references.get(index));
                pending.add(references.get(index));
            }
        }
        while (!pending.isEmpty()) {
            int value = pending.removeLast();
            for (int use = 0; use < registers.useCount(value); use++) {
                Instruction user = registers.user(value, use);
                if (passesOn(user) && !derived.get(user.result())) {
                    derived.set(user.result());
                    pending.add(user.result());
                }
            }
        }
    }

    /** Whether each lane of the result is a lane of an operand. */
    private static boolean passesOn(Instruction user) {
        return switch (user.operation()) {
            case PHI, SELECT, COPY, FREEZE, BITCAST, BUILD_VECTOR, SPLAT, EXTRACT_LANE, INSERT_LANE, SHUFFLE ->
                Homes.isReference(user.type(0));
            default -> false;
        };
    }

    boolean isDerived(int reference) {
        return derived.get(reference);
    }

    /** The bases of some references. This is called once. */
    int[] basesOf(int[] references) {
        int[] found = new int[references.length];
        Arrays.setAll(found, index -> find(references[index]));
        for (; completed < twins.size(); completed++) {
            Instruction twin = twins.get(completed);
            for (int index = 1; index < twin.operandCount(); index++) {
                if (Operand.isVirtual(twin.operand(index))) {
                    twin.setRegister(index, find(twin.register(index)));
                }
            }
        }
        Map<Integer, Integer> replacements = removeNeedlessPhis();
        for (int index = 0; index < found.length; index++) {
            while (replacements.containsKey(found[index])) {
                found[index] = replacements.get(found[index]);
            }
        }
        return found;
    }

    private int find(int reference) {
        IntList chain = new IntList();
        int value = reference;
        while (derived.get(value) && bases[value] == NO_REGISTER) {
            Instruction definition = registers.definition(value);
            if (definition.operation() == Operation.POINTER_ADD) {
                chain.add(value);
                value = definition.register(1);
            } else {
                bases[value] = twinOf(definition);
            }
        }
        int base = derived.get(value) ? bases[value] : value;
        while (!chain.isEmpty()) {
            bases[chain.removeLast()] = base;
        }
        return base;
    }

    private int twinOf(Instruction original) {
        long[] operands = original.operands();
        operands[0] = Operand.define(registers.createLike(original.result()));
        Instruction twin = original.copyWith(operands);
        twin.moveBefore(original);
        twins.add(twin);
        return twin.result();
    }

    /** A pointer that steps through one object in a loop has one base throughout. Gives where each phi went. */
    private Map<Integer, Integer> removeNeedlessPhis() {
        Map<Integer, Integer> replacements = new HashMap<>();
        for (Instruction twin : twins.reversed()) {
            int only = twin.isPhi() ? Phis.onlyValue(twin) : NO_REGISTER;
            if (only != NO_REGISTER) {
                replacements.put(twin.result(), only);
                twin.replaceWith(only);
            }
        }
        return replacements;
    }
}
