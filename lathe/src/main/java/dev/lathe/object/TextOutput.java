package dev.lathe.object;

import dev.lathe.support.Bits;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints the stream as assembly text for llvm-mc and GNU as. A target adds its instructions through {@link #text}. */
public final class TextOutput implements Output {
    private static final int BYTES_PER_LINE = 1024;

    private final Architecture architecture;
    private final String labelPrefix;
    private final boolean intelSyntax;
    private final StringBuilder text = new StringBuilder();
    private final Set<Symbol> labels = new HashSet<>();
    private final Set<Symbol> references = new LinkedHashSet<>();
    private @Nullable Section section;

    /** {@code number} keeps this fragment's labels apart from those of the others in its file. */
    public TextOutput(Architecture architecture, int number, boolean intelSyntax) {
        this.architecture = architecture;
        this.labelPrefix = "B" + number + "_";
        this.intelSyntax = intelSyntax;
    }

    public boolean intelSyntax() {
        return intelSyntax;
    }

    /** The text so far, one byte in each {@code char}. Add whole lines, and symbols only by {@link #print}. */
    public StringBuilder text() {
        return text;
    }

    /** Adds a symbol's name, quoted if it must be, and counts it as a reference. */
    public void print(Symbol symbol) {
        keep(symbol);
        name(symbol.name());
    }

    /** Adds an expression as data directives spell it. */
    public void print(Expression value) {
        if (value.symbol() != null) {
            print(value.symbol());
            text.append(architecture.suffix(value.modifier()));
        }
        if (value.base() != null) {
            text.append('-');
            print(value.base());
        }
        if (value.isConstant() || value.addend() < 0) {
            text.append(value.addend());
        } else if (value.addend() > 0) {
            text.append('+').append(value.addend());
        }
    }

    /** Names the source file, for the symbol table. */
    public void sourceFile(String name) {
        directive(".file");
        string(name, 0, name.length());
        endLine();
    }

    @Override
    public Section section() {
        return section != null ? section : Section.TEXT;
    }

    @Override
    public void switchTo(Section next) {
        section = next;
        if (next.equals(Section.TEXT)) {
            text.append("\t.text\n");
            return;
        }
        directive(".section");
        if (isPlain(next.name(), "-")) {
            text.append(next.name());
        } else {
            quoted(next.name());
        }
        text.append(",\"").append(next.flagLetters()).append("\",").append(architecture.typePrefix());
        text.append(next.type().name().toLowerCase(Locale.ROOT));
        if (next.has(Section.MERGE)) {
            text.append(',').append(next.entrySize());
        }
        if (!next.linkedTo().isEmpty()) {
            text.append(',');
            name(next.linkedTo());
        }
        if (!next.group().isEmpty()) {
            text.append(',');
            name(next.group());
            text.append(next.comdat() ? ",comdat" : "");
        }
        if (next.number() != 0) {
            text.append(",unique,").append(next.number());
        }
        endLine();
    }

    @Override
    public Symbol newLabel() {
        Symbol label = Symbol.label(labelPrefix + labels.size());
        labels.add(label);
        return label;
    }

    @Override
    public void define(Symbol symbol) {
        name(symbol.name());
        text.append(":\n");
    }

    @Override
    public Mark mark() {
        return new Mark(null, labelHere(), 0);
    }

    @Override
    public void assign(Symbol symbol, Expression value) {
        directive(".set", symbol).append(", ");
        print(value);
        endLine();
    }

    @Override
    public void describe(Symbol symbol, SymbolAttribute attribute) {
        if (attribute.sort() == SymbolAttribute.Sort.TYPE) {
            directive(".type", symbol)
                    .append(',')
                    .append(architecture.typePrefix())
                    .append(attribute.spelling());
        } else {
            directive(attribute.spelling(), symbol);
        }
        endLine();
    }

    @Override
    public void setSize(Symbol symbol, Expression size) {
        directive(".size", symbol).append(", ");
        print(size);
        endLine();
    }

    @Override
    public void common(Symbol symbol, long size, long alignment) {
        directive(".comm", symbol).append(',').append(size).append(',').append(alignment);
        endLine();
    }

    @Override
    public void keep(Symbol symbol) {
        if (!labels.contains(symbol)) {
            references.add(symbol);
        }
    }

    @Override
    public void bytes(String bytes) {
        for (int from = 0; from < bytes.length(); from += BYTES_PER_LINE) {
            int to = Math.min(from + BYTES_PER_LINE, bytes.length());
            boolean terminated = bytes.charAt(to - 1) == 0;
            directive(terminated ? ".asciz" : ".ascii");
            string(bytes, from, terminated ? to - 1 : to);
            endLine();
        }
    }

    @Override
    public void bytes(byte[] bytes, int from, int to) {
        bytes(new String(bytes, from, to - from, StandardCharsets.ISO_8859_1));
    }

    @Override
    public void integer(long value, int size) {
        dataDirective(size).append(Bits.zeroExtend(value, size * Byte.SIZE));
        endLine();
    }

    @Override
    public void value(Expression value, int size) {
        dataDirective(size);
        print(value);
        endLine();
    }

    @Override
    public void leb128(Expression value, boolean signed) {
        directive(signed ? ".sleb128" : ".uleb128");
        print(value);
        endLine();
    }

    @Override
    public void fill(long count, int value) {
        if (count > 0) {
            directive(value == 0 ? ".zero" : ".space").append(count).append(value == 0 ? "" : "," + value);
            endLine();
        }
    }

    @Override
    public void align(long alignment, int fill, long limit) {
        if (alignment == 1) {
            return;
        }
        directive(".p2align").append(Long.numberOfTrailingZeros(alignment));
        boolean limited = limit < alignment - 1;
        if (fill != DEFAULT_FILL || limited) {
            text.append(',').append(fill == DEFAULT_FILL ? "" : Integer.toString(fill));
        }
        if (limited) {
            text.append(',').append(limit);
        }
        endLine();
    }

    @Override
    public void identify(String producer) {
        directive(".ident");
        string(producer, 0, producer.length());
        endLine();
    }

    @Override
    public void startFrame() {
        text.append("\t.cfi_startproc\n");
    }

    @Override
    public void personality(int encoding, Symbol routine) {
        directive(".cfi_personality").append(encoding).append(", ");
        print(routine);
        endLine();
    }

    @Override
    public void exceptionTable(int encoding, Symbol table) {
        directive(".cfi_lsda").append(encoding).append(", ");
        print(table);
        endLine();
    }

    @Override
    public void frameStep(FrameStep step) {
        FrameStep.Kind kind = step.kind();
        text.append("\t.cfi_").append(kind.name().toLowerCase(Locale.ROOT));
        if (kind.takesRegister()) {
            text.append(' ').append(step.register());
        }
        if (kind.takesOperand()) {
            text.append(kind.takesRegister() ? ", " : " ").append(step.operand());
        }
        endLine();
    }

    @Override
    public void endFrame() {
        text.append("\t.cfi_endproc\n");
    }

    @Override
    public TextFragment finish() {
        return new TextFragment(text.toString(), List.copyOf(references));
    }

    private StringBuilder directive(String name) {
        return text.append('\t').append(name).append('\t');
    }

    private StringBuilder directive(String name, Symbol symbol) {
        directive(name);
        name(symbol.name());
        return text;
    }

    private StringBuilder dataDirective(int size) {
        return directive(
                switch (size) {
                    case 1 -> ".byte";
                    case 2 -> ".short";
                    case 4 -> ".long";
                    case 8 -> ".quad";
                    default -> throw new IllegalArgumentException("no directive writes " + size + " bytes");
                });
    }

    private void endLine() {
        text.append('\n');
    }

    /** Whether a symbol is printed without quotes. */
    public static boolean isPlain(String name) {
        return isPlain(name, "$") && !name.equals(".");
    }

    private void name(String name) {
        if (isPlain(name)) {
            text.append(name);
        } else {
            quoted(name);
        }
    }

    /** Whether a name needs no quotes, where the characters {@code inner} are allowed after the first. */
    private static boolean isPlain(String name, String inner) {
        for (int index = 0; index < name.length(); index++) {
            char next = name.charAt(index);
            boolean letter = (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z') || next == '_' || next == '.';
            if (!letter && (index == 0 || !((next >= '0' && next <= '9') || inner.indexOf(next) >= 0))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /** Assemblers know no numeric escapes in names, so all other bytes stand for themselves. */
    private void quoted(String name) {
        text.append('"');
        for (int index = 0; index < name.length(); index++) {
            char next = name.charAt(index);
            text.append(next == '"' || next == '\\' ? "\\" : "").append(next);
        }
        text.append('"');
    }

    private void string(String bytes, int from, int to) {
        text.append('"');
        for (int index = from; index < to; index++) {
            char next = bytes.charAt(index);
            if (next == '"' || next == '\\') {
                text.append('\\').append(next);
            } else if (next >= ' ' && next <= '~') {
                text.append(next);
            } else {
                text.append('\\')
                        .append((next >> 6) & 3)
                        .append((next >> 3) & 7)
                        .append(next & 7);
            }
        }
        text.append('"');
    }
}
