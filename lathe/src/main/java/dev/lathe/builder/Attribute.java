package dev.lathe.builder;

import dev.lathe.ir.AttributeNames;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrType;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An attribute of a function, a parameter or a result, by its name in the LLVM language reference. */
public final class Attribute {
    final Attributes.Attribute ir;

    private Attribute(String name, String value, @Nullable IrType type, boolean quoted) {
        Misuse.require(quoted || AttributeNames.exists(name), "there is no attribute '{}'", name);
        Misuse.require(
                quoted || AttributeNames.takesType(name) == (type != null),
                "'" + name + (type == null ? "' needs a type" : "' takes no type"));
        ir = new Attributes.Attribute(name, value, type, quoted);
    }

    /** {@return an attribute without an argument, such as {@code nounwind}, {@code noalias} or {@code zeroext}} */
    public static Attribute of(String name) {
        Misuse.require(!AttributeNames.takesNumber(name) && !name.equals("memory"), "'{}' needs an argument", name);
        return new Attribute(name, "", null, false);
    }

    /** {@return an attribute with a number, such as {@code align} or {@code dereferenceable}} */
    public static Attribute of(String name, long number) {
        Misuse.require(AttributeNames.takesNumber(name), "'{}' takes no number", name);
        Misuse.require(
                name.startsWith("align") ? Bits.isPowerOfTwo(number) && number > 0 : number > 0,
                "{} does not suit '{}'",
                number,
                name);
        return new Attribute(name, Long.toString(number), null, false);
    }

    /** {@return an attribute with a type, such as {@code byval} or {@code sret}} */
    public static Attribute of(String name, Type type) {
        return new Attribute(name, "", type.ir, false);
    }

    /** {@return the {@code memory} attribute, which says whether a function may read or write any memory} */
    public static Attribute memory(boolean reads, boolean writes) {
        String effect = (reads ? "read" : "") + (writes ? "write" : "");
        return new Attribute("memory", effect.isEmpty() ? "none" : effect, null, false);
    }

    /** {@return a string attribute, such as {@code "frame-pointer"="all"}} */
    public static Attribute string(String key, String value) {
        return new Attribute(Misuse.bytesOf(key), Misuse.bytesOf(value), null, true);
    }

    /** One that is added takes the place of an old one of its name. */
    static Attributes addAll(
            Attributes old, Function<List<Attributes.Attribute>, Attributes> upgrade, Attribute... more) {
        List<Attributes.Attribute> added = new ArrayList<>();
        for (Attribute attribute : more) {
            added.add(attribute.ir);
        }
        List<Attributes.Attribute> all = new ArrayList<>(old.all());
        for (Attributes.Attribute attribute : upgrade.apply(added).all()) {
            all.removeIf(earlier -> earlier.name().equals(attribute.name()));
            all.add(attribute);
        }
        return new Attributes(all);
    }
}
