package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One entry in the constraint string of inline assembly, such as {@code =&rm}, {@code 0} or <code>~{rax}</code>.
 *
 * @param indirect whether the call passes the value's address
 * @param codes the places that it allows: letters and names in braces
 * @param tiedTo the index of the output whose place an input shares, or -1
 */
record AssemblyConstraint(Role role, boolean early, boolean indirect, List<String> codes, int tiedTo) {
    enum Role {
        OUTPUT,
        INPUT,
        LABEL,
        CLOBBER
    }

    private static final int LENGTH_LIMIT = 4096;

    /** How many alternatives, which {@code |} separates, the entries of a constraint string have at most. */
    static int countAlternatives(String text) {
        if (text.length() > LENGTH_LIMIT) {
            throw new UnsupportedInputException(
                    null, "assembly constraints are longer than " + LENGTH_LIMIT + " bytes");
        }
        return Arrays.stream(text.split(",", -1))
                .mapToInt(entry -> entry.split("\\|", -1).length)
                .max()
                .orElse(1);
    }

    /** The entries in one alternative; an entry that has fewer repeats its last. */
    static List<AssemblyConstraint> parseAll(String text, int alternative) {
        List<AssemblyConstraint> constraints = new ArrayList<>();
        for (String entry : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            AssemblyConstraint constraint = parse(entry, alternative);
            int tiedTo = constraint.tiedTo;
            if (tiedTo >= 0
                    && (constraint.role != Role.INPUT
                            || tiedTo >= constraints.size()
                            || constraints.get(tiedTo).role != Role.OUTPUT
                            || constraints.stream().anyMatch(other -> other.tiedTo == tiedTo))) {
                throw malformed(entry);
            }
            constraints.add(constraint);
        }
        return constraints;
    }

    private static AssemblyConstraint parse(String entry, int alternative) {
        Role role = entry.startsWith("=")
                ? Role.OUTPUT
                : entry.startsWith("~") ? Role.CLOBBER : entry.startsWith("!") ? Role.LABEL : Role.INPUT;
        int position = role == Role.INPUT ? 0 : 1;
        while (position < entry.length() && "*&%".indexOf(entry.charAt(position)) >= 0) {
            position++;
        }
        String marks = entry.substring(0, position);
        for (int skipped = 0; skipped < alternative && entry.indexOf('|', position) >= 0; skipped++) {
            position = entry.indexOf('|', position) + 1;
        }
        List<String> codes = new ArrayList<>();
        int tiedTo = -1;
        while (position < entry.length() && entry.charAt(position) != '|') {
            int end = codeEnd(entry, position);
            if (Character.isDigit(entry.charAt(position))) {
                tiedTo = Integer.parseInt(entry, position, end, 10);
            } else {
                codes.add(entry.substring(position, end));
            }
            position = end;
        }
        if (codes.isEmpty() && tiedTo < 0) {
            throw malformed(entry);
        }
        return new AssemblyConstraint(role, marks.contains("&"), marks.contains("*"), codes, tiedTo);
    }

    private static int codeEnd(String entry, int start) {
        char first = entry.charAt(start);
        int end = first == '{' ? entry.indexOf('}', start) + 1 : start + (first == '^' ? 3 : 1);
        while (Character.isDigit(first) && end < entry.length() && Character.isDigit(entry.charAt(end))) {
            end++;
        }
        if (end == 0 || end > entry.length() || (Character.isDigit(first) && end - start > 4)) {
            throw malformed(entry);
        }
        return end;
    }

    private static InvalidInputException malformed(String entry) {
        return new InvalidInputException(null, "the assembly constraint '" + entry + "' is malformed");
    }

    /** Whether one of its codes is one of these letters. */
    boolean allows(String letters) {
        return codes.stream().anyMatch(code -> code.length() == 1 && letters.contains(code));
    }

    @Override
    public String toString() {
        return tiedTo >= 0 ? Integer.toString(tiedTo) : String.join("", codes);
    }
}
