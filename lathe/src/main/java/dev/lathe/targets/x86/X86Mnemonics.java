package dev.lathe.targets.x86;

import dev.lathe.mir.Opcode;
import dev.lathe.target.InstructionTable;
import dev.lathe.targets.x86.X86Template.Style;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the rows that a mnemonic may mean. The index is built a letter at a time, since most texts are a few lines. */
final class X86Mnemonics {
    /** Here {@code condition} is the one that the mnemonic spells, if the template has one. */
    record Candidate(Opcode opcode, X86Template template, int condition) {}

    private static final int LETTERS = 26;
    /** By syntax and first letter. Workers may race to fill an entry, with equal values that never change. */
    private static final @Nullable X86Mnemonics[] INDEXES = new X86Mnemonics[2 * LETTERS];

    private final Map<String, List<Candidate>> candidates = new HashMap<>();

    private X86Mnemonics(char letter, List<Style> styles) {
        InstructionTable table = X86Opcodes.TABLE;
        for (int id = 0; id < table.size(); id++) {
            for (String template : X86Templates.ALL.of(id)) {
                // Where the syntaxes have different mnemonics, these start with the same letter.
                boolean starts = template.charAt(template.charAt(0) == '[' ? 1 : 0) == letter;
                if (starts && !table.has(table.opcode(id), X86Opcodes.COMPILER_ONLY)) {
                    for (Style style : template.indexOf('[') < 0 ? styles.subList(0, 1) : styles) {
                        add(table.opcode(id), X86Template.parse(template, style));
                    }
                }
            }
        }
    }

    static List<Candidate> find(String mnemonic, boolean intel) {
        char letter = mnemonic.isEmpty() ? ' ' : mnemonic.charAt(0);
        if (letter < 'a' || letter > 'z') {
            return List.of();
        }
        int slot = letter - 'a' + (intel ? LETTERS : 0);
        X86Mnemonics index = INDEXES[slot];
        if (index == null) {
            index = new X86Mnemonics(
                    letter, intel ? List.of(Style.INTEL) : List.of(Style.ATT, Style.ATT_WITHOUT_SUFFIX));
            INDEXES[slot] = index;
        }
        return index.candidates.getOrDefault(mnemonic, List.of());
    }

    private void add(Opcode opcode, X86Template template) {
        if (template.condition() < 0) {
            add(template.head(), new Candidate(opcode, template, -1));
            return;
        }
        for (int condition = 0; condition <= X86Condition.GREATER; condition++) {
            for (String spelling : X86Condition.spellings(condition)) {
                add(template.head() + spelling + template.tail(), new Candidate(opcode, template, condition));
            }
        }
    }

    private void add(String mnemonic, Candidate candidate) {
        candidates.computeIfAbsent(mnemonic, _ -> new ArrayList<>()).add(candidate);
    }
}
