package dev.lathe.emit.debug;

import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DebugUnit;
import dev.lathe.object.dwarf.DwarfTag;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entry of a metadata node, before it has a place in a tree. */
final class Description {
    final DebugEntry entry = new DebugEntry(DwarfTag.UNSPECIFIED_TYPE);

    /** What it is declared in; null for the unit that first needs it. */
    @Nullable
    Description scope;

    /** What is written whenever it is, each in its own scope: a unit's globals, a class's methods, a function's locals. */
    List<Description> companions = List.of();

    // The linker's own.

    /** The entry that is written for it. That of a function which is never inlined takes in its description. */
    @Nullable
    DebugEntry placed;

    @Nullable
    DebugUnit unit;

    boolean isInlined;
    boolean isWaiting;

    void addCompanion(Description companion) {
        if (companions.isEmpty()) {
            companions = new ArrayList<>();
        }
        companions.add(companion);
    }
}
