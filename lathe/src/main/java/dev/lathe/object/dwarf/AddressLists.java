package dev.lathe.object.dwarf;

import dev.lathe.object.Expression;
import dev.lathe.object.Mark;
import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import org.jspecify.annotations.Nullable;

/** One function's lists of ranges, or of locations. Each names the function's start, and counts from there. */
public final class AddressLists {
    /** With what sets the base address in DWARF 5. */
    enum Sort {
        RANGES("ranges", 5),
        LOCATIONS("locations", 6);

        final String word;
        final int baseAddress;

        Sort(String word, int baseAddress) {
            this.word = word;
            this.baseAddress = baseAddress;
        }
    }

    static final int END_OF_LIST = 0;
    private static final int OFFSET_PAIR = 4;

    final DebugBytes bytes = new DebugBytes();
    private final DwarfFormat format;
    private final Sort sort;
    private final Symbol function;
    private final Mark start;
    private @Nullable Symbol label;
    private int labelPosition;

    AddressLists(DwarfFormat format, Sort sort, Symbol function, Mark start) {
        this.format = format;
        this.sort = sort;
        this.function = function;
        this.start = start;
    }

    /** Starts a list, and gives its place. One label serves for all lists as long as their sizes are known. */
    public Expression open() {
        if (label == null || !bytes.hasFixedSize()) {
            labelPosition = bytes.size();
            label = new Symbol(function.name() + sort.word + labelPosition, true, false, Symbol.ThreadModel.NONE);
            bytes.define(label);
        }
        Expression place = Expression.of(label).plus(bytes.size() - labelPosition);
        if (format.isFive()) {
            bytes.add(sort.baseAddress);
        } else {
            bytes.add(-1, format.addressSize());
        }
        bytes.add(Expression.of(function), format.addressSize());
        return place;
    }

    public void add(Mark from, Mark to) {
        if (format.isFive()) {
            bytes.add(OFFSET_PAIR).addUnsigned(from.distanceFrom(start));
            bytes.addUnsigned(to.distanceFrom(start));
        } else if (!looksLikeEnd(to)) {
            bytes.add(from.distanceFrom(start), format.addressSize()).add(to.distanceFrom(start), format.addressSize());
        }
    }

    public void add(Mark from, Mark to, DebugBytes location) {
        if (format.isFive()) {
            add(from, to);
            bytes.addBlock(location);
        } else if (!looksLikeEnd(to) && Bits.fitsUnsigned(location.size(), Short.SIZE)) {
            add(from, to);
            bytes.add(location.size(), Short.BYTES).add(location);
        }
    }

    /** In DWARF 4 two zeros end a list, and that is what a range of no bytes at the function's start would be. */
    private boolean looksLikeEnd(Mark to) {
        return to.distanceFrom(start).equals(Expression.of(0));
    }

    public void close() {
        close(bytes, format);
    }

    static void close(DebugBytes list, DwarfFormat format) {
        if (format.isFive()) {
            list.add(END_OF_LIST);
        } else {
            list.add(0, format.addressSize()).add(0, format.addressSize());
        }
    }
}
