package dev.lathe.generator;

import dev.lathe.generator.Machine.Register;
import dev.lathe.generator.Machine.RegisterGroup;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes the class that names a machine's registers, sub-register indexes and register classes. */
final class RegistersWriter {
    private RegistersWriter() {}

    static JavaFile write(Machine machine) {
        StringBuilder constants = new StringBuilder();
        PackedText data = new PackedText();
        for (Register register : machine.registers.values()) {
            constants.append("    public static final int %s = %d;\n".formatted(register.name(), register.number()));
            data.add(register.dwarf() + 1).addList(register.units()).addList(parts(register));
        }
        List<String> indexes = machine.subRegisters.values();
        for (int index = 0; index < indexes.size(); index++) {
            constants.append("    public static final int %s = %d;\n"
                    .formatted(indexes.get(index).toUpperCase(Locale.ROOT), index + 1));
        }
        List<RegisterGroup> classes = machine.classes.values();
        for (int id = 0; id < classes.size(); id++) {
            PackedText members = new PackedText();
            classes.get(id).members().forEach(member -> members.add(member.number()));
            String name = classes.get(id).name();
            constants.append(
                    "    public static final RegisterClass %s = PackedRegisters.registerClass(%d, \"%s\", %s);\n"
                            .formatted(name, id, name, members.literal()));
        }
        PackedText encodings = new PackedText().add(0);
        machine.registers.values().forEach(register -> encodings.add(register.encoding()));
        String name = machine.prefix + "Registers";
        String names = String.join(" ", machine.registers.names()).toLowerCase(Locale.ROOT);
        return new JavaFile(name, """
                import dev.lathe.mir.RegisterClass;
                import dev.lathe.mir.RegisterFile;
                import dev.lathe.target.PackedRegisters;
                import java.util.List;

                /** The machine's registers, sub-register indexes and register classes. */
                public final class %1$s {
                %2$s
                    public static final RegisterFile FILE = PackedRegisters.file(%3$s, %4$s, List.of(%5$s));

                    private static final String ENCODINGS = %6$s;

                    private %1$s() {}

                    /** The number that stands for a register in an instruction. */
                    public static int encoding(int register) {
                        return ENCODINGS.charAt(register);
                    }
                }
                """.formatted(
                        name,
                        constants,
                        PackedText.literal(names),
                        data.literal(),
                        String.join(", ", machine.classes.names()),
                        encodings.literal()));
    }

    private static List<Integer> parts(Register register) {
        int count = register.parts().keySet().stream().reduce(0, Math::max);
        return IntStream.rangeClosed(1, count)
                .mapToObj(index -> register.parts().getOrDefault(index, 0))
                .toList();
    }
}
