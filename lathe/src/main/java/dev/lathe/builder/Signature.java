package dev.lathe.builder;

import dev.lathe.ir.AttributeUpgrade;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.ConventionNames;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How a function is called: its types, its convention and its attributes. It is immutable. */
public final class Signature {
    final dev.lathe.ir.Signature ir;

    Signature(dev.lathe.ir.Signature ir) {
        this.ir = ir;
    }

    /** {@return a signature with the C calling convention and no attributes} */
    public static Signature of(Type result, Type... parameters) {
        FunctionType type = Misuse.checked(() -> IrTypes.function(result.ir, Type.unwrap(parameters), false));
        List<Attributes> none = Collections.nCopies(parameters.length, Attributes.NONE);
        return new Signature(new dev.lathe.ir.Signature(
                type, dev.lathe.ir.Signature.C_CONVENTION, Attributes.NONE, Attributes.NONE, none));
    }

    /** {@return a copy that takes any further arguments, as {@code printf} does} */
    public Signature variadic() {
        FunctionType type = new FunctionType(ir.type().result(), ir.type().parameters(), true);
        return with(type, ir.convention(), ir.attributes(), ir.resultAttributes(), ir.parameterAttributes());
    }

    /** {@return a copy with a calling convention as IR spells it, such as {@code fastcc} or {@code tailcc}} */
    public Signature withConvention(String convention) {
        Misuse.require(ConventionNames.all().contains(convention), "there is no calling convention '{}'", convention);
        return with(ir.type(), convention, ir.attributes(), ir.resultAttributes(), ir.parameterAttributes());
    }

    /** {@return a copy with more attributes for the function} */
    public Signature withAttributes(Attribute... attributes) {
        return with(
                ir.type(),
                ir.convention(),
                Attribute.addAll(ir.attributes(), AttributeUpgrade::ofFunction, attributes),
                ir.resultAttributes(),
                ir.parameterAttributes());
    }

    /** {@return a copy with more attributes for the result} */
    public Signature withResultAttributes(Attribute... attributes) {
        return with(
                ir.type(),
                ir.convention(),
                ir.attributes(),
                Attribute.addAll(ir.resultAttributes(), AttributeUpgrade::ofValue, attributes),
                ir.parameterAttributes());
    }

    /** {@return a copy with more attributes for one parameter, counted from 0} */
    public Signature withParameterAttributes(int index, Attribute... attributes) {
        List<Attributes> all = new ArrayList<>(ir.parameterAttributes());
        Misuse.require(index >= 0 && index < all.size(), "there is no parameter {}", index);
        all.set(index, Attribute.addAll(all.get(index), AttributeUpgrade::ofValue, attributes));
        return with(ir.type(), ir.convention(), ir.attributes(), ir.resultAttributes(), all);
    }

    private static Signature with(
            FunctionType type, String convention, Attributes own, Attributes result, List<Attributes> parameters) {
        return new Signature(new dev.lathe.ir.Signature(type, convention, own, result, parameters));
    }
}
