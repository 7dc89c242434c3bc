package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.ir.debug.SourceLocation;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.InlineSite;
import dev.lathe.mir.debug.Occurrence;
import dev.lathe.mir.debug.SourceVariables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The scopes of one function, made as locations name them. */
final class ScopeTree {
    /** Deeper scopes, and so those that contain themselves, count as the function. */
    private static final int DEEPEST = 1000;

    final CodeScope root;
    /** Each after its parent. */
    final List<CodeScope> all = new ArrayList<>();

    private final Descriptions descriptions;
    private final SourceVariables variables;
    private final Map<Occurrence, CodeScope> scopes = new HashMap<>();

    ScopeTree(DebugTrail trail, Descriptions descriptions) {
        Metadata.Node subprogram = trail.subprogram();
        this.variables = trail.variables();
        this.descriptions = descriptions;
        root = new CodeScope(new Occurrence(subprogram, null, null), null, descriptions.fileOf(subprogram), null);
        all.add(root);
        scopes.put(root.occurrence, root);
    }

    CodeScope scopeAt(SourceLocation location, @Nullable InlineSite site) {
        return scopeOf(new Occurrence(location.scope(), location.inlinedAt(), site), 0);
    }

    private CodeScope scopeOf(Occurrence occurrence, int depth) {
        CodeScope scope = depth > DEEPEST ? root : scopes.get(occurrence);
        if (scope == null) {
            scope = make(occurrence, depth + 1);
            scopes.put(occurrence, scope);
        }
        return scope;
    }

    private CodeScope make(Occurrence occurrence, int depth) {
        Metadata.Node node = occurrence.node();
        if (!node.kind().equals("DISubprogram")) {
            Metadata.Node outer = node.kind().startsWith("DILexicalBlock") ? DebugFields.node(node, "scope") : null;
            return outer == null ? root : add(occurrence, scopeOf(occurrence.of(outer), depth), null);
        }
        SourceLocation call = SourceLocation.of(occurrence.inlinedAt());
        InlineSite site = occurrence.site();
        if (call == null && site != null) {
            call = site.call();
            site = site.outer();
        }
        return call == null
                ? root
                : add(occurrence, scopeOf(new Occurrence(call.scope(), call.inlinedAt(), site), depth), call);
    }

    private CodeScope add(Occurrence occurrence, CodeScope parent, @Nullable SourceLocation call) {
        all.add(new CodeScope(occurrence, parent, descriptions.fileOf(occurrence.node()), call));
        return all.getLast();
    }

    /** Whether a record is about the variable. */
    boolean isMentioned(Occurrence variable) {
        return variables.contains(variable);
    }

    /** The scope that a variable is declared in; null if no instruction lies there. */
    @Nullable
    CodeScope scopeOfVariable(Occurrence variable) {
        Metadata.Node scope = Descriptions.scopeOf(variable.node());
        return scope == null ? null : scopes.get(variable.of(scope));
    }
}
