package dev.lathe.emit.assembler;

import dev.lathe.mir.Opcode;
import dev.lathe.target.AssemblyTemplates;
import dev.lathe.target.InstructionTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the row of an instruction table that a line of assembly means, by trying each template of its mnemonic. The
 * text around a template's operands must be there word for word; a machine reads the operands themselves.
 *
 * <p>A mnemonic is a template's first word without its operands, so that of <code>add{cond} {rd}, {rn}</code> is {@code
 * add}. A machine takes such suffixes off before it asks. This class is immutable, and slow to make: keep one.
 */
public final class TemplateMatcher {
    /** A machine's reader of operands. It keeps their values itself. */
    public interface Operands {
        /** Starts an attempt at a row. */
        void start(Opcode opcode);

        /** Reads the operand at this index of the row, or the compound that starts there; false if it does not fit. */
        boolean read(Opcode opcode, int index);
    }

    /** Here {@code rest} is the template after its first word. */
    private record Candidate(Opcode opcode, String rest) {}

    private final Map<String, List<Candidate>> candidates = new HashMap<>();

    public TemplateMatcher(InstructionTable table, AssemblyTemplates templates) {
        for (int id = 0; id < table.size(); id++) {
            for (String template : templates.of(id)) {
                int space = (template + " ").indexOf(' ');
                candidates
                        .computeIfAbsent(withoutOperands(template.substring(0, space)), _ -> new ArrayList<>())
                        .add(new Candidate(table.opcode(id), template.substring(space)));
            }
        }
    }

    private static String withoutOperands(String word) {
        int open = word.indexOf('{');
        return open < 0 ? word : word.substring(0, open) + withoutOperands(word.substring(word.indexOf('}') + 1));
    }

    public boolean knows(String mnemonic) {
        return candidates.containsKey(mnemonic);
    }

    /** Reads the rest of the statement as the first row that fits it. The mnemonic began at {@code start}. */
    public Opcode match(AssemblyScanner scanner, String mnemonic, int start, Operands operands) {
        if (!knows(mnemonic)) {
            throw scanner.errorAt(start, "unknown instruction '" + mnemonic + "'");
        }
        int first = scanner.mark();
        for (Candidate candidate : candidates.getOrDefault(mnemonic, List.of())) {
            operands.start(candidate.opcode());
            if (fits(scanner, candidate, operands)) {
                return candidate.opcode();
            }
            scanner.reset(first);
        }
        throw scanner.errorAt(first, "no form of '" + mnemonic + "' takes these operands");
    }

    private static boolean fits(AssemblyScanner scanner, Candidate candidate, Operands operands) {
        String template = candidate.rest();
        int position = 0;
        while (position < template.length()) {
            char next = template.charAt(position);
            int end = position + 1;
            boolean isThere;
            if (AssemblyTemplates.isOperandAt(template, position)) {
                end = template.indexOf('}', position) + 1;
                isThere = operands.read(candidate.opcode(), Integer.parseInt(template, position + 1, end - 1, 10));
            } else if (AssemblyScanner.isWordPart(next)) {
                while (end < template.length() && AssemblyScanner.isWordPart(template.charAt(end))) {
                    end++;
                }
                isThere = scanner.acceptWord(template.substring(position, end));
            } else {
                // The mark of an immediate may always be left out.
                isThere = next == ' ' || scanner.accept(next) || next == '#';
            }
            if (!isThere) {
                return false;
            }
            position = end;
        }
        return scanner.atStatementEnd();
    }
}
