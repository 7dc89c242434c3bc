package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfOperation;
import dev.lathe.object.dwarf.DwarfTag;
import dev.lathe.object.dwarf.SourceFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills in the {@link Description} of a metadata node. It does units, functions, variables and names itself. */
final class NodeDescriber {
    // The bits of spFlags.
    private static final long VIRTUALITY = 3;
    private static final long LOCAL = 4;
    private static final long MAIN = 256;

    /** Of blocks within blocks; a cycle has more. */
    private static final int DEEPEST = 1000;

    private final Descriptions.Session session;
    private final TypeDescriber types;

    NodeDescriber(Descriptions.Session session) {
        this.session = session;
        types = new TypeDescriber(session);
    }

    void describe(Metadata.Node node, Description description) {
        DebugEntry entry = description.entry;
        String kind = node.kind();
        boolean isLocal = kind.equals("DILocalVariable") || kind.equals("DILexicalBlock");
        description.scope = scopeOf(node, isLocal);
        switch (kind) {
            case "DICompileUnit" -> describeUnit(node, description);
            case "DISubprogram" -> describeFunction(node, description);
            case "DILexicalBlock" -> entry.setTag(DwarfTag.BLOCK);
            case "DILocalVariable" -> describeLocal(node, entry);
            case "DIGlobalVariable" -> describeGlobal(node, description);
            case "DINamespace", "DIModule" -> {
                entry.setTag(kind.equals("DIModule") ? DwarfTag.MODULE : DwarfTag.NAMESPACE);
                entry.text(DwarfAttribute.NAME, DebugFields.text(node, "name"));
                entry.flag(DwarfAttribute.EXPORTS_SYMBOLS, DebugFields.number(node, "exportSymbols") != 0);
            }
            case "DIImportedEntity" -> {
                entry.setTag(TypeDescriber.tagOf(node, DwarfTag.UNSPECIFIED_TYPE));
                types.describeName(node, entry);
                entry.reference(DwarfAttribute.IMPORT, session.entryAt(node, "entity"));
            }
            default -> types.describe(node, description);
        }
    }

    /** What is not a local variable goes to its function and not to a block, which may have no code. */
    private @Nullable Description scopeOf(Metadata.Node node, boolean isLocal) {
        Metadata.Node scope = Descriptions.scopeOf(node);
        for (int depth = 0; !isLocal && scope != null && scope.kind().equals("DILexicalBlock"); depth++) {
            scope = depth < DEEPEST ? Descriptions.scopeOf(scope) : null;
        }
        return scope != null && Descriptions.isDescribed(scope) ? session.of(scope) : null;
    }

    private void describeUnit(Metadata.Node node, Description description) {
        SourceFile file = session.fileOf(node);
        description.entry.setTag(DwarfTag.UNIT);
        description
                .entry
                .text(DwarfAttribute.PRODUCER, DebugFields.text(node, "producer"))
                .number(DwarfAttribute.LANGUAGE, DebugFields.number(node, "language"))
                .text(DwarfAttribute.NAME, file.name())
                .text(DwarfAttribute.DIRECTORY, file.directory());
        for (Metadata.Node global : DebugFields.nodes(node, "globals")) {
            addCompanion(description, DebugFields.node(global, "var"));
        }
        for (String field : List.of("enums", "retainedTypes", "imports")) {
            for (Metadata.Node listed : DebugFields.nodes(node, field)) {
                addCompanion(description, listed);
            }
        }
    }

    private void addCompanion(Description description, Metadata.@Nullable Node node) {
        if (node != null && Descriptions.isDescribed(node)) {
            description.addCompanion(session.of(node));
        }
    }

    private void describeFunction(Metadata.Node node, Description description) {
        DebugEntry entry = description.entry;
        entry.setTag(DwarfTag.FUNCTION);
        Metadata.Node declaration = DebugFields.node(node, "declaration");
        if (declaration != null && Descriptions.isDescribed(declaration)) {
            description.scope = null;
            entry.reference(DwarfAttribute.SPECIFICATION, session.of(declaration).entry);
            describeWhatDiffers(node, declaration, entry);
        } else {
            describeSignature(node, entry);
        }
        types.addTemplateParameters(node, entry);
        for (Metadata.Node retained : DebugFields.nodes(node, "retainedNodes")) {
            addCompanion(description, retained);
        }
    }

    private void describeWhatDiffers(Metadata.Node definition, Metadata.Node declaration, DebugEntry entry) {
        if (DebugFields.text(declaration, "linkageName").isEmpty()) {
            entry.text(DwarfAttribute.LINKAGE_NAME, DebugFields.text(definition, "linkageName"));
        }
        if (DebugFields.number(definition, "line") != DebugFields.number(declaration, "line")) {
            types.describePosition(definition, entry);
        }
    }

    private void describeSignature(Metadata.Node node, DebugEntry entry) {
        long flags = DebugFields.number(node, "spFlags");
        boolean isDeclaration = DebugFields.node(node, "unit") == null;
        entry.text(DwarfAttribute.LINKAGE_NAME, DebugFields.text(node, "linkageName"));
        types.describeName(node, entry);
        DebugFlags.describe(node, entry);
        entry.flag(DwarfAttribute.EXTERNAL, (flags & LOCAL) == 0 && DebugFields.number(node, "isLocal") == 0);
        entry.flag(DwarfAttribute.DECLARATION, isDeclaration).flag(DwarfAttribute.MAIN_FUNCTION, (flags & MAIN) != 0);
        if ((flags & VIRTUALITY) != 0) {
            long slot = DebugFields.number(node, "virtualIndex");
            entry.number(DwarfAttribute.VIRTUALITY, flags & VIRTUALITY)
                    .expression(
                            DwarfAttribute.VIRTUAL_TABLE_SLOT,
                            new DebugBytes()
                                    .add(DwarfOperation.UNSIGNED_CONSTANT)
                                    .addUnsigned(slot))
                    .reference(DwarfAttribute.CONTAINING_TYPE, session.entryAt(node, "containingType"));
        }
        Metadata.Node type = DebugFields.node(node, "type");
        if (type != null) {
            types.describeSignature(type, entry, isDeclaration);
        }
    }

    private void describeLocal(Metadata.Node node, DebugEntry entry) {
        long position = DebugFields.number(node, "arg");
        entry.setTag(position > 0 ? DwarfTag.PARAMETER : DwarfTag.VARIABLE);
        if (position > 0) {
            entry.setRank((int) position);
        }
        types.describeName(node, entry);
        entry.reference(DwarfAttribute.TYPE, session.entryAt(node, "type"));
        DebugFlags.describe(node, entry);
    }

    private void describeGlobal(Metadata.Node node, Description description) {
        DebugEntry entry = description.entry;
        entry.setTag(DwarfTag.VARIABLE);
        DebugEntry declaration = session.entryAt(node, "declaration");
        if (declaration == null) {
            types.describeName(node, entry);
            entry.flag(DwarfAttribute.EXTERNAL, DebugFields.number(node, "isLocal") == 0);
        }
        entry.reference(DwarfAttribute.SPECIFICATION, declaration)
                .reference(DwarfAttribute.TYPE, session.entryAt(node, "type"))
                .flag(DwarfAttribute.DECLARATION, DebugFields.number(node, "isDefinition") == 0)
                .text(DwarfAttribute.LINKAGE_NAME, DebugFields.text(node, "linkageName"));
    }
}
