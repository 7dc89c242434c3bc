package dev.lathe.mir;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.support.Bits;
import java.util.List;
import java.util.Objects;

/**
 * One value that a call passes or returns, with all that a calling convention may want to know about it. An aggregate
 * travels as its fields, so it has one of these for each.
 *
 * @param size the bytes that the whole IR value takes in memory; for {@link Role#BY_VALUE}, the bytes to copy
 * @param alignment of the same
 * @param offset where this field lies in the IR value; above 0 if it continues the aggregate of the value before it
 * @param unaliased whether the callee reaches what this points to only through it: {@code noalias}
 * @param inArray whether the IR value is an array
 * @param inStructure whether the IR value is a structure
 */
public record Passing(
        MachineType type,
        Extension extension,
        Role role,
        long size,
        long alignment,
        long offset,
        boolean unaliased,
        boolean inArray,
        boolean inStructure) {
    public Passing(MachineType type, Extension extension, Role role, long size, long alignment, long offset) {
        this(type, extension, role, size, alignment, offset, false, false, false);
    }

    /** What the sender of a narrow integer must put in the bits above it. */
    public enum Extension {
        NONE,
        SIGN,
        ZERO
    }

    public enum Role {
        PLAIN,
        /** The address of memory of which the callee gets a copy: {@code byval}. */
        BY_VALUE,
        /** Where the callee puts its result: {@code sret}. */
        RESULT_ADDRESS,
        /** {@code inreg}, which each convention reads in its own way. */
        IN_REGISTER,
        /** The static chain: {@code nest}. */
        NEST,
        /** Has an attribute that changes how it is passed, and that no convention here implements. */
        UNSUPPORTED
    }

    private static final List<String> UNSUPPORTED_ATTRIBUTES =
            List.of("inalloca", "preallocated", "swiftself", "swiftasync", "swifterror");

    /** A value without attributes that is no part of an aggregate. */
    public static Passing plain(MachineType type) {
        return extended(type, Extension.NONE);
    }

    public static Passing extended(MachineType type, Extension extension) {
        long size = 1L << Bits.ceilingLog2(type.bytes());
        return new Passing(type, extension, Role.PLAIN, size, size, 0);
    }

    /** The field at {@code offset} of a parameter, argument or result that IR describes. */
    public static Passing of(MachineType type, IrType whole, long offset, Attributes attributes, DataLayout layout) {
        Attributes.Attribute byValue = attributes.find("byval");
        IrType stored = byValue == null ? whole : Objects.requireNonNull(byValue.type());
        String stated = attributes.value(byValue == null ? "alignstack" : "align");
        long alignment = stated.isEmpty() ? layout.alignment(stored) : Long.parseLong(stated);
        return new Passing(
                type,
                extensionOf(attributes),
                roleOf(attributes),
                layout.allocationSize(stored),
                alignment,
                offset,
                attributes.has("noalias"),
                whole instanceof IrType.ArrayType,
                whole instanceof StructType);
    }

    private static Extension extensionOf(Attributes attributes) {
        if (attributes.has("signext")) {
            return Extension.SIGN;
        }
        return attributes.has("zeroext") ? Extension.ZERO : Extension.NONE;
    }

    private static Role roleOf(Attributes attributes) {
        for (int index = 0; index < attributes.all().size(); index++) {
            String name = attributes.all().get(index).name();
            Role role = switch (name) {
                case "byval" -> Role.BY_VALUE;
                case "sret" -> Role.RESULT_ADDRESS;
                case "nest" -> Role.NEST;
                default -> UNSUPPORTED_ATTRIBUTES.contains(name) ? Role.UNSUPPORTED : Role.PLAIN;
            };
            if (role != Role.PLAIN) {
                return role;
            }
        }
        return attributes.has("inreg") ? Role.IN_REGISTER : Role.PLAIN;
    }
}
