package dev.lathe.generator;

import dev.lathe.generator.Machine.Kind;
import dev.lathe.generator.Machine.Part;
import dev.lathe.generator.Machine.Sort;
import dev.lathe.generator.Row.Slot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a machine's instruction table, in the layout that {@code dev.lathe.target.InstructionTable} reads, the
 * constants that name its opcodes, and its assembly templates.
 *
 * <p>The constants are spread over interfaces, since the JVM initializes each only when one of its constants is used,
 * and so that no initializer grows too long.
 */
final class OpcodesWriter {
    private static final int CONSTANTS_PER_INTERFACE = 128;
    private static final int FIRST_RELATION_KEY = 256;

    private final Machine machine;
    private final PackedText rows = new PackedText();
    private final StringBuilder rowNames = new StringBuilder();
    private final PackedText lists = new PackedText();
    private final Map<String, Integer> words = new LinkedHashMap<>();
    private final Map<String, Integer> propertySets = new LinkedHashMap<>();
    private final Map<List<Integer>, Integer> signatures = new LinkedHashMap<>();

    private OpcodesWriter(Machine machine) {
        this.machine = machine;
    }

    static List<JavaFile> write(Machine machine) {
        OpcodesWriter writer = new OpcodesWriter(machine);
        machine.rows.values().forEach(writer::pack);
        return List.of(writer.opcodes(), writer.templates());
    }

    private void pack(Row row) {
        String properties = row.properties.stream()
                .map(property -> " | Property." + property.toUpperCase(Locale.ROOT))
                .collect(Collectors.joining("", "Property.PURE", ""));
        rows.add(number(signatures, signature(row)))
                .add(number(propertySets, properties))
                .add(row.latency)
                .add(row.traits)
                .add(lists.intern(twins(row)))
                .add(lists.intern(row.features.stream()
                        .map(feature -> number(words, feature))
                        .toList()))
                .add(lists.intern(placements(row)));
        for (int shift = 0; shift < Long.SIZE; shift += Character.SIZE) {
            rows.add((char) (row.encoding.bits() >>> shift));
        }
        rows.add((char) rowNames.length()).add(rowNames.length() >>> Character.SIZE);
        rowNames.append(row.name).append(' ');
    }

    private static <T> int number(Map<T, Integer> numbers, T value) {
        return numbers.computeIfAbsent(value, _ -> numbers.size());
    }

    private List<Integer> signature(Row row) {
        List<Integer> signature = new ArrayList<>();
        for (Slot slot : row.operands) {
            int kind = machine.kinds.indexOf(row.statement, slot.kind().name());
            int role = slot.constraint().ordinal() << 2 | (slot.isEarly() ? 2 : 0) | (slot.isDefinition() ? 1 : 0);
            int fixed = slot.fixed() == null ? 0 : slot.fixed().number();
            if (slot.kind().parts().isEmpty()) {
                signature.addAll(List.of(number(words, slot.name()), kind, kind, role, fixed));
            }
            for (Part part : slot.kind().parts()) {
                int partKind = machine.kinds.indexOf(row.statement, part.kind().name());
                signature.addAll(List.of(number(words, part.name()), partKind, kind, role, fixed));
            }
        }
        return signature;
    }

    private List<Integer> twins(Row row) {
        List<Integer> pairs = new ArrayList<>();
        row.twins.forEach((relation, twin) -> pairs.addAll(List.of(
                FIRST_RELATION_KEY + machine.relations.indexOf(row.statement, relation),
                machine.rows.indexOf(row.statement, twin))));
        row.memoryTwins.forEach(
                (operand, twin) -> pairs.addAll(List.of(operand, machine.rows.indexOf(row.statement, twin.name))));
        return pairs;
    }

    private static List<Integer> placements(Row row) {
        return row.encoding.placements().stream()
                .flatMap(place -> Stream.of(place.operand(), place.from(), place.width(), place.shift()))
                .toList();
    }

    private JavaFile opcodes() {
        String name = machine.prefix + "Opcodes";
        List<String> names = machine.rows.names();
        List<String> interfaces = new ArrayList<>();
        StringBuilder declarations = new StringBuilder();
        for (int start = 0; start < names.size(); start += CONSTANTS_PER_INTERFACE) {
            interfaces.add(name + start);
            declarations.append("\ninterface ").append(name).append(start).append(" {\n");
            for (int id = start; id < Math.min(names.size(), start + CONSTANTS_PER_INTERFACE); id++) {
                declarations.append("    Opcode %s = %s.TABLE.opcode(%d);\n".formatted(names.get(id), name, id));
            }
            declarations.append("}\n");
        }
        String inherited = interfaces.isEmpty() ? "" : " implements " + String.join(", ", interfaces);
        return new JavaFile(name, """
                import dev.lathe.mir.Opcode;
                import dev.lathe.mir.Property;
                import dev.lathe.target.InstructionTable;
                import dev.lathe.target.OperandKind;

                /** The machine's opcodes, their table, and the names of its traits and twins. */
                public final class %1$s%2$s {
                %3$s
                    public static final InstructionTable TABLE = %4$s;

                    private %1$s() {}
                }
                %5$s""".formatted(name, inherited, keys(), table(), declarations));
    }

    private String keys() {
        StringBuilder keys = new StringBuilder();
        String line = "    public static final int %s = %d;\n";
        List<String> traits = machine.traits.values();
        for (int index = 0; index < traits.size(); index++) {
            keys.append(line.formatted(traits.get(index).toUpperCase(Locale.ROOT), 1 << index));
        }
        List<String> relations = machine.relations.names();
        for (int index = 0; index < relations.size(); index++) {
            keys.append(line.formatted(relations.get(index).toUpperCase(Locale.ROOT), FIRST_RELATION_KEY + index));
        }
        return keys.toString();
    }

    private String table() {
        PackedText signatureStarts = new PackedText();
        signatures.keySet().forEach(signature -> signatureStarts.add(lists.intern(signature)));
        return """
                new InstructionTable(
                new OperandKind[] {%s},
                new int[] {%s},
                %s,
                %s,
                %s,
                %s,
                %s)""".formatted(
                        machine.kinds.values().stream().map(this::kind).collect(Collectors.joining(",\n")),
                        String.join(",\n", propertySets.keySet()),
                        PackedText.literal(String.join(" ", words.keySet())),
                        signatureStarts.literal(),
                        PackedText.literal(rowNames.toString()),
                        rows.literal(),
                        lists.literal());
    }

    private String kind(Kind kind) {
        String registers = kind.sort() == Sort.REGISTER
                ? machine.prefix + "Registers."
                        + Objects.requireNonNull(kind.group()).name()
                : "null";
        return "new OperandKind(\"%s\", OperandKind.Sort.%s, %s, %d, %d, %d)"
                .formatted(kind.name(), kind.sort(), registers, kind.bits(), kind.codec(), kind.alignment());
    }

    private JavaFile templates() {
        String name = machine.prefix + "Templates";
        String text = machine.rows.values().stream()
                .map(row -> String.join("\t", row.templates))
                .collect(Collectors.joining("\n"));
        return new JavaFile(name, """
                import dev.lathe.target.AssemblyTemplates;

                /** The machine's assembly templates, in a class of their own so that they load only when needed. */
                final class %1$s {
                    static final AssemblyTemplates ALL = new AssemblyTemplates(%2$s);

                    private %1$s() {}
                }
                """.formatted(name, PackedText.literal(text)));
    }
}
