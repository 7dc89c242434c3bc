package dev.lathe.object;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the stream into the bytes of an {@link ObjectFragment}. A target adds its instructions through {@link #code},
 * {@link #fixup} and {@link #branch}.
 *
 * <p>Branches start short and only grow, so their sizes settle. Each round takes linear time, and should a chain of
 * branches push each other over their limits one at a time, all take their longest forms at last.
 */
public final class ObjectOutput implements Output {
    private static final int PATIENT_ROUNDS = 24;
    private static final String DATA_MARK = "$d";
    private static final Section COMMENT =
            Section.of(".comment", Section.Type.PROGBITS, Section.STRINGS).merging(1);

    private final Architecture architecture;
    private final String labelPrefix;
    private final Map<String, SymbolEntry> entries = new HashMap<>();
    private final List<SymbolEntry> symbols = new ArrayList<>();
    private final Map<Section, Piece> pieces = new LinkedHashMap<>();
    private final List<FrameRecord> frames = new ArrayList<>();
    private @Nullable Piece current;
    private @Nullable FrameRecord openFrame;
    private int labelCount;

    /** {@code number} keeps this fragment's labels apart from those of the others in its file. */
    public ObjectOutput(Architecture architecture, int number) {
        this.architecture = architecture;
        this.labelPrefix = Symbol.PRIVATE_PREFIX + "B" + number + "_";
    }

    /** Where the bytes of the current section go. Its size is no address, since branches and padding are not in it. */
    public ByteList code() {
        return piece().contents;
    }

    /** Adds a field for a value that is not known yet. A relative one counts from the field's first byte. */
    public void fixup(FixupKind kind, Expression value) {
        piece().add(new Fixup(kind, term(value)));
    }

    /** Adds an instruction that the linker completes. It has the size of its fixup. */
    public void relocated(FixupKind kind, Expression value, long instruction) {
        fixup(kind, value);
        code().set(code().size() - kind.size(), instruction, kind.size());
    }

    /** Adds a branch in the given form or, if it must be, a longer one. */
    public void branch(BranchForm shortest, Expression target) {
        piece().add(new Span.Branch(shortest, term(target)));
    }

    /** Adds a branch to a label that this fragment defines in the current section. */
    public void branch(LocalBranch encoding, Symbol target) {
        piece().add(new Span.Local(encoding, term(Expression.of(target))));
    }

    /** Tells disassemblers that what follows among the instructions is data, or is instructions again. */
    public void markData(boolean isData) {
        String name = isData ? DATA_MARK : architecture.codeMark();
        SymbolEntry mark = new SymbolEntry(Symbol.external(name), true);
        piece().mark(mark);
        piece().marks.add(mark);
    }

    /** Has the linker keep and order the current section with that of a label of this fragment. */
    public void follow(Symbol label) {
        piece().leader = entry(label);
    }

    @Override
    public Section section() {
        return piece().section;
    }

    @Override
    public void switchTo(Section section) {
        current = pieces.get(section);
        if (current == null) {
            current = new Piece(section);
            pieces.put(section, current);
        }
    }

    @Override
    public Symbol newLabel() {
        Symbol label = new Symbol(labelPrefix + labelCount++, true, false, Symbol.ThreadModel.NONE);
        entries.put(label.name(), new SymbolEntry(label, true));
        return label;
    }

    @Override
    public void define(Symbol symbol) {
        piece().mark(undefinedEntry(symbol));
    }

    @Override
    public Mark mark() {
        Place place = new Place();
        piece().mark(place);
        return new Mark(place, null, 0);
    }

    @Override
    public void assign(Symbol symbol, Expression value) {
        SymbolEntry entry = entry(symbol);
        Term term = term(value);
        if (term.mayReplace(entry.assigned)) {
            entry.varies |= !term.equals(entry.assigned);
            entry.assigned = term;
        } else {
            undefinedEntry(symbol).assigned = term;
        }
    }

    @Override
    public void describe(Symbol symbol, SymbolAttribute attribute) {
        entry(symbol).describe(attribute);
    }

    @Override
    public void setSize(Symbol symbol, Expression size) {
        entry(symbol).size = term(size);
    }

    @Override
    public void common(Symbol symbol, long size, long alignment) {
        if (entry(symbol).is(SymbolAttribute.LOCAL)) {
            Section before = section();
            switchTo(Section.named(".bss"));
            align(alignment);
            define(symbol);
            fill(size, 0);
            switchTo(before);
        } else {
            undefinedEntry(symbol).commonAlignment = Math.max(alignment, 1);
        }
        describe(symbol, SymbolAttribute.OBJECT);
        setSize(symbol, Expression.of(size));
    }

    @Override
    public void keep(Symbol symbol) {
        reference(symbol);
    }

    @Override
    public void bytes(String bytes) {
        code().add(bytes);
    }

    @Override
    public void bytes(byte[] bytes, int from, int to) {
        code().add(bytes, from, to);
    }

    @Override
    public void integer(long value, int size) {
        code().add(value, size);
    }

    @Override
    public void value(Expression value, int size) {
        boolean throughStub = value.modifier() == SymbolModifier.PLT;
        FixupKind kind = architecture.dataFixup(size, throughStub ? SymbolModifier.NONE : value.modifier(), false);
        if (kind == null) {
            throw new UnsupportedInputException(null, "no relocation puts this address into " + size + " bytes");
        }
        fixup(kind, value);
    }

    @Override
    public void leb128(Expression value, boolean signed) {
        if (value.isConstant()) {
            code().addLeb(value.addend(), signed);
        } else {
            piece().add(new Span.Leb128(term(value), signed));
        }
    }

    @Override
    public void fill(long count, int value) {
        if (value == 0 && count >= Piece.LEAST_HOLE) {
            piece().add(new Span.Zeros(count));
        } else if (count > 0) {
            code().addRepeated(value, Math.toIntExact(count));
        }
    }

    @Override
    public void align(long alignment, int fill, long limit) {
        Piece piece = piece();
        piece.alignment = Math.max(piece.alignment, alignment);
        if (alignment > 1 && !piece.isEmpty()) {
            piece.add(new Span.Padding(alignment, fill, limit));
        }
    }

    @Override
    public void identify(String producer) {
        Piece before = current;
        switchTo(COMMENT);
        bytes((piece().isEmpty() ? "\0" : "") + producer + "\0");
        current = before;
    }

    @Override
    public void startFrame() {
        if (openFrame != null) {
            throw new InvalidInputException(null, "a frame starts before the previous one has ended");
        }
        SymbolEntry start = entry(newLabel());
        piece().mark(start);
        openFrame = new FrameRecord(start, architecture.frameConvention());
        frames.add(openFrame);
    }

    @Override
    public void personality(int encoding, Symbol routine) {
        frame().personality = new FrameRecord.Pointer(encoding, reference(routine));
    }

    @Override
    public void exceptionTable(int encoding, Symbol table) {
        frame().exceptionTable = new FrameRecord.Pointer(encoding, reference(table));
    }

    @Override
    public void frameStep(FrameStep step) {
        Place place = new Place();
        piece().mark(place);
        frame().add(step, place);
    }

    @Override
    public void endFrame() {
        FrameRecord frame = frame();
        frame.start.piece().mark(frame.end);
        openFrame = null;
    }

    @Override
    public ObjectFragment finish() {
        if (openFrame != null) {
            throw new InvalidInputException(null, "a frame has no end");
        }
        List<Piece> all = List.copyOf(pieces.values());
        relax(all);
        for (Piece piece : all) {
            piece.seal(architecture);
        }
        for (FrameRecord frame : frames) {
            frame.encode();
        }
        return new ObjectFragment(all, symbols, frames);
    }

    private static void relax(List<Piece> pieces) {
        boolean grown = true;
        for (int round = 0; grown; round++) {
            for (Piece piece : pieces) {
                piece.layOut();
            }
            grown = false;
            for (Piece piece : pieces) {
                grown |= piece.relax(round >= PATIENT_ROUNDS);
            }
        }
    }

    private Piece piece() {
        if (current == null) {
            switchTo(Section.TEXT);
        }
        return Objects.requireNonNull(current);
    }

    private FrameRecord frame() {
        if (openFrame == null) {
            throw new InvalidInputException(null, "call frame information is given outside a frame");
        }
        return openFrame;
    }

    private SymbolEntry entry(Symbol symbol) {
        SymbolEntry entry = entries.get(symbol.name());
        if (entry == null) {
            entry = new SymbolEntry(symbol, false);
            entries.put(symbol.name(), entry);
            symbols.add(entry);
        }
        return entry;
    }

    private SymbolEntry undefinedEntry(Symbol symbol) {
        SymbolEntry entry = entry(symbol);
        if (entry.isDefined()) {
            throw new InvalidInputException(null, "symbol '" + symbol.name() + "' is already defined");
        }
        return entry;
    }

    private SymbolEntry reference(Symbol symbol) {
        SymbolEntry entry = entry(symbol);
        entry.referenced = true;
        return entry;
    }

    private Term term(Expression value) {
        SymbolEntry symbol = value.symbol() == null ? null : reference(value.symbol());
        SymbolEntry base = value.base() == null ? null : reference(value.base());
        return new Term(symbol, value.modifier(), base, value.addend());
    }
}
