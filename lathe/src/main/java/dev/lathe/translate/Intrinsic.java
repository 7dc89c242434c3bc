package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.IrFunction;
import dev.lathe.mir.Operation;
import org.jspecify.annotations.Nullable;

/**
 * What the name of an {@code llvm.} function stands for.
 *
 * @param name without {@code llvm.}, the types at its end and the prefix of its form
 * @param operation what the intrinsic is or mainly consists of; {@link Operation#INTRINSIC} if nothing does
 */
public record Intrinsic(String name, Family family, Operation operation, Form form) {
    private static final String PREFIX = "llvm.";
    private static final String PREDICATED_PREFIX = "vp.";
    private static final String STRICT_PREFIX = "experimental.constrained.";

    /** How an intrinsic differs from the one whose name it contains. */
    enum Form {
        PLAIN,
        /** It must respect the floating-point environment, which metadata after its arguments describes. */
        STRICT,
        /** A mask and a length follow its arguments. */
        PREDICATED
    }

    /** Who translates an intrinsic. */
    enum Family {
        /** Its operation, on its arguments. */
        PLAIN,
        /** Nothing: it only informs an optimizer. */
        IGNORED,
        /** Its first argument. */
        IDENTITY,
        INTEGER,
        FLOAT,
        VECTOR,
        MASKED,
        PREDICATED,
        MEMORY,
        MISCELLANEOUS,
        /** The target: all machines have it, but each in its own way. */
        MACHINE,
        /** The target, if it knows the name. */
        FOREIGN
    }

    /** Throws a diagnostic without a position if Lathe knows an intrinsic, and it has another type. */
    public static void checkType(IrFunction declaration) {
        find(declaration);
    }

    /** Looks a declaration up, and checks its type. */
    static Intrinsic declaredBy(IrFunction declaration) {
        Intrinsic intrinsic = find(declaration);
        if (intrinsic == null) {
            throw unsupported(declaration);
        }
        return intrinsic;
    }

    private static @Nullable Intrinsic find(IrFunction declaration) {
        String name = currentName(withoutTypes(declaration.name().substring(PREFIX.length())));
        Form form = Form.PLAIN;
        if (name.startsWith(STRICT_PREFIX)) {
            form = Form.STRICT;
            name = name.substring(STRICT_PREFIX.length());
        } else if (name.startsWith(PREDICATED_PREFIX) && IntrinsicTable.find(name, form) == null) {
            form = Form.PREDICATED;
            name = name.substring(PREDICATED_PREFIX.length());
        }
        IntrinsicTable.Row row = IntrinsicTable.find(name, form);
        if (row == null) {
            boolean mayBeForeign = form == Form.PLAIN && !IntrinsicTable.isRefused(name);
            return mayBeForeign ? new Intrinsic(name, Family.FOREIGN, Operation.INTRINSIC, form) : null;
        }
        if (!IntrinsicTypes.match(row.types(), declaration.signature().type())) {
            throw new InvalidInputException(
                    null,
                    "the intrinsic '" + declaration.name() + "' cannot have the type '" + declaration.valueType()
                            + "'");
        }
        return new Intrinsic(name, row.family(), row.operation(), form);
    }

    boolean strict() {
        return form == Form.STRICT;
    }

    static UnsupportedInputException unsupported(IrFunction declaration) {
        return new UnsupportedInputException(null, "the intrinsic '" + declaration.name() + "' is not supported");
    }

    /** Some have been renamed since LLVM 15. */
    private static String currentName(String name) {
        return switch (name) {
            case "flt.rounds" -> "get.rounding";
            case "experimental.stepvector",
                    "experimental.vector.reverse",
                    "experimental.vector.splice",
                    "experimental.vector.interleave2",
                    "experimental.vector.deinterleave2",
                    "experimental.vector.partial.reduce.add" -> name.substring("experimental.".length());
            default -> name;
        };
    }

    /** Cuts a name before the first part that spells a type, such as {@code i32}, {@code p0} or {@code v4f32}. */
    private static String withoutTypes(String name) {
        for (int dot = name.indexOf('.'); dot >= 0 && dot + 2 < name.length(); dot = name.indexOf('.', dot + 1)) {
            boolean lettered = "ifpva".indexOf(name.charAt(dot + 1)) >= 0 && Character.isDigit(name.charAt(dot + 2));
            if (lettered
                    || name.startsWith(".bf16", dot)
                    || name.startsWith(".s_", dot)
                    || name.startsWith(".sl_", dot)) {
                return name.substring(0, dot);
            }
        }
        return name;
    }
}
