package dev.lathe.target;

import java.util.List;
import java.util.function.IntConsumer;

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

    /** Adds the line of an opcode. {@code operand} is given the index of each operand, and adds its text. */
    public void print(int opcodeId, StringBuilder text, IntConsumer operand) {
        String line = lines[opcodeId];
        text.append('\t');
        int position = 0;
        while (position < line.length() && line.charAt(position) != '\t') {
            if (isOperandAt(line, position)) {
                int close = line.indexOf('}', position);
                operand.accept(Integer.parseInt(line, position + 1, close, 10));
                position = close + 1;
            } else {
                text.append(line.charAt(position++));
            }
        }
        text.append('\n');
    }

    /** Other braces are part of the text, as around a list of registers. */
    public static boolean isOperandAt(String template, int position) {
        return template.charAt(position) == '{' && Character.isDigit(template.charAt(position + 1));
    }
}
