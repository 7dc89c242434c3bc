package dev.lathe.emit.assembler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Macros, repetitions and conditional assembly. Each cuts a body out of the text, and has it assembled as it says. */
final class Macros {
    /** Here {@code defaults} has an entry for every parameter, in order. */
    private record Macro(Map<String, String> defaults, boolean takesRest, String body) {}

    /** Statements up to the directive {@code end}, whose name has been read. */
    private record Body(String text, String end) {}

    private static final Set<String> REPETITIONS = Set.of(".rept", ".irp", ".irpc");

    private final Assembler assembler;
    private final Map<String, Macro> macros = new HashMap<>();
    private int callCount;

    Macros(Assembler assembler) {
        this.assembler = assembler;
    }

    boolean read(String name, int start) {
        switch (name) {
            case ".macro" -> define(start);
            case ".purgem" -> macros.remove(assembler.scanner().name());
            case ".rept" -> repeat(start);
            case ".irp", ".irpc" -> iterate(start, name.equals(".irpc"));
            case ".if", ".ifne", ".ifeq", ".ifdef", ".ifndef", ".ifb", ".ifnb", ".ifc", ".ifnc" -> choose(name, start);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void define(int start) {
        AssemblyScanner scanner = assembler.scanner();
        String name = scanner.name();
        Map<String, String> defaults = new LinkedHashMap<>();
        boolean takesRest = false;
        for (scanner.accept(','); !scanner.atStatementEnd(); scanner.accept(',')) {
            String parameter = scanner.name();
            takesRest = scanner.accept(':') && scanner.word().equals("vararg");
            defaults.put(parameter, scanner.accept('=') ? argument() : "");
        }
        Macro macro = new Macro(
                defaults, takesRest, body(start, ".macro"::equals, ".endm").text());
        if (macros.putIfAbsent(name, macro) != null) {
            throw scanner.errorAt(start, "the macro '" + name + "' is already defined");
        }
    }

    /** Expands the macro of this name, if there is one. */
    boolean call(String name, int start) {
        Macro macro = macros.get(name);
        if (macro == null) {
            return false;
        }
        AssemblyScanner scanner = assembler.scanner();
        Map<String, String> values = new HashMap<>(macro.defaults());
        Iterator<String> parameters = macro.defaults().keySet().iterator();
        for (; !scanner.atStatementEnd(); scanner.accept(',')) {
            int mark = scanner.mark();
            String parameter = scanner.word();
            if (!values.containsKey(parameter) || !scanner.accept('=')) {
                scanner.reset(mark);
                if (!parameters.hasNext()) {
                    throw scanner.error("too many arguments for the macro '" + name + "'");
                }
                parameter = parameters.next();
            }
            String value = macro.takesRest() && !parameters.hasNext() ? scanner.rawUntil("") : argument();
            if (!value.isEmpty()) {
                values.put(parameter, value);
            }
        }
        values.put("@", Integer.toString(callCount++));
        assembler.expand(start, substitute(macro.body(), values));
        return true;
    }

    /** Commas separate arguments, and so do blanks that stand beside no operator. */
    private String argument() {
        AssemblyScanner scanner = assembler.scanner();
        if (scanner.peek() == '"') {
            return scanner.string();
        }
        String operators = "+-*/&|^<>";
        StringBuilder value = new StringBuilder(scanner.rawUntil(", "));
        while (!value.isEmpty()
                && !scanner.atStatementEnd()
                && scanner.peek() != ','
                && (operators.indexOf(scanner.peek()) >= 0
                        || operators.indexOf(value.charAt(value.length() - 1)) >= 0)) {
            value.append(scanner.rawUntil(", "));
        }
        return value.toString();
    }

    private void repeat(int start) {
        long count = assembler.expressions().constant(0, Long.MAX_VALUE);
        String text = body(start, REPETITIONS::contains, ".endr").text();
        for (long done = 0; done < count; done++) {
            assembler.expand(start, text);
        }
    }

    private void iterate(int start, boolean byCharacter) {
        AssemblyScanner scanner = assembler.scanner();
        String parameter = scanner.name();
        List<String> values = new ArrayList<>();
        for (scanner.accept(','); !scanner.atStatementEnd(); scanner.accept(',')) {
            String value = argument();
            values.addAll(
                    byCharacter ? value.chars().mapToObj(Character::toString).toList() : List.of(value));
        }
        String text = body(start, REPETITIONS::contains, ".endr").text();
        for (String value : values) {
            assembler.expand(start, substitute(text, Map.of(parameter, value)));
        }
    }

    private void choose(String name, int start) {
        AssemblyScanner scanner = assembler.scanner();
        boolean holds = holds(name);
        boolean done = false;
        while (true) {
            Body body = body(start, word -> word.startsWith(".if"), ".endif", ".else", ".elseif");
            if (holds) {
                assembler.expand(start, body.text());
                done = true;
            }
            if (body.end().equals(".endif")) {
                return;
            }
            if (done) {
                scanner.rawUntil("");
            }
            holds = !done && (body.end().equals(".else") || holds(".if"));
        }
    }

    private boolean holds(String name) {
        AssemblyScanner scanner = assembler.scanner();
        return switch (name) {
            case ".ifdef", ".ifndef" -> assembler.symbols.isDefined(scanner.name()) == name.equals(".ifdef");
            case ".ifb", ".ifnb" -> scanner.rawUntil("").isEmpty() == name.equals(".ifb");
            case ".ifc", ".ifnc" -> {
                String left = scanner.rawUntil(",");
                scanner.expect(',');
                yield left.equals(scanner.rawUntil("")) == name.equals(".ifc");
            }
            default -> (assembler.expressions().constant() == 0) == name.equals(".ifeq");
        };
    }

    /** Reads to the first of {@code ends} that is not inside a nested body, which {@code ends[0]} would close. */
    private Body body(int start, Predicate<String> opens, String... ends) {
        AssemblyScanner scanner = assembler.scanner();
        scanner.expectStatementEnd();
        int from = scanner.mark();
        int depth = 0;
        while (scanner.nextStatement()) {
            int mark = scanner.mark();
            String word = scanner.word().toLowerCase(Locale.ROOT);
            if (depth == 0 && List.of(ends).contains(word)) {
                assembler.charge(mark - from);
                return new Body(scanner.slice(from, mark), word);
            }
            depth += opens.test(word) ? 1 : word.equals(ends[0]) ? -1 : 0;
            if (!scanner.accept(':')) {
                scanner.rawUntil("");
            }
        }
        throw scanner.errorAt(start, "no " + ends[0] + " closes this");
    }

    /** Replaces each {@code \name}, and drops each {@code \()}, which only ends a name. */
    private String substitute(String body, Map<String, String> values) {
        StringBuilder result = new StringBuilder();
        int index = 0;
        while (index < body.length()) {
            int end = index + 1;
            String value = null;
            if (body.startsWith("\\()", index)) {
                end += 2;
                value = "";
            } else if (body.charAt(index) == '\\') {
                end = body.startsWith("@", end) ? end + 1 : wordEnd(body, end);
                value = values.get(body.substring(index + 1, end));
            }
            if (value != null) {
                assembler.charge(value.length());
            }
            result.append(value != null ? value : body.substring(index, end));
            index = end;
        }
        return result.toString();
    }

    private static int wordEnd(String text, int start) {
        int end = start;
        while (end < text.length() && AssemblyScanner.isWordPart(text.charAt(end))) {
            end++;
        }
        return end;
    }
}
