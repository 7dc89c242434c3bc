package dev.lathe.targets.x86;

import dev.lathe.mir.Opcode;
import dev.lathe.target.InstructionTable;
import dev.lathe.targets.x86.X86Template.Style;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the rows that a mnemonic may mean. Each syntax's index is built when text in it is first assembled. */
final class X86Mnemonics {
    /** Here {@code condition} is the one that the mnemonic spells, if the template has one. */
    record Candidate(Opcode opcode, X86Template template, int condition) {}

    private static final class Att {
        static final X86Mnemonics INDEX = new X86Mnemonics(List.of(Style.ATT, Style.ATT_WITHOUT_SUFFIX));
    }

    private static final class Intel {
        static final X86Mnemonics INDEX = new X86Mnemonics(List.of(Style.INTEL));
    }

    private final Map<String, List<Candidate>> candidates = new HashMap<>();

    private X86Mnemonics(List<Style> styles) {
        InstructionTable table = X86Opcodes.TABLE;
        for (int id = 0; id < table.size(); id++) {
            Opcode opcode = table.opcode(id);
            if (table.has(opcode, X86Opcodes.COMPILER_ONLY)) {
                continue;
            }
            for (String template : X86Templates.ALL.of(opcode)) {
                for (Style style : template.indexOf('[') < 0 ? styles.subList(0, 1) : styles) {
                    add(opcode, X86Template.parse(template, style));
                }
            }
        }
    }

    static List<Candidate> find(String mnemonic, boolean intel) {
        return (intel ? Intel.INDEX : Att.INDEX).candidates.getOrDefault(mnemonic, List.of());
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
