package dev.lathe.generator;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a description says about a machine's registers and instructions. */
final class Machine {
    /** Here {@code parts} maps the index of a sub-register, from 1, to the register's number. */
    record Register(
            String name, int number, int dwarf, int encoding, List<Integer> units, Map<Integer, Integer> parts) {}

    record RegisterGroup(String name, List<Register> members) {}

    /** Keep the constants in step with {@code dev.lathe.target.OperandKind.Sort}. */
    enum Sort {
        REGISTER,
        IMMEDIATE,
        COMPOUND,
        MEMORY
    }

    record Part(String name, Kind kind) {}

    record Kind(
            String name,
            Sort sort,
            @Nullable RegisterGroup group,
            int bits,
            int codec,
            int alignment,
            List<Part> parts) {
        /** How many operands of an instruction it takes up. */
        int width() {
            return Math.max(1, parts.size());
        }
    }

    /** What the names of the generated classes start with. */
    String prefix = "";

    final Names<Register> registers = new Names<>("register");
    final Names<String> subRegisters = new Names<>("sub-register");
    final Names<RegisterGroup> classes = new Names<>("class");
    final Names<Long> constants = new Names<>("constant");
    final Names<Kind> kinds = new Names<>("kind");
    final Names<Format> formats = new Names<>("format");
    final Names<String> traits = new Names<>("trait");
    /** The keyword that declared each: {@code twin} if its rows take the same operands, and otherwise {@code form}. */
    final Names<String> relations = new Names<>("twin");

    final Names<Row> rows = new Names<>("instruction");

    /** Reads a sum of numbers and constants. */
    long value(Statement statement, Tokens tokens) {
        long sum = 0;
        do {
            sum += tokens.atWord() ? constants.get(statement, tokens.word()) : tokens.number();
        } while (tokens.accept("+"));
        return sum;
    }
}
