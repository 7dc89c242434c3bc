package dev.lathe.ir.bitcode;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.ConventionNames;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.Signature;
import dev.lathe.support.FixedList;
import java.util.Map;

/** The attributes of a function or a call, with those of its result and its parameters. */
record AttributeList(Attributes ofFunction, Attributes ofResult, Map<Long, Attributes> ofParameters) {
    static final AttributeList EMPTY = new AttributeList(Attributes.NONE, Attributes.NONE, Map.of());

    Signature signature(FunctionType type, long convention, int argumentCount) {
        Attributes[] parameters = new Attributes[argumentCount];
        for (int index = 0; index < argumentCount; index++) {
            parameters[index] = ofParameters.getOrDefault((long) index, Attributes.NONE);
        }
        return new Signature(type, ConventionNames.of(convention), ofFunction, ofResult, FixedList.of(parameters));
    }
}
