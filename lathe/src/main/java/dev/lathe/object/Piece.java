package dev.lathe.object;

import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one fragment puts into one section. While it is written it is fixed bytes with {@link Span}s between them; once
 * those have settled, {@link #seal} gives it its final contents.
 */
final class Piece {
    /** Zeros from this many on are left out of the contents. */
    static final int LEAST_HOLE = 4096;

    /** Zeros that belong before the byte of the contents at {@code index}. */
    record Hole(int index, long size) {}

    final Section section;
    final List<Hole> holes = new ArrayList<>();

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

    private final List<Span> spans = new ArrayList<>();
    private final List<Fixup> fixups = new ArrayList<>();

    Piece(Section section) {
        this.section = section;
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
        return count == 0 ? 0 : spans.get(count - 1).sizeSoFar;
    }

    /** Gives each place its offset, by the present sizes of the spans. */
    void layOut() {
        long sizeSoFar = 0;
        for (int index = 0; index < spans.size(); index++) {
            Span span = spans.get(index);
            span.size = span.sizeAt(span.position + sizeSoFar);
            sizeSoFar += span.size;
            span.sizeSoFar = sizeSoFar;
        }
        size = contents.size() + sizeSoFar;
    }

    /** Tells whether any span has grown. */
    boolean relax(boolean toTheFull) {
        boolean grown = false;
        for (int index = 0; index < spans.size(); index++) {
            grown |= spans.get(index).relax(toTheFull);
        }
        return grown;
    }

    /** Writes the spans between the fixed bytes, and fills the fields whose values are known by now. */
    void seal(Architecture architecture) {
        ByteList fixed = contents;
        contents = new ByteList(fixed.size() + (int) Math.min(size - fixed.size(), LEAST_HOLE + spans.size() * 8L));
        int copied = 0;
        int nextFixup = 0;
        for (int index = 0; index <= spans.size(); index++) {
            int end = index < spans.size() ? spans.get(index).position : fixed.size();
            int shift = contents.size() - copied;
            contents.add(fixed, copied, end);
            copied = end;
            while (nextFixup < fixups.size() && fixups.get(nextFixup).spansBefore == index) {
                Fixup fixup = fixups.get(nextFixup++);
                fixup.index = fixup.position + shift;
                resolve(fixup);
            }
            if (index < spans.size()) {
                spans.get(index).write(architecture);
            }
        }
    }

    private void resolve(Fixup fixup) {
        if (fixup.kind.relative() ? fixup.value.pointsInto(this) : fixup.value.isKnown()) {
            fixup.fill(fixup.value.value() - (fixup.kind.relative() ? fixup.offset() : 0));
        } else {
            unresolved.add(fixup);
        }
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
