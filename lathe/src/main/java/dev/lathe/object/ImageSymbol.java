package dev.lathe.object;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A symbol of an {@link Image}. */
public final class ImageSymbol {
    /** What the symbol's value means. */
    public enum Kind {
        UNDEFINED,
        /** An offset in its section. */
        LABEL,
        /** The start of its section; it has no name. */
        SECTION,
        /** A plain number. */
        ABSOLUTE,
        /** The alignment of the room that it asks for. */
        COMMON
    }

    private final String name;
    private @Nullable SymbolAttribute binding;
    private @Nullable SymbolAttribute visibility;

    SymbolAttribute type = SymbolAttribute.NO_TYPE;
    Kind kind = Kind.UNDEFINED;

    @Nullable
    ImageSection section;

    long value;
    long size;

    /** Its place among the image's symbols, or -1 while it is not one of them. */
    int index = -1;

    /** The expression that defines it, until that has been evaluated. */
    @Nullable
    Term assigned;

    /** Whether it has been assigned different numbers, so that a reference could mean any of them. */
    boolean varies;

    /** The undefined symbol for which it is another name, {@link #value} bytes on. */
    @Nullable
    ImageSymbol forward;

    ImageSymbol(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public Kind kind() {
        return kind;
    }

    /** Its place in {@link Image#symbols}. */
    public int index() {
        return index;
    }

    public SymbolAttribute binding() {
        if (kind == Kind.UNDEFINED || kind == Kind.COMMON) {
            return binding == SymbolAttribute.WEAK ? SymbolAttribute.WEAK : SymbolAttribute.GLOBAL;
        }
        return binding != null ? binding : SymbolAttribute.LOCAL;
    }

    public boolean isLocal() {
        return binding() == SymbolAttribute.LOCAL;
    }

    /** Null for the default. */
    public @Nullable SymbolAttribute visibility() {
        return visibility;
    }

    public SymbolAttribute type() {
        return type;
    }

    /** The section of a label or a section symbol. */
    public ImageSection section() {
        return Objects.requireNonNull(section);
    }

    public long value() {
        return value;
    }

    public long size() {
        return size;
    }

    boolean hasStatedBinding() {
        return binding != null;
    }

    /** Whether references mean its very address, which neither the linker nor the loader will change for another. */
    boolean isPlainLocalLabel() {
        return kind == Kind.LABEL
                && isLocal()
                && type != SymbolAttribute.INDIRECT_FUNCTION
                && type != SymbolAttribute.THREAD_LOCAL;
    }

    void describe(SymbolAttribute attribute) {
        switch (attribute.sort()) {
            case BINDING -> binding = attribute;
            case VISIBILITY -> visibility = attribute;
            case TYPE -> type = attribute;
        }
    }

    void place(ImageSection home, long offset) {
        kind = Kind.LABEL;
        section = home;
        value = offset;
        if (home.description().has(Section.THREAD_LOCAL)) {
            type = SymbolAttribute.THREAD_LOCAL;
        }
    }
}
