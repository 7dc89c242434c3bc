package dev.lathe.target;

import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterFile;
import java.util.ArrayList;
import java.util.List;

/** Unpacks the register tables that the generator writes. */
public final class PackedRegisters {
    private PackedRegisters() {}

    /** A class whose {@code members} has a register number in each character. */
    public static RegisterClass registerClass(int id, String name, String members) {
        int[] order = new int[members.length()];
        for (int index = 0; index < order.length; index++) {
            order[index] = members.charAt(index);
        }
        return new RegisterClass(id, name, order);
    }

    /** For each name, {@code data} has the DWARF number plus one, a list of units and a list of sub-registers. */
    public static RegisterFile file(String names, String data, List<RegisterClass> classes) {
        List<RegisterFile.Register> registers = new ArrayList<>();
        int position = 0;
        for (String name : names.split(" ", -1)) {
            int dwarfNumber = data.charAt(position) - 1;
            List<Integer> units = list(data, position + 1);
            List<Integer> parts = list(data, position + 2 + units.size());
            position += 3 + units.size() + parts.size();
            registers.add(new RegisterFile.Register(name, dwarfNumber, units, parts));
        }
        return new RegisterFile(registers, classes);
    }

    private static List<Integer> list(String data, int start) {
        Integer[] values = new Integer[data.charAt(start)];
        for (int index = 0; index < values.length; index++) {
            values[index] = (int) data.charAt(start + 1 + index);
        }
        return List.of(values);
    }
}
