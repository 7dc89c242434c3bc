package dev.lathe.generator;

import java.util.Arrays;
import java.util.Locale;

/** What kind of thing a term of a rule stands for. */
enum Sort {
    REGISTER("int"),
    IMMEDIATE("long"),
    /** One packed operand, such as a symbol. */
    OPERAND("long"),
    /** The parts of a compound operand. */
    COMPOUND("long[]"),
    INSTRUCTION("Instruction"),
    TYPE("MachineType"),
    BOOLEAN("boolean"),
    NOTHING("void");

    private final String java;

    Sort(String java) {
        this.java = java;
    }

    static Sort parse(Tokens tokens) {
        String word = tokens.word();
        return Arrays.stream(values())
                .filter(sort -> sort.toString().equals(word))
                .findFirst()
                .orElseThrow(() -> tokens.error("'" + word + "' is none of " + Arrays.toString(values())));
    }

    String java() {
        return java;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
