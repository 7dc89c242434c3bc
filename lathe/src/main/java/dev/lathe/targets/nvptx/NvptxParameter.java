package dev.lathe.targets.nvptx;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A variable of the {@code .param} space, which holds one IR argument or result. A scalar is declared by its size, and
 * all else as an array of bytes.
 *
 * @param firstField the position of its first field among the values of its {@link Prototype}
 */
record NvptxParameter(long size, long alignment, boolean isScalar, int firstField, List<Passing> fields) {
    static final String RESULT = "func_retval0";
    static final String CALL_RESULT = "$result";

    private static final int LARGEST_ALIGNMENT = 128;

    static String nameOf(String function, int index) {
        return function + "_param_" + index;
    }

    static String argumentName(int index) {
        return "$argument" + index;
    }

    /** The parameters of a function. The arguments after a {@code ...} lie in memory, whose address is one more. */
    static List<NvptxParameter> of(Prototype prototype, boolean isKernel) {
        List<Passing> values = prototype.parameters();
        if (prototype.isVariadic()) {
            values = new ArrayList<>(values.subList(0, prototype.fixedCount()));
            values.add(Passing.plain(NvptxAddresses.GENERIC_POINTER));
        }
        return group(values, isKernel);
    }

    /** One variable, or none. */
    static List<NvptxParameter> resultOf(Prototype prototype) {
        return group(prototype.results(), false);
    }

    private static List<NvptxParameter> group(List<Passing> values, boolean isKernel) {
        List<NvptxParameter> parameters = new ArrayList<>();
        int first = 0;
        while (first < values.size()) {
            int end = first + 1;
            while (end < values.size() && values.get(end).offset() > 0) {
                end++;
            }
            parameters.add(describe(first, values.subList(first, end), isKernel));
            first = end;
        }
        return parameters;
    }

    /** Between device functions a scalar takes at least 32 bits. */
    private static NvptxParameter describe(int firstField, List<Passing> fields, boolean isKernel) {
        Passing first = fields.getFirst();
        MachineType type = first.type();
        boolean isScalar = !first.inArray()
                && !first.inStructure()
                && fields.size() == 1
                && first.role() != Passing.Role.BY_VALUE
                && !type.isVector()
                && !(type.isFloat() && type.bits() < Float.SIZE)
                && first.size() <= Long.BYTES
                && first.alignment() == first.size();
        long size = Math.max(first.size(), (isScalar && !isKernel) ? Integer.BYTES : 1);
        long alignment = isScalar ? size : Math.min(first.alignment(), LARGEST_ALIGNMENT);
        return new NvptxParameter(size, alignment, isScalar, firstField, fields);
    }

    boolean isByValue() {
        return fields.getFirst().role() == Passing.Role.BY_VALUE;
    }

    MemoryAccess access(long offset, int bytes) {
        return MemoryAccess.of(bytes, Bits.alignmentAt(alignment, offset)).inSpace(NvptxAddresses.PARAMETER);
    }

    String declaration(String name) {
        return isScalar
                ? ".param .b" + size * Byte.SIZE + " " + name
                : ".param .align " + alignment + " .b8 " + name + "[" + size + "]";
    }

    /** The type of a device function, as {@code .callprototype} spells it. Functions that are called alike share it. */
    static String typeOf(Prototype prototype) {
        StringJoiner parameters = new StringJoiner(", ", "_ (", ")");
        for (NvptxParameter parameter : of(prototype, false)) {
            parameters.add(parameter.declaration("_"));
        }
        List<NvptxParameter> result = resultOf(prototype);
        return (result.isEmpty() ? "" : "(" + result.getFirst().declaration("_") + ") ") + parameters;
    }
}
