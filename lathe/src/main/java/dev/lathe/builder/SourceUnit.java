package dev.lathe.builder;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.ir.debug.MadeNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The debug information that a module's functions share: its compile unit, files and types. A debugger reads it as C. */
final class SourceUnit {
    private static final int DWARF_VERSION = 5;
    private static final int METADATA_VERSION = 3;
    /** The rule by which the linker merges a module flag: warn if they differ, or take the largest. */
    private static final int WARN = 2;

    private static final int LARGEST = 7;

    private record Structure(Type type, MadeNode node) {}

    final MadeNode node;
    private final ModuleBuilder module;
    private final Map<String, MadeNode> files = new HashMap<>();
    private final Map<SourceType, Metadata.Node> types = new HashMap<>();
    private final Map<String, Structure> structures = new HashMap<>();

    SourceUnit(ModuleBuilder module, String firstFile) {
        this.module = module;
        node = new MadeNode("DICompileUnit", true)
                .withName("language", "DW_LANG_C11")
                .with("file", file(firstFile))
                .withText("producer", "Lathe")
                .withName("emissionKind", "FullDebug");
    }

    Map<String, List<Metadata.Node>> namedMetadata() {
        Map<String, List<Metadata.Node>> named = new LinkedHashMap<>();
        named.put(DebugFields.UNITS, List.of(node));
        named.put(
                "llvm.module.flags",
                List.of(
                        flag(LARGEST, "Dwarf Version", DWARF_VERSION),
                        flag(WARN, "Debug Info Version", METADATA_VERSION)));
        return named;
    }

    private static Metadata.Node flag(int rule, String name, int value) {
        return new Metadata.Tuple(List.of(
                new Metadata.Wrapped(Value.i32(rule).ir),
                new Metadata.Text(name),
                new Metadata.Wrapped(Value.i32(value).ir)));
    }

    MadeNode file(String path) {
        return files.computeIfAbsent(
                path,
                _ -> new MadeNode("DIFile", false)
                        .withText("filename", Misuse.bytesOf(path))
                        .withText("directory", ""));
    }

    Metadata.Node describe(SourceType type) {
        Metadata.Node known = types.get(type);
        if (known == null) {
            known = type.describer.describe(this);
            types.put(type, known);
        }
        return known;
    }

    private MadeNode sized(String kind, String tag, Type type) {
        return new MadeNode(kind, false).withName("tag", tag).withNumber("size", module.sizeOf(type) * Byte.SIZE);
    }

    Metadata.Node number(String name, Type type, String encoding) {
        return sized("DIBasicType", "DW_TAG_base_type", type)
                .withText("name", Misuse.bytesOf(name))
                .withName("encoding", encoding);
    }

    Metadata.Node pointer(SourceType target) {
        return sized("DIDerivedType", "DW_TAG_pointer_type", Type.POINTER).with("baseType", describe(target));
    }

    Metadata.Node array(Type type, SourceType element, long length) {
        return sized("DICompositeType", "DW_TAG_array_type", type)
                .with("baseType", describe(element))
                .with(
                        "elements",
                        new Metadata.Tuple(List.of(new MadeNode("DISubrange", false).withNumber("count", length))));
    }

    /** It is known by its name before its fields are described, which may lead back to it. */
    Metadata.Node struct(String name, Type type, List<SourceType.Field> fields) {
        Structure known = structures.get(name);
        if (known != null) {
            Misuse.require(known.type.equals(type), "two different structures are named '{}'", name);
            return known.node;
        }
        MadeNode structure =
                sized("DICompositeType", "DW_TAG_structure_type", type).withText("name", Misuse.bytesOf(name));
        structures.put(name, new Structure(type, structure));
        List<Metadata> members = new ArrayList<>();
        for (SourceType.Field field : fields) {
            members.add(sized("DIDerivedType", "DW_TAG_member", field.type().type())
                    .withText("name", Misuse.bytesOf(field.name()))
                    .with("baseType", describe(field.type()))
                    .withNumber("offset", module.offsetOf(type, members.size()) * Byte.SIZE));
        }
        return structure.with("elements", new Metadata.Tuple(members));
    }
}
