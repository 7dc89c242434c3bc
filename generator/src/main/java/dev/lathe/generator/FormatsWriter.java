package dev.lathe.generator;

import java.util.Locale;

/** Writes the class that gives an encoder the description's constants, and the fields of its formats by name. */
final class FormatsWriter {
    private FormatsWriter() {}

    static JavaFile write(Machine machine) {
        StringBuilder body = new StringBuilder();
        for (String constant : machine.constants.names()) {
            body.append("    static final int %s = %d;\n".formatted(constant, machine.constants.find(constant)));
        }
        for (Format format : machine.formats.values()) {
            if (format.fields().stream().anyMatch(field -> field.content() == Format.Content.POSITION)) {
                body.append(accessors(format));
            }
        }
        String name = machine.prefix + "Formats";
        return new JavaFile(name, """
                /** The description's constants, and the fields of the formats that are recipes for an encoder. */
                final class %1$s {
                %2$s
                    private %1$s() {}
                }
                """.formatted(name, body));
    }

    private static String accessors(Format format) {
        String name = format.name().substring(0, 1).toUpperCase(Locale.ROOT)
                + format.name().substring(1);
        StringBuilder text = new StringBuilder("\n    static final class " + name + " {\n");
        for (Format.Field field : format.fields()) {
            if (field.content() != Format.Content.LITERAL) {
                String bias = field.content() == Format.Content.POSITION ? " - 1" : "";
                text.append("        static int %s(long bits) { return (int) (bits >>> %d & %dL)%s; }\n"
                        .formatted(field.name(), field.shift(), (1L << field.width()) - 1, bias));
            }
        }
        return text.append("    }\n").toString();
    }
}
