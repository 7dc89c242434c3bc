package dev.lathe.ir;

import dev.lathe.support.FixedList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable set of attributes of a function, a result, a parameter or a variable. */
public final class Attributes {
    public static final Attributes NONE = new Attributes(List.of());

    /**
     * One attribute.
     *
     * @param value what follows the name, without brackets or quotes: {@code 8} for {@code align 8}, {@code argmem:
     *     read} for {@code memory(argmem: read)}; empty when nothing does
     * @param type the argument of {@code byval}, {@code sret}, {@code elementtype} and their kind
     * @param quoted whether this is a string attribute, such as {@code "target-cpu"="x86-64"}
     */
    public record Attribute(
            String name, String value, @Nullable IrType type, boolean quoted) {}

    private final FixedList<Attribute> all;

    /** The {@link #bitOf bit} of each name. Most questions are about an attribute that is absent, and end here. */
    private final long nameBits;

    public Attributes(List<Attribute> attributes) {
        all = FixedList.copyOf(attributes);
        long bits = 0;
        for (int index = 0; index < all.size(); index++) {
            bits |= bitOf(all.get(index).name);
        }
        nameBits = bits;
    }

    private static long bitOf(String name) {
        return 1L << (name.hashCode() & (Long.SIZE - 1));
    }

    public FixedList<Attribute> all() {
        return all;
    }

    public boolean isEmpty() {
        return nameBits == 0;
    }

    public @Nullable Attribute find(String name) {
        if ((nameBits & bitOf(name)) == 0) {
            return null;
        }
        for (int index = 0; index < all.size(); index++) {
            if (all.get(index).name.equals(name)) {
                return all.get(index);
            }
        }
        return null;
    }

    public boolean has(String name) {
        return find(name) != null;
    }

    /** The attribute's value; empty when it has none or is absent. */
    public String value(String name) {
        Attribute attribute = find(name);
        return attribute == null ? "" : attribute.value();
    }

    /** These followed by others. Where both have a name, it is the first that is found. */
    public Attributes plus(List<Attribute> others) {
        List<Attribute> both = new ArrayList<>(all);
        both.addAll(others);
        return new Attributes(both);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attributes that && all.equals(that.all);
    }

    @Override
    public int hashCode() {
        return all.hashCode();
    }
}
