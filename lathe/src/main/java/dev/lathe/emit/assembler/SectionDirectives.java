package dev.lathe.emit.assembler;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.object.Section;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The directives that change the current section. */
final class SectionDirectives {
    private record Saved(Section current, @Nullable Section previous) {}

    private final Assembler assembler;
    private final Deque<Saved> stack = new ArrayDeque<>();
    private @Nullable Section previous;

    SectionDirectives(Assembler assembler) {
        this.assembler = assembler;
    }

    boolean read(String name) {
        switch (name) {
            case ".text", ".data", ".bss", ".rodata", ".tdata", ".tbss" -> switchTo(Section.named(name));
            case ".section" -> switchTo(section());
            case ".pushsection" -> {
                stack.push(new Saved(assembler.output().section(), previous));
                switchTo(section());
            }
            case ".popsection" -> {
                if (stack.isEmpty()) {
                    throw new InvalidInputException(null, "no .pushsection precedes");
                }
                switchTo(stack.element().current());
                previous = stack.pop().previous();
            }
            case ".previous" -> {
                if (previous == null) {
                    throw new InvalidInputException(null, "there is no previous section");
                }
                switchTo(previous);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void switchTo(Section section) {
        previous = assembler.output().section();
        assembler.output().switchTo(section);
    }

    private Section section() {
        AssemblyScanner scanner = assembler.scanner();
        String name = scanner.peek() == '"' ? scanner.name() : scanner.rawUntil(", ");
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw scanner.error("expected the name of a section");
        }
        Section section = Section.named(name);
        if (!scanner.accept(',')) {
            return section;
        }
        int start = scanner.mark();
        String letters = scanner.string();
        int flags = section.flags();
        for (int index = 0; index < letters.length(); index++) {
            char letter = letters.charAt(index);
            if (Section.flagOf(letter) == 0 && "Go?".indexOf(letter) < 0) {
                throw scanner.errorAt(start, "unknown section flag '" + letter + "'");
            }
            flags |= Section.flagOf(letter);
        }
        return withDetails(Section.of(name, scanner.accept(',') ? type() : section.type(), flags), letters);
    }

    private Section.Type type() {
        int start = assembler.scanner().mark();
        String word = SymbolDirectives.typeName(assembler.scanner());
        for (Section.Type type : Section.Type.values()) {
            if (type.name().equalsIgnoreCase(word)) {
                return type;
            }
        }
        throw assembler.scanner().errorAt(start, "unknown section type '" + word + "'");
    }

    private Section withDetails(Section plain, String letters) {
        AssemblyScanner scanner = assembler.scanner();
        Section section = plain;
        if (letters.contains("M")) {
            scanner.expect(',');
            section = section.merging((int) assembler.expressions().constant(1, Integer.MAX_VALUE));
        }
        if (letters.contains("o")) {
            scanner.expect(',');
            section = section.linkedTo(scanner.name());
        }
        if (letters.contains("G")) {
            scanner.expect(',');
            section = section.inGroup(scanner.name(), acceptOption("comdat"));
        } else if (letters.contains("?")) {
            Section current = assembler.output().section();
            section = section.inGroup(current.group(), current.comdat());
        }
        if (acceptOption("unique")) {
            scanner.expect(',');
            section = section.numbered(1 + (int) assembler.expressions().constant(0, Integer.MAX_VALUE - 1));
        }
        return section;
    }

    private boolean acceptOption(String word) {
        AssemblyScanner scanner = assembler.scanner();
        int start = scanner.mark();
        if (scanner.accept(',') && scanner.acceptWord(word)) {
            return true;
        }
        scanner.reset(start);
        return false;
    }
}
