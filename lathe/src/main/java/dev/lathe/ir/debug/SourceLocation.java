package dev.lathe.ir.debug;

import dev.lathe.ir.Metadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code DILocation}.
 *
 * @param line 0 for code that belongs to no line
 * @param inlinedAt the location of the call that this code has replaced, whose identity tells such calls apart
 */
public record SourceLocation(int line, int column, Metadata.Node scope, Metadata.@Nullable Node inlinedAt)
        implements Metadata.Node {
    private static final List<String> FIELDS = List.of("line", "column", "scope", "inlinedAt");

    /** A node that may have a quicker way to its location than by its fields. */
    public interface Shortcut {
        /** Null if the fields must tell. */
        @Nullable
        SourceLocation asLocation();
    }

    /** Null if the node is no location. */
    public static @Nullable SourceLocation of(Metadata.@Nullable Node node) {
        if (node == null || node instanceof SourceLocation) {
            return (SourceLocation) node;
        }
        SourceLocation quick = node instanceof Shortcut shortcut ? shortcut.asLocation() : null;
        if (quick != null) {
            return quick;
        }
        Metadata.Node scope = DebugFields.node(node, "scope");
        return scope == null
                ? null
                : new SourceLocation(
                        (int) DebugFields.number(node, "line") & Integer.MAX_VALUE,
                        (int) DebugFields.number(node, "column") & Integer.MAX_VALUE,
                        scope,
                        DebugFields.node(node, "inlinedAt"));
    }

    @Override
    public String kind() {
        return "DILocation";
    }

    @Override
    public List<String> fieldNames() {
        return FIELDS;
    }

    @Override
    public List<Metadata> operands() {
        return List.of(
                new Metadata.Symbolic(Integer.toString(line)),
                new Metadata.Symbolic(Integer.toString(column)),
                scope,
                inlinedAt != null ? inlinedAt : Metadata.Absent.NULL);
    }
}
