package dev.lathe.ir;

import dev.lathe.ir.Attributes.Attribute;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites the attributes of older LLVM versions to those of LLVM 22. It also drops a string attribute that is spelled
 * like a bare one, such as {@code "byval"}: that means nothing, and attributes are looked up by their name alone.
 */
public final class AttributeUpgrade {
    private AttributeUpgrade() {}

    /** Of a parameter or a result: {@code nocapture} became {@code captures(none)}. */
    public static Attributes ofValue(List<Attribute> attributes) {
        List<Attribute> upgraded = new ArrayList<>(attributes.size());
        for (Attribute attribute : attributes) {
            if (!isImpostor(attribute)) {
                upgraded.add(
                        attribute.name().equals("nocapture")
                                ? new Attribute("captures", "none", null, false)
                                : attribute);
            }
        }
        return new Attributes(upgraded);
    }

    /** Of a function or a call: six attributes on what memory it touches became {@code memory(...)}. */
    public static Attributes ofFunction(List<Attribute> attributes) {
        List<Attribute> upgraded = new ArrayList<>(attributes.size());
        String access = "readwrite";
        List<String> locations = List.of();
        for (Attribute attribute : attributes) {
            if (isImpostor(attribute)) {
                continue;
            }
            switch (attribute.name()) {
                case "readnone" -> access = "none";
                case "readonly" -> access = "read";
                case "writeonly" -> access = "write";
                case "argmemonly" -> locations = List.of("argmem");
                case "inaccessiblememonly" -> locations = List.of("inaccessiblemem");
                case "inaccessiblemem_or_argmemonly" -> locations = List.of("argmem", "inaccessiblemem");
                default -> upgraded.add(attribute);
            }
        }
        if (!access.equals("readwrite") || !locations.isEmpty()) {
            boolean everywhere = locations.isEmpty() || access.equals("none");
            String effects = everywhere ? access : String.join(": " + access + ", ", locations) + ": " + access;
            upgraded.add(new Attribute("memory", effects, null, false));
        }
        return new Attributes(upgraded);
    }

    private static boolean isImpostor(Attribute attribute) {
        return attribute.quoted() && AttributeNames.exists(attribute.name());
    }
}
