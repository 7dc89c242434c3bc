package dev.lathe.generator;

import dev.lathe.generator.Machine.Kind;
import dev.lathe.generator.Machine.Register;
import dev.lathe.generator.Machine.Sort;
import dev.lathe.generator.Row.Constraint;
import dev.lathe.generator.Row.Slot;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads an {@code inst} or {@code pseudo} statement.
 *
 * <p>A name with a {@code $} stands for two rows: one with {@code r} there and the first kind of the operand that is
 * written {@code kind/kind}, and its memory twin, with {@code m} and the second kind.
 */
final class RowReader {
    /** The constants of {@code dev.lathe.mir.Property}. */
    private static final Set<String> PROPERTIES = Set.of(
            "terminator",
            "returns",
            "calls",
            "reads_memory",
            "writes_memory",
            "side_effects",
            "may_trap",
            "commutes",
            "reads_flags",
            "writes_flags",
            "rematerializable",
            "opaque");

    private static final Set<String> ROLES = Set.of("def", "early", "use", "update");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");
    private static final int LOAD_LATENCY = 4;
    private static final int LONGEST_LATENCY = 1000;

    private final Machine machine;
    private final Statement statement;
    private final Tokens tokens;
    private final boolean inMemory;
    private final String pattern;
    private final Row row;
    private String choice = "";
    private boolean encoded;

    private RowReader(Machine machine, Statement statement, boolean inMemory) {
        this.machine = machine;
        this.statement = statement;
        this.inMemory = inMemory;
        tokens = new Tokens(statement);
        pattern = tokens.word();
        row = new Row(statement, variant(pattern));
    }

    static void read(Machine machine, Statement statement) {
        RowReader first = new RowReader(machine, statement, false);
        first.readRow();
        if (first.pattern.contains("$") == first.choice.isEmpty()) {
            throw statement.error("a '$' in the name and an operand of two kinds go together");
        }
        if (!first.choice.isEmpty()) {
            Row twin = new RowReader(machine, statement, true).readRow();
            twin.folds.add(new Row.Fold(first.row.name, first.choice));
            twin.properties.removeAll(Set.of("commutes", "rematerializable"));
        }
    }

    private String variant(String name) {
        return name.replace('$', inMemory ? 'm' : 'r');
    }

    private Row readRow() {
        boolean isPseudo = statement.keyword().equals("pseudo");
        String template = isPseudo ? "" : tokens.string();
        readOperands();
        if (!isPseudo) {
            row.templates.add(resolve(template));
        }
        while (!tokens.atEnd()) {
            readAttribute(tokens.word());
        }
        boolean isTextOnly = machine.formats.names().isEmpty();
        if (isPseudo ? encoded : !(encoded || isTextOnly)) {
            throw statement.error(isPseudo ? "a pseudo-instruction has no format" : row.name + " needs a format");
        }
        if (row.properties.contains("reads_memory")) {
            row.latency += LOAD_LATENCY;
        }
        machine.rows.declare(statement, row.name, row);
        return row;
    }

    private void readOperands() {
        while (ROLES.contains(tokens.peek())) {
            boolean isEarly = tokens.accept("early");
            String role = isEarly && !tokens.peek().equals("update") ? "def" : tokens.next();
            do {
                readOperand(role, isEarly);
            } while (tokens.accept(","));
        }
        row.operands.sort(Comparator.comparing(slot -> !slot.isDefinition()));
    }

    private void readOperand(String role, boolean isEarly) {
        String name = tokens.word();
        if (row.indexOf(name) >= 0) {
            throw statement.error("two operands are named " + name);
        }
        tokens.expect(":");
        Kind kind = machine.kinds.get(statement, tokens.word());
        if (tokens.accept("/")) {
            Kind memory = machine.kinds.get(statement, tokens.word());
            if (!choice.isEmpty() || kind.sort() != Sort.REGISTER || memory.sort() != Sort.MEMORY) {
                throw statement.error("only one operand may have two kinds: a register, then memory");
            }
            choice = name;
            kind = inMemory ? memory : kind;
        }
        if (kind.sort() == Sort.REGISTER) {
            addRegister(role, isEarly, name, kind);
            return;
        }
        if (kind.sort() == Sort.MEMORY) {
            addAccess(role);
        } else if (!role.equals("use")) {
            throw statement.error(name + " cannot be written: it is neither a register nor memory");
        }
        row.operands.add(new Slot(name, kind, false, false, Constraint.REGISTER, null));
    }

    private void addAccess(String role) {
        if (!role.equals("use")) {
            row.properties.add("writes_memory");
        }
        if (role.equals("use") || role.equals("update")) {
            row.properties.add("reads_memory");
        }
    }

    private void addRegister(String role, boolean isEarly, String name, Kind kind) {
        Constraint constraint = role.equals("update") ? Constraint.TIED : Constraint.REGISTER;
        Register fixed = null;
        if (tokens.accept("@")) {
            if (tokens.accept("stack")) {
                constraint = Constraint.STACK;
            } else if (tokens.accept("anywhere")) {
                constraint = Constraint.ANYWHERE;
            } else {
                constraint = Constraint.FIXED;
                fixed = machine.registers.get(statement, tokens.word());
                if (!Objects.requireNonNull(kind.group()).members().contains(fixed)) {
                    throw statement.error(fixed.name() + " is not of the kind " + kind.name());
                }
            }
            if (fixed == null && role.equals("update")) {
                throw statement.error("an updated operand must be in a register");
            }
        }
        if (!role.equals("use")) {
            row.operands.add(new Slot(name, kind, true, isEarly, constraint, fixed));
        }
        if (role.equals("use") || role.equals("update")) {
            row.operands.add(new Slot(name, kind, false, false, constraint, fixed));
        }
    }

    private void readAttribute(String word) {
        if (PROPERTIES.contains(word)) {
            row.properties.add(word);
        } else if (machine.traits.has(word)) {
            row.traits |= 1 << machine.traits.indexOf(statement, word);
        } else if (machine.relations.has(word)) {
            row.twins.put(word, variant(tokens.word()));
        } else if (machine.formats.has(word) && !encoded) {
            encoded = true;
            row.encoding = machine.formats.get(statement, word).apply(machine, statement, tokens, row::indexOf);
        } else {
            readKeyword(word);
        }
    }

    private void readKeyword(String word) {
        switch (word) {
            case "if" -> row.features.add(tokens.word());
            case "latency" -> {
                row.latency = Math.clamp(tokens.number(), -1, LONGEST_LATENCY + 1);
                if (row.latency < 0 || row.latency > LONGEST_LATENCY) {
                    throw statement.error("a latency must be from 0 to " + LONGEST_LATENCY);
                }
            }
            case "alias" -> row.templates.add(resolve(tokens.string()));
            case "folds" -> {
                String other = tokens.word();
                tokens.expect(".");
                row.folds.add(new Row.Fold(other, tokens.word()));
            }
            default -> throw statement.error("'" + word + "' is no property, trait, twin or format");
        }
    }

    /**
     * Numbers the operands, and puts the text in lower case, so that one cell of a family serves for name and mnemonic.
     * What stands between backquotes keeps its case.
     */
    private String resolve(String template) {
        String numbered = PLACEHOLDER.matcher(template).replaceAll(placeholder -> {
            int index = row.indexOf(placeholder.group(1));
            if (index < 0) {
                throw statement.error("the template names " + placeholder.group() + ", which is no operand");
            }
            return "{" + index + "}";
        });
        String[] stretches = numbered.split("`", -1);
        for (int outside = 0; outside < stretches.length; outside += 2) {
            stretches[outside] = stretches[outside].toLowerCase(Locale.ROOT);
        }
        return String.join("", stretches);
    }
}
