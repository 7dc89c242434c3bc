package dev.lathe.builder;

import dev.lathe.ir.IrType;

/** A mutable local variable. It has no address: its reads and writes become SSA values and phis. */
public final class Variable {
    final IrType type;
    private final BodyWriter body;

    Variable(IrType type, BodyWriter body) {
        this.type = type;
        this.body = body;
    }

    /** {@return the value that it has at the function builder's position} */
    public Value get() {
        return new Value(body.variables().read(this, body.current()), body);
    }

    /** Gives it another value of its type, from the function builder's position on. */
    public void set(Value value) {
        Misuse.require(
                value.ir.type().equals(type), "the variable has type '" + type + "', not '" + value.type() + "'");
        body.current().variables.put(this, body.operand(value));
    }
}
