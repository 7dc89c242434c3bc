package dev.lathe.object.dwarf;

import java.util.ArrayList;
import java.util.List;

/** A compilation unit: its tree of entries, and the line programs of its functions. */
public final class DebugUnit {
    final DebugEntry root;
    final FileTable files;
    final List<DebugCode> code = new ArrayList<>();

    public DebugUnit(DebugEntry root, SourceFile primary, DwarfFormat format) {
        this.root = root;
        this.files = new FileTable(primary, format);
    }

    public DebugEntry root() {
        return root;
    }

    public void add(DebugCode function) {
        code.add(function);
    }
}
