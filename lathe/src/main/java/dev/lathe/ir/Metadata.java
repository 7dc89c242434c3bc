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

    /** A number, a name or a set of flags in a specialized node, as written: {@code 12}, {@code DW_TAG_member}. */
    record Symbolic(String text) implements Metadata {}

    /** A node that is made in memory, and not read. */
    record Tuple(List<Metadata> operands) implements Node {}

    /** The {@code null} among a node's operands. */
    enum Absent implements Metadata {
        NULL
    }

    /** A tuple such as {@code !{!"branch_weights", i32 1, i32 9}}. It is parsed when first asked for its operands. */
    non-sealed interface Node extends Metadata {
        List<Metadata> operands();

        /** The kind of a specialized node, such as {@code DILocation}; empty for a tuple. */
        default String kind() {
            return "";
        }

        /** The name of each operand; empty where operands go by position. */
        default List<String> fieldNames() {
            return List.of();
        }

        default boolean isDistinct() {
            return false;
        }
    }
}
