package dev.lathe.targets.x86;

import java.util.ArrayList;
import java.util.List;

/**
 * A row's template as one syntax reads it. Rows give their operands in Intel's order, which AT&amp;T syntax reverses.
 * Of {@code [a|b]}, AT&amp;T syntax has the first part and Intel's the second; {@code [a]} is a suffix that AT&amp;T
 * syntax prints and does not require, and {@code [*]} marks the target of an indirect jump.
 *
 * @param head the mnemonic, up to the condition if it has one
 * @param condition the index of the operand that is spelled between head and tail, or -1
 * @param operands their indexes in the order of the text, or {@link #STACK_TOP}
 */
record X86Template(String head, int condition, String tail, List<Integer> operands, boolean indirect) {
    /** The x87 register that a template names as {@code st}. */
    static final int STACK_TOP = -1;

    enum Style {
        ATT,
        ATT_WITHOUT_SUFFIX,
        INTEL
    }

    static X86Template parse(String template, Style style) {
        String text = choose(template.replace("[*]", ""), style);
        int end = text.startsWith("rep ") || text.indexOf(' ') < 0 ? text.length() : text.indexOf(' ');
        List<Integer> operands = new ArrayList<>();
        for (int start = end + 1; start < text.length(); ) {
            boolean isIndex = text.charAt(start) == '{';
            operands.add(isIndex ? indexAt(text, start) : STACK_TOP);
            int comma = text.indexOf(',', start);
            start = comma < 0 ? text.length() : comma + 2;
        }
        List<Integer> ordered = List.copyOf(style == Style.INTEL ? operands : operands.reversed());
        boolean indirect = style != Style.INTEL && template.contains("[*]");
        int brace = text.indexOf('{');
        if (brace < 0 || brace > end) {
            return new X86Template(text.substring(0, end), -1, "", ordered, indirect);
        }
        String tail = text.substring(text.indexOf('}') + 1, end);
        return new X86Template(text.substring(0, brace), indexAt(text, brace), tail, ordered, indirect);
    }

    private static int indexAt(String text, int brace) {
        return Integer.parseInt(text, brace + 1, text.indexOf('}', brace), 10);
    }

    private static String choose(String template, Style style) {
        int open = template.indexOf('[');
        if (open < 0) {
            return template;
        }
        int close = template.indexOf(']');
        int bar = template.indexOf('|');
        String chosen;
        if (bar < 0) {
            chosen = style == Style.ATT ? template.substring(open + 1, close) : "";
        } else {
            chosen = style == Style.INTEL ? template.substring(bar + 1, close) : template.substring(open + 1, bar);
        }
        return template.substring(0, open) + chosen + template.substring(close + 1);
    }
}
