package dev.lathe.mir;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A machine's physical registers, numbered from 1, and their classes. */
public final class RegisterFile {
    /**
     * One physical register.
     *
     * @param units the indivisible pieces of storage that it covers, from 0; registers overlap when they share one
     * @param subRegisters the register at each sub-register index from 1, or 0 where it has none
     */
    public record Register(String name, int dwarfNumber, List<Integer> units, List<Integer> subRegisters) {}

    private final List<Register> registers;
    private final List<RegisterClass> classes;
    private final int[][] units;
    private final int unitCount;
    private final @Nullable RegisterClass[][] commonClasses;

    /** The first of {@code registers} gets the number 1. */
    public RegisterFile(List<Register> registers, List<RegisterClass> classes) {
        this.registers = List.copyOf(registers);
        this.classes = List.copyOf(classes);
        units = new int[registers.size() + 1][0];
        int highestUnit = -1;
        for (int number = 1; number <= registers.size(); number++) {
            List<Integer> covered = registers.get(number - 1).units();
            units[number] = new int[covered.size()];
            Arrays.setAll(units[number], covered::get);
            highestUnit = Math.max(highestUnit, Collections.max(covered));
        }
        unitCount = highestUnit + 1;
        commonClasses = new RegisterClass[classes.size()][classes.size()];
        for (RegisterClass first : classes) {
            for (RegisterClass second : classes) {
                commonClasses[first.id()][second.id()] = largestWithin(classes, first, second);
            }
        }
    }

    private static @Nullable RegisterClass largestWithin(
            List<RegisterClass> classes, RegisterClass first, RegisterClass second) {
        if (second.members().containsAll(first.members())) {
            return first;
        }
        RegisterClass largest = null;
        for (RegisterClass candidate : classes) {
            boolean within = first.members().containsAll(candidate.members())
                    && second.members().containsAll(candidate.members());
            if (within && (largest == null || candidate.size() > largest.size())) {
                largest = candidate;
            }
        }
        return largest;
    }

    /** One more than the largest register number. */
    public int limit() {
        return units.length;
    }

    public Register register(int number) {
        return registers.get(number - 1);
    }

    /** The number of the register with this name, or {@link Operand#NO_REGISTER}. */
    public int find(String name) {
        for (int number = 1; number < limit(); number++) {
            if (register(number).name().equals(name)) {
                return number;
            }
        }
        return Operand.NO_REGISTER;
    }

    public int unitCount() {
        return unitCount;
    }

    /** The register's units. The array is shared, and must not be changed. */
    public int[] units(int register) {
        return units[register];
    }

    public boolean overlap(int first, int second) {
        for (int unit : units[first]) {
            for (int other : units[second]) {
                if (unit == other) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The part at a sub-register index, where 0 is the whole; {@link Operand#NO_REGISTER} if there is no such part. */
    public int subRegister(int register, int index) {
        if (index == 0) {
            return register;
        }
        List<Integer> parts = register(register).subRegisters();
        return index <= parts.size() ? parts.get(index - 1) : Operand.NO_REGISTER;
    }

    public List<RegisterClass> classes() {
        return classes;
    }

    /** The largest class within both, if there is any. */
    public @Nullable RegisterClass common(RegisterClass first, RegisterClass second) {
        return commonClasses[first.id()][second.id()];
    }
}
