package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.GpuFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tells which instruction an opcode is, by {@code amdgpu-opcodes.txt}. */
final class OpcodeTable {
    /** The conditions of a comparison of floats. The index of each is the set of outcomes for which it holds. */
    static final List<String> FLOAT_CONDITIONS =
            List.of("f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t");

    static final List<String> INTEGER_CONDITIONS = List.of("f", "lt", "eq", "le", "gt", "ne", "ge", "t");

    private static final Map<String, OpcodeName> NAMES = read();

    private OpcodeTable() {}

    static OpcodeName find(IsaFamily family, String format, int opcode) {
        OpcodeName name = NAMES.get(key(family, format, opcode));
        if (name == null) {
            throw new DeviceFault("unknown instruction: opcode " + opcode + " of " + format);
        }
        return name;
    }

    private static String key(IsaFamily family, String format, int opcode) {
        return family + " " + format + " " + opcode;
    }

    private static Map<String, OpcodeName> read() {
        Map<String, OpcodeName> names = new HashMap<>();
        try (Stream<String> lines = Files.lines(GpuFolder.file("amdgpu-opcodes.txt"))) {
            lines.filter(line -> !line.isBlank() && !line.startsWith("#")).forEach(line -> {
                for (IsaFamily family : IsaFamily.values()) {
                    addRow(names, family, List.of(line.split("\\s+")));
                }
            });
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return Map.copyOf(names);
    }

    private static void addRow(Map<String, OpcodeName> names, IsaFamily family, List<String> row) {
        String opcode = row.get(family.pick(2, 3));
        if (opcode.equals("-")) {
            return;
        }
        String name = row.get(1);
        String shown = family == IsaFamily.CDNA3 && row.size() > 4 ? row.get(4) : name;
        List<String> conditions =
                !name.contains("?") ? List.of("") : name.contains("?_f") ? FLOAT_CONDITIONS : INTEGER_CONDITIONS;
        for (int i = 0; i < conditions.size(); i++) {
            names.put(
                    key(family, row.getFirst(), Integer.parseInt(opcode) + i),
                    OpcodeName.of(name.replace("?", conditions.get(i)), shown.replace("?", conditions.get(i))));
        }
    }
}
