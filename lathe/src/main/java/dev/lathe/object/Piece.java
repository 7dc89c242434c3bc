package dev.lathe.object;

import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one fragment puts into one section. While it is written it is fixed bytes with {@link Span}s between them; once
 * those have settled, {@link #seal} gives it its final contents.
 */
final class Piece {
    /** Zeros from this many on are left out of the contents. */
    static final int LEAST_HOLE = 4096;

    private static final long[] NO_SPANS = {0};

    /** Zeros that belong before the byte of the contents at {@code index}. */
    private record Hole(int index, long size) {}

    final Section section;

    /** The fields that the fragment could not fill by itself, in order. */
    final List<Fixup> unresolved = new ArrayList<>();

    /** Where data starts among instructions, or ends. */
    final List<SymbolEntry> marks = new ArrayList<>(0);

    /** A label with whose section the linker keeps and orders this one. */
    @Nullable
    SymbolEntry leader;

    /** At first only the fixed bytes; after {@link #seal}, all but the holes. */
    ByteList contents = new ByteList();

    long alignment = 1;
    long size;

    /** Where the join has put it. */
    @Nullable
    ImageSection home;

    long start;

    private final List<Hole> holes = new ArrayList<>(0);
    private final List<Span> spans = new ArrayList<>();
    private final List<Fixup> fixups = new ArrayList<>();
    /** For each count of spans from the first, their total size as last laid out. */
    private long[] spanTotals = NO_SPANS;

    Piece(Section section) {
        this.section = section;
    }

    ImageSection home() {
        return Objects.requireNonNull(home);
    }

    /** Puts a place at the present end. */
    void mark(Place place) {
        place.piece = this;
        place.position = contents.size();
        place.spansBefore = spans.size();
    }

    void add(Span span) {
        mark(span);
        spans.add(span);
    }

    /** Adds a field of zeros. */
    void add(Fixup fixup) {
        mark(fixup);
        fixups.add(fixup);
        contents.add(0, fixup.kind.size());
    }

    boolean isEmpty() {
        return contents.size() == 0 && spans.isEmpty();
    }

    boolean isAllZero() {
        return unresolved.isEmpty() && Arrays.equals(contents.toArray(), new byte[contents.size()]);
    }

    long sizeOfSpans(int count) {
        return spanTotals[count];
    }

    /** Gives each place its offset, by the present sizes of the spans. */
    void layOut() {
        if (spanTotals.length <= spans.size()) {
            spanTotals = new long[spans.size() + 1];
        }
        long total = 0;
        for (int index = 0; index < spans.size(); index++) {
            Span span = spans.get(index);
            span.size = span.sizeAt(span.position + total);
            total += span.size;
            spanTotals[index + 1] = total;
        }
        size = contents.size() + total;
    }

    /** Tells whether any span has grown. */
    boolean relax(boolean toTheFull) {
        boolean grown = false;
        for (int index = 0; index < spans.size(); index++) {
            grown |= spans.get(index).relax(toTheFull);
        }
        return grown;
    }

    /**
     * Writes the spans between the fixed bytes, and fills the fields whose values are known by now. It then lets go of
     * both, and so of most labels, since a piece lives until the whole module is done.
     */
    void seal(Architecture architecture) {
        ByteList fixed = contents;
        if (!spans.isEmpty()) {
            contents = new ByteList(fixed.size() + (int) Math.min(size - fixed.size(), LEAST_HOLE + spans.size() * 8L));
        }
        int copied = 0;
        int nextFixup = 0;
        for (int index = 0; index < spans.size(); index++) {
            Span span = spans.get(index);
            contents.add(fixed, copied, span.position);
            copied = span.position;
            nextFixup = resolveBefore(index, nextFixup, contents.size() - copied);
            span.write(architecture);
        }
        if (!spans.isEmpty()) {
            contents.add(fixed, copied, fixed.size());
        }
        resolveBefore(spans.size(), nextFixup, contents.size() - fixed.size());
        spans.clear();
        fixups.clear();
    }

    /** Resolves the fields from {@code first} up to a span, whose bytes have moved by {@code shift}; gives the next. */
    private int resolveBefore(int span, int first, int shift) {
        int next = first;
        while (next < fixups.size() && fixups.get(next).spansBefore == span) {
            Fixup fixup = fixups.get(next++);
            fixup.index = fixup.position + shift;
            resolve(fixup);
        }
        return next;
    }

    private void resolve(Fixup fixup) {
        if (fixup.kind.relative() ? fixup.value.pointsInto(this) : fixup.value.isKnown()) {
            fixup.fill(fixup.value.value() - (fixup.kind.relative() ? fixup.offset() : 0));
        } else {
            unresolved.add(fixup);
        }
    }

    /** Adds the final contents, with their holes filled. */
    void addTo(ByteList file) {
        int from = 0;
        for (int index = 0; index < holes.size(); index++) {
            Hole hole = holes.get(index);
            file.add(contents, from, hole.index());
            file.addRepeated(0, Math.toIntExact(hole.size()));
            from = hole.index();
        }
        file.add(contents, from, contents.size());
    }

    /** Adds zeros to the final contents. */
    void addZeros(long count) {
        if (count < LEAST_HOLE) {
            contents.addRepeated(0, (int) count);
        } else {
            holes.add(new Hole(contents.size(), count));
        }
    }
}
