package dev.lathe.object;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What LLVM's tools read from an object, in a form that does not depend on the order of its sections and symbols. */
public final class ObjectDump {
    private ObjectDump() {}

    /** Fails at the first line in which two objects differ. */
    public static void assertSame(Path ours, Path theirs) {
        List<String> actual = String.join("\n", partsOf(ours)).lines().toList();
        List<String> expected = String.join("\n", partsOf(theirs)).lines().toList();
        for (int index = 0; index < Math.min(actual.size(), expected.size()); index++) {
            assertThat(actual.get(index)).as("line %d", index).isEqualTo(expected.get(index));
        }
        assertThat(actual.size()).isPositive().isEqualTo(expected.size());
    }

    private static List<String> partsOf(Path object) {
        List<String> parts = new ArrayList<>();
        String contents = Commands.tool("llvm-objdump-22", "--full-contents", "--reloc", object);
        for (String part : contents.split("(?m)^(?=Contents of|RELOCATION RECORDS)", -1)) {
            // The names of tables are in no fixed order, and entries of .eh_frame are compared by their meaning.
            if (part.matches("(?s)(Contents of section|RELOCATION RECORDS FOR) .*")
                    && !part.matches("(?s)[^\n]*\\.(strtab|symtab|group|rela|eh_frame).*")) {
                parts.add(part.strip());
            }
        }
        parts.addAll(Commands.tool("llvm-objdump-22", "--syms", object)
                .lines()
                .filter(line -> line.matches("\\p{XDigit}{16} .*") && !line.matches("0+ l +d .*"))
                .toList());
        String frames = Commands.tool("llvm-dwarfdump-22", "--eh-frame", object);
        for (String entry : frames.split("(?m)^(?=\\p{XDigit}{8} )", -1)) {
            if (entry.contains(" FDE ")) {
                parts.add(entry.replaceAll("(?m)^.* FDE cie=\\w+|^.*(DW_CFA_nop|LSDA Address).*\n", "")
                        .strip());
            }
        }
        Collections.sort(parts);
        return parts;
    }
}
