package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DwarfAttribute;

/** The bits in the {@code flags} of a metadata node. */
final class DebugFlags {
    static final long ACCESS = 3;
    static final long FORWARD = 1 << 2;
    static final long VIRTUAL = 1 << 5;
    static final long ARTIFICIAL = 1 << 6;
    static final long EXPLICIT = 1 << 7;
    static final long PROTOTYPED = 1 << 8;
    static final long VECTOR = 1 << 11;
    static final long STATIC = 1 << 12;
    static final long REFERENCE = 1 << 13;
    static final long RVALUE_REFERENCE = 1 << 14;
    static final long EXPORTS_SYMBOLS = 1 << 15;
    static final long BIT_FIELD = 1 << 19;
    static final long NO_RETURN = 1 << 20;
    static final long BY_VALUE = 1 << 22;
    static final long BY_REFERENCE = 1 << 23;
    static final long ENUM_CLASS = 1 << 24;

    private DebugFlags() {}

    static boolean has(Metadata.Node node, long flag) {
        return (DebugFields.number(node, "flags") & flag) != 0;
    }

    /** Adds what the flags of any kind of node say. */
    static void describe(Metadata.Node node, DebugEntry entry) {
        long flags = DebugFields.number(node, "flags");
        if (flags == 0) {
            return;
        }
        // LLVM counts from private to public, and DWARF the other way.
        entry.numberUnlessZero(DwarfAttribute.ACCESSIBILITY, -flags & ACCESS);
        entry.flag(DwarfAttribute.ARTIFICIAL, (flags & ARTIFICIAL) != 0);
        entry.flag(DwarfAttribute.EXPLICIT, (flags & EXPLICIT) != 0);
        entry.flag(DwarfAttribute.GNU_VECTOR, (flags & VECTOR) != 0);
        entry.flag(DwarfAttribute.REFERENCE, (flags & REFERENCE) != 0);
        entry.flag(DwarfAttribute.RVALUE_REFERENCE, (flags & RVALUE_REFERENCE) != 0);
        entry.flag(DwarfAttribute.EXPORTS_SYMBOLS, (flags & EXPORTS_SYMBOLS) != 0);
        entry.flag(DwarfAttribute.NO_RETURN, (flags & NO_RETURN) != 0);
        entry.flag(DwarfAttribute.ENUM_CLASS, (flags & ENUM_CLASS) != 0);
        entry.flag(DwarfAttribute.PROTOTYPED, (flags & PROTOTYPED) != 0);
    }
}
