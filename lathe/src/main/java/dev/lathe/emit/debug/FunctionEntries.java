package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.object.dwarf.DebugCode;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DwarfTag;
import java.util.ArrayList;
import java.util.List;

/**
 * The entries of one function's code: its own, and within it those of its blocks, its inlined calls and their variables.
 * Each says only what is particular to this code. The rest is in the {@link Description} of its origin.
 */
final class FunctionEntries {
    /** An entry, and the description that it is a copy of. */
    record Copy(DebugEntry entry, Description origin) {}

    final String symbol;
    final DebugCode code;
    final Metadata.Node unit;
    final Description function;
    final DebugEntry root = new DebugEntry(DwarfTag.FUNCTION);
    /** The function and what it has itself, and not by an inlined call. */
    final List<Copy> own = new ArrayList<>();

    final List<Description> inlined = new ArrayList<>();

    FunctionEntries(String symbol, DebugCode code, Metadata.Node unit, Description function) {
        this.symbol = symbol;
        this.code = code;
        this.unit = unit;
        this.function = function;
        own.add(new Copy(root, function));
    }
}
