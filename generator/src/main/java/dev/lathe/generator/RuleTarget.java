package dev.lathe.generator;

import java.util.List;

/**
 * An instruction row as a rule sees it.
 *
 * @param constant the Java expression for its opcode, such as {@code X86Opcodes.ADD32rr}
 * @param definitionCount how many registers it defines; they come before its sources
 * @param sources its other operands, a compound one counting once
 */
record RuleTarget(String constant, int definitionCount, List<Source> sources) {
    enum Source {
        REGISTER,
        /** A number or a symbol. */
        IMMEDIATE,
        COMPOUND
    }
}
