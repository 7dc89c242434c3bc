package dev.lathe.builder;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.Signature;
import dev.lathe.support.FixedList;
import java.util.ArrayList;
import java.util.List;

/** Everything about a call but its arguments. */
record CallTarget(Value address, Signature signature, List<Bundle> bundles) implements Callee {
    record Bundle(String tag, List<Value> values) {}

    static CallTarget of(Callee callee) {
        if (callee instanceof CallTarget target) {
            return target;
        }
        GlobalValue global = callee instanceof FunctionBuilder builder ? builder.address() : (GlobalValue) callee;
        if (!(global.global instanceof IrFunction function)) {
            throw new IllegalArgumentException("'" + global.global.name() + "' is not a function");
        }
        // The function's own attributes stay with it; those of the parameters are part of the convention.
        Signature own = function.signature();
        return new CallTarget(
                global,
                new Signature(
                        own.type(),
                        own.convention(),
                        Attributes.NONE,
                        own.resultAttributes(),
                        own.parameterAttributes()),
                List.of());
    }

    CallTarget plus(Bundle bundle) {
        List<Bundle> all = new ArrayList<>(bundles);
        all.add(bundle);
        return new CallTarget(address, signature, List.copyOf(all));
    }

    IrInstruction instruction(BodyWriter body, IrOpcode opcode, Detail.TailKind tail, Value... arguments) {
        List<dev.lathe.ir.Value> operands = new ArrayList<>();
        operands.add(address.ir instanceof InlineAssembly ? address.ir : body.operand(address));
        List<Attributes> attributes = new ArrayList<>();
        for (Value argument : arguments) {
            FixedList<Attributes> declared = signature.parameterAttributes();
            attributes.add(attributes.size() < declared.size() ? declared.get(attributes.size()) : Attributes.NONE);
            operands.add(body.operand(argument));
        }
        List<Detail.Bundle> ranges = new ArrayList<>();
        for (Bundle bundle : bundles) {
            ranges.add(new Detail.Bundle(
                    bundle.tag(), operands.size(), bundle.values().size()));
            bundle.values().forEach(value -> operands.add(body.operand(value)));
        }
        Signature called = new Signature(
                signature.type(),
                signature.convention(),
                signature.attributes(),
                signature.resultAttributes(),
                attributes);
        return new IrInstruction(
                opcode,
                signature.type().result(),
                operands.toArray(dev.lathe.ir.Value[]::new),
                0,
                new Detail.Call(called, tail, ranges));
    }
}
