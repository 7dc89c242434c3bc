package dev.lathe.ir;

import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.support.FixedList;
import java.util.List;

/**
 * How a function is called, as its definition or a call says it.
 *
 * @param convention as IR spells it: {@code ccc}, {@code fastcc}, {@code preserve_mostcc}
 * @param parameterAttributes one for each parameter; at a call, one for each argument
 */
public record Signature(
        FunctionType type,
        String convention,
        Attributes attributes,
        Attributes resultAttributes,
        FixedList<Attributes> parameterAttributes) {
    public static final String C_CONVENTION = "ccc";

    public Signature(
            FunctionType type,
            String convention,
            Attributes attributes,
            Attributes resultAttributes,
            List<Attributes> parameterAttributes) {
        this(type, convention, attributes, resultAttributes, FixedList.copyOf(parameterAttributes));
    }
}
