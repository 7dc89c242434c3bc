package dev.lathe.ir.bitcode;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the record of a specialized node keeps the fields that Lathe reads, under their names in the text.
 *
 * @param fields in the order of the record, after its first word of flags: a reference, {@code #number}, {@code %size}
 *     for what is a reference only if the flags say so, or {@code _} for one that is passed over
 * @param sizeFlag the flag which says that
 */
record DebugNodeLayout(String kind, List<String> fields, int sizeFlag) {
    static final int LOCATION = 7;
    static final int ENUMERATOR = 14;
    static final int NAMESPACE = 24;
    static final int EXPRESSION = 29;
    static final int ARGUMENT_LIST = 46;

    private static final Map<Integer, DebugNodeLayout> BY_CODE = Map.ofEntries(
            layout(LOCATION, "DILocation #line #column scope inlinedAt", 0),
            layout(13, "DISubrange count lowerBound upperBound", 0),
            layout(ENUMERATOR, "DIEnumerator _ name", 0),
            layout(15, "DIBasicType #tag name %size #align #encoding", 2),
            layout(16, "DIFile filename directory #checksumkind checksum", 0),
            layout(17, "DIDerivedType #tag name file #line scope baseType %size #align %offset #flags extraData", 2),
            layout(
                    18,
                    "DICompositeType #tag name file #line scope baseType %size #align %offset #flags elements _"
                            + " vtableHolder templateParams _ discriminator",
                    4),
            layout(19, "DISubroutineType #flags types", 0),
            layout(
                    20,
                    "DICompileUnit #language file producer _ _ _ _ #emissionKind enums retainedTypes _ globals imports",
                    0),
            layout(
                    21,
                    "DISubprogram scope name linkageName file #line type #scopeLine containingType #spFlags"
                            + " #virtualIndex #flags unit templateParams declaration retainedNodes",
                    0),
            layout(22, "DILexicalBlock scope file #line #column", 0),
            layout(23, "DILexicalBlockFile scope file #discriminator", 0),
            layout(NAMESPACE, "DINamespace scope name", 0),
            layout(25, "DITemplateTypeParameter name type", 0),
            layout(26, "DITemplateValueParameter #tag name type _ value", 0),
            layout(
                    27,
                    "DIGlobalVariable scope name linkageName file #line type #isLocal #isDefinition declaration _"
                            + " #align",
                    0),
            layout(28, "DILocalVariable scope name file #line type #arg #flags #align", 0),
            layout(EXPRESSION, "DIExpression", 0),
            layout(31, "DIImportedEntity #tag scope entity #line name file", 0),
            layout(32, "DIModule file scope name", 0),
            layout(37, "DIGlobalVariableExpression var expr", 0),
            layout(40, "DILabel scope name file #line", 0),
            layout(41, "DIStringType #tag name _ _ _ %size", 2),
            layout(ARGUMENT_LIST, "DIArgList", 0),
            layout(47, "DIAssignID", 0));

    private static Map.Entry<Integer, DebugNodeLayout> layout(int code, String words, int sizeFlag) {
        List<String> all = List.of(words.split(" ", -1));
        return Map.entry(code, new DebugNodeLayout(all.getFirst(), all.subList(1, all.size()), sizeFlag));
    }

    /** Null for a kind that Lathe has no use for. */
    static @Nullable DebugNodeLayout of(int code) {
        return BY_CODE.get(code);
    }
}
