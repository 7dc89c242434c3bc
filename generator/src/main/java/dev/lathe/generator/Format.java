package dev.lathe.generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * A layout of up to 64 bits, most significant field first. On a fixed-width machine it is the instruction itself; on
 * others it is the recipe that an encoder follows.
 *
 * @param defaults the value of each parameter that a row may leave out
 */
record Format(String name, List<String> parameters, Map<String, Long> defaults, List<Field> fields) {
    enum Content {
        LITERAL,
        PARAMETER,
        /** Bits of an operand's value, which are only known when an instruction is encoded. */
        OPERAND,
        /** One more than an operand's index, or zero if the row has no such operand. */
        POSITION
    }

    /** Takes {@code width} bits of its content from bit {@code from} up, and puts them at bit {@code shift}. */
    record Field(Content content, String name, long literal, int from, int width, int shift) {}

    /** Says that {@code width} bits of an operand, from bit {@code from} up, go to bit {@code shift}. */
    record Placement(int operand, int from, int width, int shift) {}

    record Encoding(long bits, List<Placement> placements) {
        static final Encoding NONE = new Encoding(0, List.of());
    }

    static Format read(Machine machine, Statement statement, String name, Tokens tokens) {
        List<String> parameters = new ArrayList<>();
        Map<String, Long> defaults = new HashMap<>();
        tokens.expect("(");
        while (!tokens.accept(")")) {
            parameters.add(tokens.word());
            if (tokens.accept("=")) {
                defaults.put(parameters.getLast(), machine.value(statement, tokens));
            }
            tokens.accept(",");
        }
        tokens.expect("=");
        List<Field> unplaced = new ArrayList<>();
        do {
            unplaced.add(readField(tokens, parameters));
        } while (!tokens.atEnd());
        List<Field> fields = new ArrayList<>();
        int shift = 0;
        for (Field field : unplaced.reversed()) {
            fields.add(new Field(field.content, field.name, field.literal, field.from, field.width, shift));
            shift += field.width;
        }
        if (shift > Long.SIZE) {
            throw statement.error("the format has " + shift + " bits, and 64 is the limit");
        }
        return new Format(name, parameters, defaults, fields);
    }

    private static Field readField(Tokens tokens, List<String> parameters) {
        boolean isPosition = tokens.accept("&");
        long literal = !isPosition && tokens.atNumber() ? tokens.number() : -1;
        String name = literal < 0 ? tokens.word() : "";
        long from = 0;
        long width;
        if (tokens.accept("[")) {
            long highest = tokens.number();
            from = tokens.accept(":") ? tokens.number() : highest;
            width = highest - from + 1;
            tokens.expect("]");
        } else {
            tokens.expect(":");
            width = tokens.number();
        }
        if (width < 1 || from < 0 || from + width >= Long.SIZE) {
            throw tokens.error("a field has from 1 to 63 bits");
        }
        Content named = parameters.contains(name) ? Content.PARAMETER : Content.OPERAND;
        Content content = isPosition ? Content.POSITION : literal >= 0 ? Content.LITERAL : named;
        return new Field(content, name, literal, (int) from, (int) width, 0);
    }

    /** Reads a row's arguments and fills the fields. Here {@code operands} gives an index by name, or -1. */
    Encoding apply(Machine machine, Statement statement, Tokens tokens, ToIntFunction<String> operands) {
        Map<String, Long> values = new HashMap<>(defaults);
        Map<String, Integer> redirected = new HashMap<>();
        readArguments(machine, statement, tokens, operands, values, redirected);
        long bits = 0;
        List<Placement> placements = new ArrayList<>();
        for (Field field : fields) {
            int operand = redirected.getOrDefault(field.name, operands.applyAsInt(field.name));
            Long value = field.content == Content.POSITION ? Long.valueOf(operand + 1L) : values.get(field.name);
            if (field.content == Content.LITERAL) {
                bits |= place(statement, field, field.literal);
            } else if (value != null) {
                bits |= place(statement, field, value);
            } else if (field.content == Content.OPERAND && operand >= 0) {
                placements.add(new Placement(operand, field.from, field.width, field.shift));
            } else {
                throw statement.error("nothing fills the field " + field.name + " of the format " + name);
            }
        }
        return new Encoding(bits, placements);
    }

    private void readArguments(
            Machine machine,
            Statement statement,
            Tokens tokens,
            ToIntFunction<String> operands,
            Map<String, Long> values,
            Map<String, Integer> redirected) {
        tokens.expect("(");
        for (int position = 0; !tokens.accept(")"); position++) {
            String next = tokens.peek();
            if (tokens.atWord() && fields.stream().anyMatch(field -> field.name.equals(next))) {
                tokens.next();
                tokens.expect("=");
                if (!parameters.contains(next) && operands.applyAsInt(tokens.peek()) >= 0) {
                    redirected.put(next, operands.applyAsInt(tokens.next()));
                } else {
                    values.put(next, machine.value(statement, tokens));
                }
            } else if (position < parameters.size()) {
                values.put(parameters.get(position), machine.value(statement, tokens));
            } else {
                throw statement.error("too many arguments for the format " + name);
            }
            tokens.accept(",");
        }
    }

    private long place(Statement statement, Field field, long value) {
        int end = field.from + field.width;
        for (Field other : fields) {
            if (!field.name.isEmpty() && other.name.equals(field.name)) {
                end = Math.max(end, other.from + other.width);
            }
        }
        if (value >>> end != 0) {
            throw statement.error(value + " does not fit the field " + field.name + " of the format " + name);
        }
        return (value >>> field.from & ((1L << field.width) - 1)) << field.shift;
    }
}
