package dev.lathe.emit.assembler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Instructions that the assembler reads as others. An entry such as {@code not/2 = xori \0, \1, -1} says what a
 * mnemonic with so many operands stands for.
 */
public final class InstructionAliases {
    private final Map<String, String> expansions = new HashMap<>();

    /** The entries are separated by line breaks or by {@code |}. */
    public InstructionAliases(String entries) {
        for (String entry : entries.strip().split("\\s*[|\n]\\s*", -1)) {
            int equals = entry.indexOf(" = ");
            expansions.put(entry.substring(0, equals), entry.substring(equals + " = ".length()));
        }
    }

    /** Assembles the rest of the statement, if it is an alias; otherwise reads nothing. */
    public boolean expand(Assembler assembler, String mnemonic, int start) {
        AssemblyScanner scanner = assembler.scanner();
        int first = scanner.mark();
        List<String> operands = new ArrayList<>();
        while (!scanner.atStatementEnd() && (operands.isEmpty() || scanner.accept(','))) {
            operands.add(scanner.rawUntil(","));
        }
        String text = expansions.get(mnemonic + "/" + operands.size());
        if (text == null) {
            scanner.reset(first);
            return false;
        }
        for (int index = 0; index < operands.size(); index++) {
            text = text.replace("\\" + index, operands.get(index));
        }
        assembler.expand(start, text);
        return true;
    }
}
