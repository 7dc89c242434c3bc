package dev.lathe.builder;

import dev.lathe.ir.Argument;
import dev.lathe.ir.IrType;
import java.util.ArrayList;
import java.util.List;

/** A value that depends on the block from which control came. A {@link Variable} makes these by itself. */
public final class Phi extends Value {
    private final BodyWriter body;
    final List<dev.lathe.ir.Value> values = new ArrayList<>();
    final List<Block> sources = new ArrayList<>();

    Phi(IrType type, BodyWriter body) {
        // A stand-in, since the number of inputs is not known until the function is finished.
        super(new Argument(type), body);
        this.body = body;
    }

    /** {@return this, with the value that it takes when control comes from a block} */
    public Phi incoming(Value value, Block from) {
        body.requireUnfinished();
        Misuse.require(value.ir.type().equals(ir.type()), "the phi has type '{}', not '{}'", type(), value.type());
        dev.lathe.ir.Value operand = body.operand(value);
        sources.add(body.own(from));
        values.add(operand);
        return this;
    }
}
