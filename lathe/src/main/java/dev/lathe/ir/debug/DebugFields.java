package dev.lathe.ir.debug;

import dev.lathe.ir.Constant;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Metadata;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the fields of specialized metadata nodes by name. */
public final class DebugFields {
    /** The named metadata that lists a module's compile units. Without it, the module has no debug information. */
    public static final String UNITS = "llvm.dbg.cu";

    private static final long FULL = 1;

    private DebugFields() {}

    public static Metadata get(Metadata.Node node, String field) {
        int index = node.fieldNames().indexOf(field);
        return index < 0 ? Metadata.Absent.NULL : node.operands().get(index);
    }

    public static Metadata.@Nullable Node node(Metadata.Node node, String field) {
        return get(node, field) instanceof Metadata.Node found ? found : null;
    }

    /** Empty if it is absent. */
    public static String text(Metadata.Node node, String field) {
        return get(node, field) instanceof Metadata.Text found ? found.text() : "";
    }

    /** A number, a truth value, a named constant or a set of flags; 0 if it is absent. */
    public static long number(Metadata.Node node, String field) {
        return numberOf(get(node, field), 0);
    }

    /** The low 64 bits of what an operand stands for. */
    public static long numberOf(Metadata operand, long otherwise) {
        if (operand instanceof Metadata.Symbolic symbolic) {
            return DebugNames.valueOf(symbolic.text(), otherwise);
        }
        return operand instanceof Metadata.Wrapped wrapped && wrapped.value() instanceof Constant.Scalar scalar
                ? scalar.bits()
                : otherwise;
    }

    /** The operands of the tuple that a field names. */
    public static List<Metadata> list(Metadata.Node node, String field) {
        return get(node, field) instanceof Metadata.Node tuple && tuple.kind().isEmpty() ? tuple.operands() : List.of();
    }

    /** The nodes in the tuple that a field names. */
    public static List<Metadata.Node> nodes(Metadata.Node node, String field) {
        List<Metadata.Node> nodes = new ArrayList<>();
        for (Metadata operand : list(node, field)) {
            if (operand instanceof Metadata.Node element) {
                nodes.add(element);
            }
        }
        return nodes;
    }

    /** The {@code DISubprogram} of a function whose body has been read, unless its unit wants no debug information. */
    public static Metadata.@Nullable Node subprogramOf(IrFunction function) {
        List<IrInstruction.MetadataAttachment> attachments = function.metadata();
        for (int index = 0; index < attachments.size(); index++) {
            Metadata.Node subprogram = attachments.get(index).node();
            if (attachments.get(index).kind().equals("dbg") && subprogram.kind().equals("DISubprogram")) {
                Metadata.Node unit = node(subprogram, "unit");
                return unit != null && isWanted(unit) ? subprogram : null;
            }
        }
        return null;
    }

    /** Whether a function's unit asks for more than lines. */
    public static boolean describesVariables(Metadata.Node subprogram) {
        Metadata.Node unit = node(subprogram, "unit");
        return unit != null && number(unit, "emissionKind") == FULL;
    }

    /** Whether a node is a compile unit that asks to be described. */
    public static boolean isWanted(Metadata.Node unit) {
        return unit.kind().equals("DICompileUnit") && number(unit, "emissionKind") != 0;
    }
}
