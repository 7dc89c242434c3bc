package dev.lathe.target;

import java.util.List;

/** How a target's instructions are written. In a template, <code>{3}</code> stands for operand 3. */
public final class AssemblyTemplates {
    private final String[] lines;

    /** The text has a line for each opcode, in which tabs separate the templates. */
    public AssemblyTemplates(String text) {
        lines = text.split("\n", -1);
    }

    /** The template that is printed, and then those that are also accepted; none for a pseudo-instruction. */
    public List<String> of(int opcodeId) {
        String line = lines[opcodeId];
        if (line.indexOf('\t') >= 0) {
            return List.of(line.split("\t", -1));
        }
        return line.isEmpty() ? List.of() : List.of(line);
    }
}
