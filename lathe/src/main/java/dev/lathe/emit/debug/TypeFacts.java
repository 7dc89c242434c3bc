package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.object.dwarf.DwarfTag;
import org.jspecify.annotations.Nullable;

/** What a type is beneath its names and qualifiers. */
final class TypeFacts {
    /** More layers, and so a type that is its own, count as no type. */
    private static final int MOST_LAYERS = 100;

    private static final long SIGNED = 5;
    private static final long SIGNED_CHARACTER = 6;

    private TypeFacts() {}

    /** In bits; 0 if it is not known. */
    static long sizeOf(Metadata.@Nullable Node type) {
        Metadata.Node layer = type;
        for (int depth = 0; layer != null && depth < MOST_LAYERS; depth++) {
            long size = DebugFields.number(layer, "size");
            if (size != 0) {
                return size;
            }
            layer = DebugFields.node(layer, "baseType");
        }
        return 0;
    }

    static boolean isSigned(Metadata.@Nullable Node type) {
        Metadata.Node layer = type;
        for (int depth = 0;
                layer != null && depth < MOST_LAYERS && !isAddress(DebugFields.number(layer, "tag"));
                depth++) {
            long encoding = DebugFields.number(layer, "encoding");
            if (encoding != 0) {
                return encoding == SIGNED || encoding == SIGNED_CHARACTER;
            }
            layer = DebugFields.node(layer, "baseType");
        }
        return false;
    }

    static boolean isAddress(long tag) {
        return tag == DwarfTag.POINTER
                || tag == DwarfTag.REFERENCE
                || tag == DwarfTag.RVALUE_REFERENCE
                || tag == DwarfTag.POINTER_TO_MEMBER;
    }
}
