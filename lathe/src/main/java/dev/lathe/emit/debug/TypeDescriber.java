package dev.lathe.emit.debug;

import dev.lathe.ir.Constant;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfOperation;
import dev.lathe.object.dwarf.DwarfTag;
import dev.lathe.support.Bits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes types. A member, an enumerator, a bound or a template parameter is part of its type's entry, since one node
 * may serve many types; a method or a static member has a description of its own, which a definition refers to.
 */
final class TypeDescriber {
    /** Of variant parts and parameter packs within each other; a cycle has more. */
    private static final int DEEPEST = 3;

    private static final int PASSED_BY_REFERENCE = 4;
    private static final int PASSED_BY_VALUE = 5;

    private final Descriptions.Session session;

    TypeDescriber(Descriptions.Session session) {
        this.session = session;
    }

    static int tagOf(Metadata.Node node, int otherwise) {
        long tag = DebugFields.number(node, "tag");
        return tag > 0 && tag <= Character.MAX_VALUE ? (int) tag : otherwise;
    }

    /** With the place where it is declared. */
    void describeName(Metadata.Node node, DebugEntry entry) {
        entry.text(DwarfAttribute.NAME, DebugFields.text(node, "name"));
        describePosition(node, entry);
    }

    void describePosition(Metadata.Node node, DebugEntry entry) {
        long line = DebugFields.number(node, "line");
        if (line != 0) {
            entry.file(DwarfAttribute.FILE, session.fileOf(node)).number(DwarfAttribute.LINE, line);
        }
    }

    void describe(Metadata.Node node, Description description) {
        DebugEntry entry = description.entry;
        switch (node.kind()) {
            case "DIDerivedType" -> describeDerived(node, entry);
            case "DICompositeType" -> describeComposite(node, description, entry, 0);
            case "DISubroutineType" -> {
                entry.setTag(DwarfTag.FUNCTION_TYPE);
                List<Metadata> types = DebugFields.list(node, "types");
                // Nothing but "..." is how C says that it does not know the parameters.
                entry.flag(DwarfAttribute.PROTOTYPED, types.size() != 2 || types.getLast() instanceof Metadata.Node);
                DebugFlags.describe(node, entry);
                describeSignature(node, entry, true);
            }
            default -> {
                boolean isString = node.kind().equals("DIStringType");
                boolean isBasic = DebugFields.number(node, "encoding") != 0;
                entry.setTag(tagOf(
                        node, isString ? DwarfTag.STRING : isBasic ? DwarfTag.BASE_TYPE : DwarfTag.UNSPECIFIED_TYPE));
                describeName(node, entry);
                entry.numberUnlessZero(DwarfAttribute.ENCODING, DebugFields.number(node, "encoding"));
                if (entry.tag() != DwarfTag.UNSPECIFIED_TYPE) {
                    describeSize(node, entry);
                }
            }
        }
    }

    private static void describeSize(Metadata.Node node, DebugEntry entry) {
        entry.number(DwarfAttribute.BYTE_SIZE, Math.ceilDiv(DebugFields.number(node, "size"), Byte.SIZE));
    }

    /** A definition lists no parameters here, since it has them as variables. */
    void describeSignature(Metadata.Node type, DebugEntry entry, boolean listsParameters) {
        List<Metadata> types = DebugFields.list(type, "types");
        for (int index = 0; index < types.size(); index++) {
            Metadata.Node part =
                    types.get(index) instanceof Metadata.Node node && Descriptions.isDescribed(node) ? node : null;
            if (index == 0) {
                entry.reference(DwarfAttribute.TYPE, part == null ? null : session.of(part).entry);
            } else if (part == null) {
                entry.add(new DebugEntry(DwarfTag.FURTHER_PARAMETERS))
                        .setRank(listsParameters ? Integer.MAX_VALUE : index);
            } else if (listsParameters) {
                entry.add(new DebugEntry(DwarfTag.PARAMETER))
                        .reference(DwarfAttribute.TYPE, session.of(part).entry)
                        .flag(DwarfAttribute.ARTIFICIAL, DebugFlags.has(part, DebugFlags.ARTIFICIAL));
            }
        }
    }

    private void describeDerived(Metadata.Node node, DebugEntry entry) {
        int tag = tagOf(node, DwarfTag.UNSPECIFIED_TYPE);
        entry.setTag(tag);
        describeName(node, entry);
        entry.reference(
                tag == DwarfTag.FRIEND ? DwarfAttribute.FRIEND : DwarfAttribute.TYPE,
                session.entryAt(node, "baseType"));
        entry.numberUnlessZero(DwarfAttribute.ALIGNMENT, DebugFields.number(node, "align") / Byte.SIZE);
        if (tag == DwarfTag.POINTER_TO_MEMBER) {
            entry.reference(DwarfAttribute.CONTAINING_TYPE, session.entryAt(node, "extraData"));
        } else if (DebugFlags.has(node, DebugFlags.STATIC)) {
            entry.flag(DwarfAttribute.EXTERNAL, true).flag(DwarfAttribute.DECLARATION, true);
            describeConstant(
                    DwarfAttribute.CONSTANT,
                    DebugFields.get(node, "extraData"),
                    DebugFields.node(node, "baseType"),
                    entry);
        } else if (tag == DwarfTag.MEMBER || tag == DwarfTag.INHERITANCE) {
            describePlace(node, entry);
        }
        if (!TypeFacts.isAddress(tag)) {
            DebugFlags.describe(node, entry);
        }
    }

    private static void describePlace(Metadata.Node member, DebugEntry entry) {
        long offset = DebugFields.number(member, "offset");
        if (DebugFlags.has(member, DebugFlags.BIT_FIELD)) {
            entry.number(DwarfAttribute.BIT_SIZE, DebugFields.number(member, "size"));
            entry.number(DwarfAttribute.BIT_OFFSET, offset);
        } else if (DebugFlags.has(member, DebugFlags.VIRTUAL)) {
            // The distance to a virtual base lies this many bytes before where the object's table pointer points.
            DebugBytes search = new DebugBytes().add(DwarfOperation.DUPLICATE).add(DwarfOperation.DEREFERENCE);
            search.add(DwarfOperation.UNSIGNED_CONSTANT).addUnsigned(offset).add(DwarfOperation.MINUS);
            search.add(DwarfOperation.DEREFERENCE).add(DwarfOperation.PLUS);
            entry.expression(DwarfAttribute.MEMBER_LOCATION, search).number(DwarfAttribute.VIRTUALITY, 1);
        } else {
            entry.number(DwarfAttribute.MEMBER_LOCATION, offset / Byte.SIZE);
        }
    }

    private static void describeConstant(
            DwarfAttribute name, Metadata value, Metadata.@Nullable Node type, DebugEntry entry) {
        if (value instanceof Metadata.Wrapped wrapped && wrapped.value() instanceof Constant.Scalar scalar) {
            boolean isSigned = TypeFacts.isSigned(type);
            int bits = scalar.type() instanceof IntegerType integer ? Math.min(integer.bits(), Long.SIZE) : Long.SIZE;
            entry.number(name, isSigned ? scalar.bits() : Bits.zeroExtend(scalar.bits(), bits), isSigned);
        }
    }

    private void describeComposite(Metadata.Node node, Description owner, DebugEntry entry, int depth) {
        int tag = tagOf(node, DwarfTag.STRUCTURE);
        entry.setTag(tag);
        describeName(node, entry);
        DebugFlags.describe(node, entry);
        entry.reference(DwarfAttribute.TYPE, session.entryAt(node, "baseType"));
        entry.reference(DwarfAttribute.CONTAINING_TYPE, session.entryAt(node, "vtableHolder"));
        if (DebugFlags.has(node, DebugFlags.FORWARD)) {
            entry.flag(DwarfAttribute.DECLARATION, true);
        } else if (tag != DwarfTag.ARRAY && tag != DwarfTag.VARIANT_PART) {
            describeSize(node, entry);
            entry.numberUnlessZero(DwarfAttribute.ALIGNMENT, DebugFields.number(node, "align") / Byte.SIZE);
        }
        if (DebugFlags.has(node, DebugFlags.BY_VALUE | DebugFlags.BY_REFERENCE)) {
            entry.number(
                    DwarfAttribute.CALLING_CONVENTION,
                    DebugFlags.has(node, DebugFlags.BY_VALUE) ? PASSED_BY_VALUE : PASSED_BY_REFERENCE);
        }
        addTemplateParameters(node, entry);
        if (tag == DwarfTag.VARIANT_PART) {
            addVariants(node, entry);
            return;
        }
        for (Metadata.Node element : DebugFields.nodes(node, "elements")) {
            addElement(element, owner, entry, depth);
        }
    }

    private void addElement(Metadata.Node element, Description owner, DebugEntry entry, int depth) {
        String kind = element.kind();
        if (kind.equals("DIDerivedType") && !DebugFlags.has(element, DebugFlags.STATIC) && isPartOfType(element)) {
            describeDerived(element, entry.add(new DebugEntry(DwarfTag.MEMBER)));
        } else if (kind.equals("DIEnumerator")) {
            entry.add(new DebugEntry(DwarfTag.ENUMERATOR))
                    .text(DwarfAttribute.NAME, DebugFields.text(element, "name"))
                    .number(
                            DwarfAttribute.CONSTANT,
                            DebugFields.number(element, "value"),
                            DebugFields.number(element, "isUnsigned") == 0);
        } else if (kind.equals("DISubrange")) {
            DebugEntry bounds = entry.add(new DebugEntry(DwarfTag.SUBRANGE));
            describeBound(DwarfAttribute.LOWER_BOUND, element, "lowerBound", bounds);
            describeBound(DwarfAttribute.UPPER_BOUND, element, "upperBound", bounds);
            describeBound(DwarfAttribute.COUNT, element, "count", bounds);
        } else if (tagOf(element, 0) == DwarfTag.VARIANT_PART && depth < DEEPEST) {
            describeComposite(element, owner, entry.add(new DebugEntry(DwarfTag.VARIANT_PART)), depth + 1);
        } else if (Descriptions.isDescribed(element)) {
            owner.addCompanion(session.of(element));
        }
    }

    private static boolean isPartOfType(Metadata.Node derived) {
        int tag = tagOf(derived, 0);
        return tag == DwarfTag.MEMBER || tag == DwarfTag.INHERITANCE || tag == DwarfTag.FRIEND;
    }

    /** A bound is a number or a variable. A count of -1 says that there is none. */
    private void describeBound(DwarfAttribute name, Metadata.Node subrange, String field, DebugEntry entry) {
        Metadata bound = DebugFields.get(subrange, field);
        long value = DebugFields.numberOf(bound, Long.MIN_VALUE);
        if (bound instanceof Metadata.Node) {
            entry.reference(name, session.entryAt(subrange, field));
        } else if (value != Long.MIN_VALUE && (value >= 0 || name != DwarfAttribute.COUNT)) {
            entry.number(name, value, value < 0);
        }
    }

    private void addVariants(Metadata.Node part, DebugEntry entry) {
        Metadata.Node discriminant = DebugFields.node(part, "discriminator");
        if (discriminant != null) {
            DebugEntry member = entry.add(new DebugEntry(DwarfTag.MEMBER));
            describeDerived(discriminant, member);
            entry.reference(DwarfAttribute.DISCRIMINANT, member);
        }
        for (Metadata.Node element : DebugFields.nodes(part, "elements")) {
            DebugEntry variant = entry.add(new DebugEntry(DwarfTag.VARIANT));
            describeConstant(
                    DwarfAttribute.DISCRIMINANT_VALUE, DebugFields.get(element, "extraData"), discriminant, variant);
            describeDerived(element, variant.add(new DebugEntry(DwarfTag.MEMBER)));
        }
    }

    void addTemplateParameters(Metadata.Node node, DebugEntry entry) {
        for (Metadata.Node parameter : DebugFields.nodes(node, "templateParams")) {
            DebugEntry child = addTemplateParameter(parameter, entry);
            for (Metadata.Node packed : DebugFields.nodes(parameter, "value")) {
                addTemplateParameter(packed, child);
            }
        }
    }

    private DebugEntry addTemplateParameter(Metadata.Node parameter, DebugEntry parent) {
        boolean isType = parameter.kind().equals("DITemplateTypeParameter");
        DebugEntry entry = parent.add(
                new DebugEntry(isType ? DwarfTag.TYPE_PARAMETER : tagOf(parameter, DwarfTag.VALUE_PARAMETER)));
        entry.text(DwarfAttribute.NAME, DebugFields.text(parameter, "name"))
                .reference(DwarfAttribute.TYPE, session.entryAt(parameter, "type"))
                .text(DwarfAttribute.GNU_TEMPLATE_NAME, DebugFields.text(parameter, "value"));
        describeConstant(
                DwarfAttribute.CONSTANT,
                DebugFields.get(parameter, "value"),
                DebugFields.node(parameter, "type"),
                entry);
        return entry;
    }
}
