package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfTag;
import dev.lathe.object.dwarf.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The {@link Description}s of a module's metadata nodes, shared by all workers. */
final class Descriptions {
    private static final int MD5 = 1;
    /** Of files within files; a cycle has more. */
    private static final int DEEPEST = 100;

    /** Nodes are told apart by their identity; one that is made anew for each use, a location, is never described. */
    private final Map<Metadata.Node, Description> byNode = new ConcurrentHashMap<>();

    private final Map<DebugEntry, Description> byEntry = new ConcurrentHashMap<>();
    private final Map<String, Description> callees = new ConcurrentHashMap<>();
    private final Map<Metadata.Node, SourceFile> files = new ConcurrentHashMap<>();

    /** One thread's share of the work. Whoever mentions a node first describes it, and so all that it mentions. */
    final class Session {
        private final List<Metadata.Node> pending = new ArrayList<>();

        Description of(Metadata.Node node) {
            Description known = byNode.get(node);
            if (known != null) {
                return known;
            }
            Description fresh = new Description();
            known = byNode.putIfAbsent(node, fresh);
            if (known != null) {
                return known;
            }
            byEntry.put(fresh.entry, fresh);
            pending.add(node);
            return fresh;
        }

        /** The entry of the node that a field names, if it names one that has an entry. */
        @Nullable
        DebugEntry entryAt(Metadata.Node node, String field) {
            Metadata.Node named = DebugFields.node(node, field);
            return named == null || !isDescribed(named) ? null : of(named).entry;
        }

        SourceFile fileOf(Metadata.Node node) {
            return Descriptions.this.fileOf(node);
        }

        /** Describes all that was mentioned first here. */
        void finish() {
            NodeDescriber describer = new NodeDescriber(this);
            while (!pending.isEmpty()) {
                Metadata.Node node = pending.removeLast();
                describer.describe(node, of(node));
            }
        }
    }

    Session newSession() {
        return new Session();
    }

    static boolean isDescribed(Metadata.Node node) {
        return switch (node.kind()) {
            case "", "DIFile", "DICompileUnit", "DIExpression", "DILocation", "DILabel" -> false;
            default -> true;
        };
    }

    /** Null for an entry that is part of another's description. */
    @Nullable
    Description ownerOf(DebugEntry entry) {
        return byEntry.get(entry);
    }

    /** A declaration of the function with this symbol. */
    Description callee(String symbol) {
        return callees.computeIfAbsent(symbol, _ -> {
            Description declaration = new Description();
            declaration.entry.setTag(DwarfTag.FUNCTION);
            declaration.entry.text(DwarfAttribute.LINKAGE_NAME, symbol).flag(DwarfAttribute.DECLARATION, true);
            byEntry.put(declaration.entry, declaration);
            return declaration;
        });
    }

    /** The file that a node names. */
    SourceFile fileOf(Metadata.Node node) {
        Metadata.Node file = DebugFields.node(node, "file");
        if (file == null) {
            return SourceFile.UNKNOWN;
        }
        SourceFile known = files.get(file);
        if (known == null) {
            String name = DebugFields.text(file, "filename");
            String digest = DebugFields.number(file, "checksumkind") == MD5 ? DebugFields.text(file, "checksum") : "";
            known = name.isEmpty()
                    ? SourceFile.UNKNOWN
                    : new SourceFile(DebugFields.text(file, "directory"), name, digest);
            files.put(file, known);
        }
        return known;
    }

    /** What a node is declared in, past the blocks that only change the file. */
    static Metadata.@Nullable Node scopeOf(Metadata.Node node) {
        Metadata.Node scope = DebugFields.node(node, "scope");
        for (int depth = 0; scope != null && scope.kind().equals("DILexicalBlockFile"); depth++) {
            scope = depth < DEEPEST ? DebugFields.node(scope, "scope") : null;
        }
        return scope;
    }
}
