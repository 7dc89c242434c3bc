package dev.lathe.object;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes an {@link Image} of fragments. This is the serial part of emission, so it copies no code: it gives each piece
 * an offset, looks each fragment's symbols up once, and then fills each open field or turns it into a relocation.
 */
final class FragmentJoiner {
    /** An address, or a number if it has no symbol. */
    private record Address(@Nullable ImageSymbol symbol, long addend) {}

    private final Architecture architecture;
    private final Map<Section, ImageSection> sections = new LinkedHashMap<>();
    private final Map<String, ImageSymbol> named = new LinkedHashMap<>();
    private final List<ImageSymbol> listed = new ArrayList<>();
    private final List<SymbolEntry> assignments = new ArrayList<>();
    private final List<SymbolEntry> sized = new ArrayList<>();
    private final ImageSymbol origin = new ImageSymbol("");

    FragmentJoiner(Architecture architecture) {
        this.architecture = architecture;
        origin.kind = ImageSymbol.Kind.ABSOLUTE;
    }

    Image join(String sourceFile, List<ObjectFragment> fragments) {
        UnwindSection unwind = new UnwindSection(architecture);
        for (ObjectFragment fragment : fragments) {
            add(fragment, unwind);
        }
        if (!unwind.isEmpty()) {
            place(unwind.finish());
        }
        for (SymbolEntry entry : sized) {
            symbolOf(entry).size = evaluate(Objects.requireNonNull(entry.size)).addend();
        }
        for (SymbolEntry entry : assignments) {
            settle(symbolOf(entry));
        }
        for (ImageSymbol symbol : named.values()) {
            if (isListedUnasked(symbol)) {
                list(symbol);
            }
        }
        for (ImageSection section : sections.values()) {
            resolveFixups(section);
        }
        for (ImageSection section : sections.values()) {
            connect(section);
        }
        return new Image(architecture, sourceFile, List.copyOf(sections.values()), listed);
    }

    private void add(ObjectFragment fragment, UnwindSection unwind) {
        for (Piece piece : fragment.pieces) {
            place(piece);
        }
        for (Piece piece : fragment.pieces) {
            if (piece.leader != null) {
                piece.home().link = piece.leader.piece().home();
            }
        }
        for (SymbolEntry entry : fragment.symbols) {
            declare(entry, named(entry.symbol.name()));
        }
        for (FrameRecord frame : fragment.frames) {
            unwind.add(frame);
        }
    }

    private void place(Piece piece) {
        ImageSection section = sections.get(piece.section);
        if (section == null) {
            section = new ImageSection(architecture, piece.section, sections.size());
            sections.put(piece.section, section);
        }
        if (section.description().type() == Section.Type.NOBITS && !piece.isAllZero()) {
            throw new InvalidInputException(null, "section '" + piece.section.name() + "' can hold only zeros");
        }
        section.append(piece);
        if (piece.size > 0 && piece.section.has(Section.EXECUTE)) {
            mark(section, architecture.codeMark(), piece.start);
            for (SymbolEntry mark : piece.marks) {
                if (mark.offset() < piece.size) {
                    mark(section, mark.symbol.name(), piece.start + mark.offset());
                }
            }
        }
    }

    /** Many symbols have these names, and none is needed where nothing changes. */
    private void mark(ImageSection section, String name, long offset) {
        if (!name.equals(section.lastMark)) {
            section.lastMark = name;
            list(new ImageSymbol(name)).place(section, offset);
        }
    }

    private ImageSymbol named(String name) {
        ImageSymbol symbol = named.get(name);
        if (symbol == null) {
            symbol = new ImageSymbol(name);
            named.put(name, symbol);
        }
        return symbol;
    }

    private void declare(SymbolEntry entry, ImageSymbol symbol) {
        entry.joined = symbol;
        entry.passAttributesTo(symbol);
        if (entry.size != null && entry.size.isKnown()) {
            symbol.size = entry.size.value();
        } else if (entry.size != null) {
            sized.add(entry);
        }
        if (!entry.isDefined()) {
            return;
        }
        symbol.varies |= entry.varies;
        if (entry.assigned != null && entry.assigned.mayReplace(symbol.assigned)) {
            symbol.varies |= !entry.assigned.equals(symbol.assigned);
        } else if (symbol.kind != ImageSymbol.Kind.UNDEFINED || symbol.assigned != null) {
            throw new InvalidInputException(null, "symbol '" + symbol.name() + "' is already defined");
        }
        if (entry.piece != null) {
            symbol.place(entry.piece.home(), entry.piece.start + entry.offset());
        } else if (entry.assigned != null) {
            symbol.assigned = entry.assigned;
            assignments.add(entry);
        } else {
            symbol.kind = ImageSymbol.Kind.COMMON;
            symbol.value = entry.commonAlignment;
        }
    }

    /** A temporary label gets its symbol only here, when something still needs it. */
    private ImageSymbol symbolOf(SymbolEntry entry) {
        if (entry.joined == null) {
            declare(entry, new ImageSymbol(entry.symbol.name()));
        }
        return Objects.requireNonNull(entry.joined);
    }

    /** Evaluates the assignment that defines a symbol, if one does, after those that it depends on. */
    private void settle(ImageSymbol symbol) {
        if (symbol.assigned == null) {
            return;
        }
        Set<ImageSymbol> started = new HashSet<>();
        List<ImageSymbol> waiting = new ArrayList<>();
        waiting.add(symbol);
        while (!waiting.isEmpty()) {
            Term term = Objects.requireNonNull(waiting.getLast().assigned);
            ImageSymbol needed = unsettled(term.symbol());
            needed = needed != null ? needed : unsettled(term.base());
            if (needed == null) {
                assign(waiting.removeLast(), term);
            } else if (started.add(needed)) {
                waiting.add(needed);
            } else {
                throw new InvalidInputException(null, "symbol '" + needed.name() + "' is defined by itself");
            }
        }
    }

    private @Nullable ImageSymbol unsettled(@Nullable SymbolEntry entry) {
        return entry != null && symbolOf(entry).assigned != null ? entry.joined : null;
    }

    private void assign(ImageSymbol symbol, Term term) {
        Address address = evaluate(term);
        ImageSymbol other = address.symbol();
        symbol.assigned = null;
        symbol.value = address.addend();
        if (other == null) {
            symbol.kind = ImageSymbol.Kind.ABSOLUTE;
        } else if (other.kind == ImageSymbol.Kind.LABEL) {
            boolean inheritsType =
                    symbol.type == SymbolAttribute.NO_TYPE || other.type == SymbolAttribute.INDIRECT_FUNCTION;
            symbol.type = inheritsType ? other.type : symbol.type;
            symbol.size = symbol.size == 0 ? other.size : symbol.size;
            symbol.place(other.section(), other.value + address.addend());
        } else {
            symbol.forward = other;
        }
    }

    private Address evaluate(Term term) {
        Address value = addressOf(term.symbol(), term.addend());
        Address difference = subtract(value, addressOf(term.base(), 0));
        if (difference == null) {
            throw inexpressible(term);
        }
        return difference;
    }

    private Address addressOf(@Nullable SymbolEntry entry, long addend) {
        if (entry == null) {
            return new Address(null, addend);
        }
        ImageSymbol symbol = symbolOf(entry);
        if (symbol.varies) {
            throw new UnsupportedInputException(
                    null,
                    "symbol '" + symbol.name()
                            + "' has several values, so it must be set in the statement that uses it");
        }
        settle(symbol);
        if (symbol.forward != null || symbol.kind == ImageSymbol.Kind.ABSOLUTE) {
            return new Address(symbol.forward, symbol.value + addend);
        }
        return new Address(symbol, addend);
    }

    /** Null unless the base is a number, or both lie in one section. */
    private static @Nullable Address subtract(Address value, Address base) {
        ImageSymbol symbol = value.symbol();
        ImageSymbol from = base.symbol();
        if (from == null) {
            return new Address(symbol, value.addend() - base.addend());
        }
        if (symbol == null || symbol.section == null || symbol.section != from.section) {
            return null;
        }
        return new Address(null, symbol.value + value.addend() - from.value - base.addend());
    }

    private static UnsupportedInputException inexpressible(Term term) {
        String base = Objects.requireNonNull(term.base()).symbol.name();
        return new UnsupportedInputException(null, "no relocation expresses the distance from '" + base + "'");
    }

    private void resolveFixups(ImageSection section) {
        for (Piece piece : section.pieces()) {
            for (int index = 0; index < piece.unresolved.size(); index++) {
                resolve(piece.unresolved.get(index), section);
            }
        }
    }

    private void connect(ImageSection section) {
        Section description = section.description();
        if (!description.group().isEmpty()) {
            ImageSymbol signature = named(description.group());
            if (signature.kind == ImageSymbol.Kind.UNDEFINED && signature.index < 0) {
                // A group that is named after no symbol gets a local one of its own.
                signature.place(section, 0);
            }
            section.signature = list(signature);
        }
        if (!description.linkedTo().isEmpty()) {
            section.link = named(description.linkedTo()).section;
        }
    }

    private void resolve(Fixup fixup, ImageSection section) {
        long offset = fixup.piece().start + fixup.offset();
        Term term = fixup.value;
        Address value = addressOf(term.symbol(), term.addend());
        if (term.base() == null) {
            fill(fixup, fixup.kind, value, section, offset);
            return;
        }
        Address base = addressOf(term.base(), 0);
        ImageSymbol from = base.symbol();
        FixupKind relative = architecture.dataFixup(fixup.kind.size(), term.modifier(), true);
        boolean canRelocate = from != null && from.section == section && relative != null && !fixup.kind.relative();
        boolean replaceable = term.modifier() != SymbolModifier.NONE
                || (value.symbol() != null && value.symbol().binding() == SymbolAttribute.WEAK);
        Address difference = canRelocate && replaceable ? null : subtract(value, base);
        if (difference != null) {
            fill(fixup, fixup.kind, difference, section, offset);
        } else if (canRelocate) {
            long pastBase = offset - Objects.requireNonNull(from).value - base.addend();
            Address moved = new Address(value.symbol(), value.addend() + pastBase);
            fill(fixup, Objects.requireNonNull(relative), moved, section, offset);
        } else {
            throw inexpressible(term);
        }
    }

    private void fill(Fixup fixup, FixupKind kind, Address value, ImageSection section, long offset) {
        ImageSymbol symbol = value.symbol() != null ? value.symbol() : origin;
        long addend = value.addend();
        SymbolModifier modifier = fixup.value.modifier();
        if (symbol == origin && !kind.relative() && !kind.linkerOnly()) {
            fixup.fill(addend);
            return;
        }
        if (symbol.isPlainLocalLabel() && modifier.allowsDirectUse() && !kind.linkerOnly()) {
            if (kind.relative() && symbol.section == section) {
                fixup.fill(symbol.value + addend - offset);
                return;
            }
            // The linker finds a merged entry by the symbol alone, so an addend must stay apart from it.
            if (addend == 0 || !symbol.section().description().has(Section.MERGE)) {
                addend += symbol.value;
                symbol = symbol.section().start();
            }
        } else if (modifier.isThreadLocal() && symbol.kind == ImageSymbol.Kind.UNDEFINED) {
            symbol.type = SymbolAttribute.THREAD_LOCAL;
        }
        if (symbol.kind == ImageSymbol.Kind.UNDEFINED && isPrivate(symbol)) {
            throw new InvalidInputException(null, "label '" + symbol.name() + "' is not defined");
        }
        if (architecture.keepsAddendsInFields()) {
            fixup.keepAddend(addend, architecture);
        }
        section.relocations().add(new ImageSection.Relocation(offset, kind.relocation(), list(symbol), addend));
    }

    /** Whether a symbol belongs in the table even if no relocation names it. */
    private static boolean isListedUnasked(ImageSymbol symbol) {
        if (symbol.kind == ImageSymbol.Kind.UNDEFINED) {
            return symbol.hasStatedBinding() && symbol.forward == null;
        }
        return !isPrivate(symbol);
    }

    private static boolean isPrivate(ImageSymbol symbol) {
        return symbol.name().startsWith(Symbol.PRIVATE_PREFIX) && !symbol.hasStatedBinding();
    }

    private ImageSymbol list(ImageSymbol symbol) {
        if (symbol.index < 0) {
            symbol.index = listed.size();
            listed.add(symbol);
        }
        return symbol;
    }
}
