package dev.lathe.ir;

import dev.lathe.support.FixedList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable set of attributes of a function, a result or a parameter. */
public record Attributes(List<Attribute> all) {
    public static final Attributes NONE = new Attributes(List.of());

    public Attributes {
        all = FixedList.copyOf(all);
    }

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

    public @Nullable Attribute find(String name) {
        int hash = name.hashCode();
        for (int index = 0, count = all.size(); index < count; index++) {
            Attribute attribute = all.get(index);
            if (attribute.name.hashCode() == hash && attribute.name.equals(name)) {
                return attribute;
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
}
