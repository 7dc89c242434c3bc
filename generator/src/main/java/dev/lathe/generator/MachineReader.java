package dev.lathe.generator;

import dev.lathe.generator.Machine.Kind;
import dev.lathe.generator.Machine.Part;
import dev.lathe.generator.Machine.Register;
import dev.lathe.generator.Machine.RegisterGroup;
import dev.lathe.generator.Machine.Sort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads and checks the statements that describe a machine. Each sort may use the sorts before it, from any file. */
final class MachineReader {
    private static final List<Set<String>> ORDER = List.of(
            Set.of("target", "constant", "trait", "twin", "form"),
            Set.of("register"),
            Set.of("class"),
            Set.of("kind", "format"),
            Set.of("inst", "pseudo"));
    private static final int TRAIT_LIMIT = Character.SIZE;

    private final Machine machine = new Machine();
    private int unitCount;

    private MachineReader() {}

    static Machine read(List<Statement> statements) {
        MachineReader reader = new MachineReader();
        Map<Integer, List<Statement>> ranked = statements.stream()
                .collect(Collectors.groupingBy(MachineReader::rank, TreeMap::new, Collectors.toList()));
        ranked.values().forEach(group -> group.forEach(reader::read));
        if (!statements.isEmpty() && reader.machine.prefix.isEmpty()) {
            throw statements.getFirst().error("the description has no 'target' statement");
        }
        Twins.link(reader.machine);
        return reader.machine;
    }

    private static int rank(Statement statement) {
        for (int rank = 0; rank < ORDER.size(); rank++) {
            if (ORDER.get(rank).contains(statement.keyword())) {
                return rank;
            }
        }
        throw statement.error("no statement starts with '" + statement.keyword() + "'");
    }

    private void read(Statement statement) {
        Tokens tokens = new Tokens(statement);
        String name = tokens.word();
        switch (statement.keyword()) {
            case "target" -> machine.prefix = name;
            case "constant" -> {
                tokens.expect("=");
                machine.constants.declare(statement, name, machine.value(statement, tokens));
            }
            case "trait" -> readTrait(statement, name);
            case "twin", "form" -> machine.relations.declare(statement, name, statement.keyword());
            case "register" -> machine.registers.declare(statement, name, register(statement, name, tokens));
            case "class" -> machine.classes.declare(statement, name, registerClass(statement, name, tokens));
            case "kind" -> machine.kinds.declare(statement, name, kind(statement, name, tokens));
            case "format" -> machine.formats.declare(statement, name, Format.read(machine, statement, name, tokens));
            default -> {
                RowReader.read(machine, statement);
                return;
            }
        }
        tokens.expectEnd();
    }

    private void readTrait(Statement statement, String name) {
        if (machine.traits.values().size() == TRAIT_LIMIT) {
            throw statement.error("a target has at most " + TRAIT_LIMIT + " traits");
        }
        machine.traits.declare(statement, name, name);
    }

    private Register register(Statement statement, String name, Tokens tokens) {
        int encoding = optional(statement, tokens, "encoding", 0);
        int dwarf = optional(statement, tokens, "dwarf", -1);
        Set<Integer> units = new TreeSet<>();
        Map<Integer, Integer> parts = new TreeMap<>();
        boolean hasParts = tokens.accept("parts");
        while (hasParts && !tokens.atEnd() && !tokens.peek().equals("+")) {
            String index = tokens.word();
            if (!machine.subRegisters.has(index)) {
                machine.subRegisters.declare(statement, index, index);
            }
            tokens.expect(":");
            Register part = machine.registers.get(statement, tokens.word());
            if (parts.put(machine.subRegisters.indexOf(statement, index) + 1, part.number()) != null) {
                throw statement.error("the part " + index + " is given twice");
            }
            units.addAll(part.units());
        }
        if (parts.isEmpty() || tokens.accept("+")) {
            units.add(unitCount++);
        }
        return new Register(name, machine.registers.values().size() + 1, dwarf, encoding, List.copyOf(units), parts);
    }

    private RegisterGroup registerClass(Statement statement, String name, Tokens tokens) {
        tokens.expect("=");
        List<Register> members = new ArrayList<>();
        do {
            Register first = machine.registers.get(statement, tokens.word());
            Register last = tokens.accept("..") ? machine.registers.get(statement, tokens.word()) : first;
            if (last.number() < first.number()) {
                throw statement.error(last.name() + " is declared before " + first.name());
            }
            members.addAll(machine.registers.values().subList(first.number() - 1, last.number()));
        } while (!tokens.atEnd());
        if (Set.copyOf(members).size() < members.size()) {
            throw statement.error("the class " + name + " names a register twice");
        }
        return new RegisterGroup(name, members);
    }

    private Kind kind(Statement statement, String name, Tokens tokens) {
        tokens.expect("=");
        String sortName = tokens.word();
        Sort sort = Arrays.stream(Sort.values())
                .filter(candidate -> candidate.name().toLowerCase(Locale.ROOT).equals(sortName))
                .findFirst()
                .orElseThrow(() -> statement.error("a kind is a register, an immediate, a compound or memory"));
        RegisterGroup group = sort == Sort.REGISTER ? machine.classes.get(statement, tokens.word()) : null;
        List<Part> parts = switch (sort) {
            case COMPOUND -> parts(statement, tokens);
            case MEMORY -> address(statement, tokens.word()).parts();
            case REGISTER, IMMEDIATE -> List.of();
        };
        int bits = optional(statement, tokens, "bits", 0);
        int codec = optional(statement, tokens, "codec", 0);
        return new Kind(name, sort, group, bits, codec, optional(statement, tokens, "aligned", 1), parts);
    }

    private Kind address(Statement statement, String name) {
        Kind address = machine.kinds.get(statement, name);
        if (address.sort() != Sort.COMPOUND) {
            throw statement.error("the address of memory must be a compound kind");
        }
        return address;
    }

    private List<Part> parts(Statement statement, Tokens tokens) {
        List<Part> parts = new ArrayList<>();
        tokens.expect("(");
        do {
            String name = tokens.word();
            tokens.expect(":");
            Kind kind = machine.kinds.get(statement, tokens.word());
            if (!kind.parts().isEmpty()) {
                throw statement.error("the part " + name + " must be a register or an immediate");
            }
            parts.add(new Part(name, kind));
        } while (tokens.accept(","));
        tokens.expect(")");
        return parts;
    }

    private int optional(Statement statement, Tokens tokens, String keyword, int absent) {
        if (!tokens.accept(keyword)) {
            return absent;
        }
        long value = machine.value(statement, tokens);
        if (value < 0 || value >= Character.MAX_VALUE) {
            throw statement.error(keyword + " must be from 0 to " + (Character.MAX_VALUE - 1));
        }
        return (int) value;
    }
}
