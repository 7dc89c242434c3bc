package dev.lathe.builder;

import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.Metadata;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * How a debugger shows a value: a {@link Type} with the names that the source language gives it. Source types are
 * immutable, and belong to no module.
 *
 * {@snippet :
 * SourceType number = SourceType.signed("int", Type.I32);
 * SourceType point = SourceType.struct("point", new SourceType.Field("x", number), new SourceType.Field("y", number));
 * }
 */
public final class SourceType {
    /**
     * A member of a structure.
     *
     * @param name what the source calls it
     * @param type what it holds
     */
    public record Field(String name, SourceType type) {}

    /** Describes a type, as a metadata node of one module. */
    interface Describer {
        Metadata.Node describe(SourceUnit unit);
    }

    final Describer describer;
    private final Type type;

    private SourceType(Type type, Describer describer) {
        this.type = type;
        this.describer = describer;
    }

    /** {@return an integer type whose values are shown with a sign} */
    public static SourceType signed(String name, Type type) {
        return number(name, type, type.ir instanceof IntegerType, "an integer", "DW_ATE_signed");
    }

    /** {@return an integer type whose values are shown without a sign} Those of {@link Type#I1} are true and false. */
    public static SourceType unsigned(String name, Type type) {
        String encoding = type.equals(Type.I1) ? "DW_ATE_boolean" : "DW_ATE_unsigned";
        return number(name, type, type.ir instanceof IntegerType, "an integer", encoding);
    }

    /** {@return a floating-point type} */
    public static SourceType floating(String name, Type type) {
        return number(name, type, type.ir instanceof FloatType, "a floating-point", "DW_ATE_float");
    }

    private static SourceType number(String name, Type type, boolean fits, String kind, String encoding) {
        Objects.requireNonNull(name);
        Misuse.require(fits, "'{}' is not {} type", type, kind);
        return new SourceType(type, unit -> unit.number(name, type, encoding));
    }

    /** {@return a pointer} Its target is asked for only when a variable has the type, so a structure can point to itself. */
    public static SourceType pointer(Supplier<SourceType> target) {
        Objects.requireNonNull(target);
        return new SourceType(Type.POINTER, unit -> unit.pointer(target.get()));
    }

    /** {@return an array of a fixed length} */
    public static SourceType array(SourceType element, long length) {
        Type type = Type.array(element.type, length);
        return new SourceType(type, unit -> unit.array(type, element, length));
    }

    /** {@return a structure that is laid out as by {@link Type#struct}} Within a module, its name must mean only it. */
    public static SourceType struct(String name, Field... fields) {
        Objects.requireNonNull(name);
        List<Field> members = List.of(fields);
        Type type = Type.struct(members.stream().map(field -> field.type.type).toArray(Type[]::new));
        return new SourceType(type, unit -> unit.struct(name, type, members));
    }

    /** {@return the type of its values} */
    public Type type() {
        return type;
    }
}
