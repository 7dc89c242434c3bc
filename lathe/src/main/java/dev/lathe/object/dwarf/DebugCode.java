package dev.lathe.object.dwarf;

import dev.lathe.object.Expression;
import dev.lathe.object.Mark;
import dev.lathe.object.Symbol;

/** One function's share of the line table and of the lists. It is filled once the function's stream is finished. */
public final class DebugCode {
    private final Symbol symbol;
    private final Mark start;
    private final Mark end;
    private final LineProgram lines;
    private final AddressLists ranges;
    private final AddressLists locations;

    /** {@code symbol} is a label at {@code start} whose name no other in the file starts with. */
    public DebugCode(DwarfFormat format, Symbol symbol, Mark start, Mark end) {
        this.symbol = symbol;
        this.start = start;
        this.end = end;
        lines = new LineProgram(format, symbol, start);
        ranges = new AddressLists(format, AddressLists.Sort.RANGES, symbol, start);
        locations = new AddressLists(format, AddressLists.Sort.LOCATIONS, symbol, start);
    }

    public Expression addressOf(Mark mark) {
        return mark.address(start, symbol);
    }

    Expression start() {
        return Expression.of(symbol);
    }

    Expression end() {
        return addressOf(end);
    }

    Expression length() {
        return end.distanceFrom(start);
    }

    public LineProgram lines() {
        return lines;
    }

    public AddressLists ranges() {
        return ranges;
    }

    public AddressLists locations() {
        return locations;
    }
}
