package dev.lathe.ir;

import dev.lathe.ir.IrType.MarkerType;
import java.util.List;

/** Metadata: attached to an instruction or a global, named by the module, or passed to an intrinsic. */
public sealed interface Metadata extends Value {
    @Override
    default IrType type() {
        return MarkerType.METADATA;
    }

    record Text(String text) implements Metadata {}

    record Wrapped(Value value) implements Metadata {}

    /** The {@code null} among a node's operands. */
    enum Absent implements Metadata {
        NULL
    }

    /** A tuple such as {@code !{!"branch_weights", i32 1, i32 9}}. It is parsed when first asked for its operands. */
    non-sealed interface Node extends Metadata {
        List<Metadata> operands();
    }
}
