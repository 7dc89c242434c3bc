package dev.lathe.ir;

import dev.lathe.ir.Attributes.Attribute;
import java.util.ArrayList;
import java.util.List;

/** Rewrites the attributes of older LLVM versions to those of LLVM 22. */
public final class AttributeUpgrade {
    private AttributeUpgrade() {}

    /** Of a parameter or a result: {@code nocapture} became {@code captures(none)}. */
    public static Attributes ofValue(List<Attribute> attributes) {
        List<Attribute> upgraded = new ArrayList<>(attributes.size());
        for (Attribute attribute : attributes) {
            boolean old = !attribute.quoted() && attribute.name().equals("nocapture");
            upgraded.add(old ? new Attribute("captures", "none", null, false) : attribute);
        }
        return new Attributes(List.copyOf(upgraded));
    }

    /** Of a function or a call: six attributes on what memory it touches became {@code memory(...)}. */
    public static Attributes ofFunction(List<Attribute> attributes) {
        List<Attribute> upgraded = new ArrayList<>(attributes.size());
        String access = "readwrite";
        List<String> locations = List.of();
        for (Attribute attribute : attributes) {
            switch (attribute.quoted() ? "" : attribute.name()) {
                case "readnone" -> access = "none";
                case "readonly" -> access = "read";
                case "writeonly" -> access = "write";
                case "argmemonly" -> locations = List.of("argmem");
                case "inaccessiblememonly" -> locations = List.of("inaccessiblemem");
                case "inaccessiblemem_or_argmemonly" -> locations = List.of("argmem", "inaccessiblemem");
                default -> upgraded.add(attribute);
            }
        }
        if (upgraded.size() < attributes.size()) {
            boolean everywhere = locations.isEmpty() || access.equals("none");
            String effects = everywhere ? access : String.join(": " + access + ", ", locations) + ": " + access;
            upgraded.add(new Attribute("memory", effects, null, false));
        }
        return new Attributes(List.copyOf(upgraded));
    }
}
