package dev.lathe.translate;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.Signature;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.support.FixedList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the values that a signature passes and returns, for the calling convention to place. */
public final class Prototypes {
    private final Types types;
    private final DataLayout layout;
    /** For scalars without attributes, by {@link MachineType#index}; the plain pointer has index 0. */
    private final @Nullable Passing[] plain = new Passing[MachineType.INDEX_LIMIT];

    Prototypes(Types types, DataLayout layout) {
        this.types = types;
        this.layout = layout;
    }

    /** How a function that is declared or defined so takes and gives its values. */
    public static Prototype of(Signature signature, DataLayout layout) {
        return new Prototypes(new Types(layout), layout).ofDefinition(signature);
    }

    Prototype ofDefinition(Signature signature) {
        FixedList<IrType> declared = signature.type().parameters();
        List<Passing> parameters = new ArrayList<>(declared.size());
        for (int index = 0; index < declared.size(); index++) {
            addFields(
                    parameters,
                    declared.get(index),
                    signature.parameterAttributes().get(index));
        }
        return new Prototype(
                results(signature, signature),
                parameters,
                signature.type().variadic() ? parameters.size() : Prototype.NOT_VARIADIC);
    }

    /** How a call passes its values. An attribute of the callee's declaration holds though the call leaves it out. */
    Prototype ofCall(IrInstruction call, Signature signature, Signature declared) {
        int count = signature.parameterAttributes().size();
        int fixed = signature.type().parameters().size();
        int fixedFields = 0;
        List<Passing> parameters = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            Attributes fallback = index < fixed ? declared.parameterAttributes().get(index) : Attributes.NONE;
            add(
                    parameters,
                    call.operand(1 + index).type(),
                    signature.parameterAttributes().get(index),
                    fallback);
            fixedFields = index < fixed ? parameters.size() : fixedFields;
        }
        return new Prototype(
                results(signature, declared),
                parameters,
                signature.type().variadic() ? fixedFields : Prototype.NOT_VARIADIC);
    }

    private List<Passing> results(Signature signature, Signature declared) {
        if (signature.type().result() == MarkerType.VOID) {
            return List.of();
        }
        List<Passing> results = new ArrayList<>(1);
        add(results, signature.type().result(), signature.resultAttributes(), declared.resultAttributes());
        return results;
    }

    private void add(List<Passing> list, IrType type, Attributes stated, Attributes fallback) {
        Attributes attributes = Attributes.NONE;
        if (changesPassing(stated)) {
            attributes = stated;
        } else if (changesPassing(fallback)) {
            attributes = fallback;
        }
        if (attributes.isEmpty() && Types.isSingle(type)) {
            list.add(plain(type));
            return;
        }
        addFields(list, type, attributes);
    }

    private void addFields(List<Passing> list, IrType type, Attributes attributes) {
        for (Types.Field field : types.fieldsOf(type)) {
            list.add(Passing.of(field.type(), type, field.offset(), attributes, layout));
        }
    }

    private Passing plain(IrType type) {
        MachineType machineType = types.of(type);
        Passing passing = plain[machineType.index()];
        if (passing == null || passing.type() != machineType) {
            passing = Passing.of(machineType, type, 0, Attributes.NONE, layout);
            plain[machineType.index()] = passing;
        }
        return passing;
    }

    private static boolean changesPassing(Attributes attributes) {
        FixedList<Attributes.Attribute> all = attributes.all();
        for (int index = 0; index < all.size(); index++) {
            switch (all.get(index).name()) {
                case "signext",
                        "zeroext",
                        "byval",
                        "alignstack",
                        "sret",
                        "inreg",
                        "nest",
                        "inalloca",
                        "preallocated",
                        "swiftself",
                        "swiftasync",
                        "swifterror" -> {
                    return true;
                }
                default -> {}
            }
        }
        return false;
    }
}
