package dev.lathe.builder;

import dev.lathe.ir.IrType;
import dev.lathe.ir.debug.DebugRecord;
import org.jspecify.annotations.Nullable;

/** A mutable local variable. It has no address: its reads and writes become SSA values and phis. */
public final class Variable {
    final IrType type;
    private final BodyWriter body;
    /** Null unless a debugger is to show it. */
    private final @Nullable DebugRecord declaration;

    Variable(IrType type, BodyWriter body, @Nullable DebugRecord declaration) {
        this.type = type;
        this.body = body;
        this.declaration = declaration;
    }

    /** {@return the value that it has at the function builder's position} */
    public Value get() {
        return new Value(body.variables().read(this, body.current()), body);
    }

    /** Gives it another value of its type, from the function builder's position on. */
    public void set(Value value) {
        Misuse.require(value.ir.type().equals(type), "the variable has type '{}', not '{}'", type, value.type());
        body.current().variables.put(this, body.operand(value));
        if (declaration != null) {
            body.source().assign(declaration, value.ir);
        }
    }

    /** Says that its values meet in a phi. */
    void notePhi(Block block, Phi phi) {
        if (declaration != null) {
            body.source().assignOnArrival(block, declaration, phi.ir);
        }
    }
}
