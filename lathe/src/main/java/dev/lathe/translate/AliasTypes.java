package dev.lathe.translate;

import dev.lathe.ir.Constant;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Metadata;
import dev.lathe.mir.AliasType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns {@code !tbaa} tags into {@link AliasType}s. Types are numbered for one function, in the order of their use. */
final class AliasTypes {
    /** Also what ends the walk of a malformed tag that goes round in a circle. */
    private static final int LONGEST_PATH = 64;

    private final Map<Metadata.Node, Optional<AliasType>> byTag = new HashMap<>();
    private final Map<Metadata.Node, Integer> numbers = new HashMap<>();

    /** The types that have numbers of their own, by their name. */
    private final Map<Metadata, List<Metadata.Node>> namesakes = new HashMap<>();

    /** Null if the access has no tag, or one of a form that is not understood. */
    @Nullable
    AliasType of(IrInstruction access) {
        Metadata.Node tag = access.metadata("tbaa");
        if (tag == null) {
            return null;
        }
        Optional<AliasType> known = byTag.get(tag);
        if (known == null) {
            List<Metadata> fields = tag.operands();
            known = Optional.ofNullable(fields.size() < 3 ? null : path(fields.getFirst(), numberIn(fields.get(2)), 0));
            byTag.put(tag, known);
        }
        return known.orElse(null);
    }

    /** A type is its name, and then pairs of a member and its offset; a scalar's only member is its parent. */
    private @Nullable AliasType path(Metadata type, long offset, int length) {
        if (!(type instanceof Metadata.Node node) || offset < 0 || length > LONGEST_PATH) {
            return null;
        }
        List<Metadata> fields = node.operands();
        if (!fields.isEmpty() && !(fields.getFirst() instanceof Metadata.Text)) {
            return null;
        }
        int number = numberOf(node, 0);
        if (fields.size() < 2) {
            return new AliasType(number, offset, null);
        }
        int member = 1;
        while (member + 3 < fields.size() && numberIn(fields.get(member + 3)) <= offset) {
            member += 2;
        }
        long start = member + 1 < fields.size() ? numberIn(fields.get(member + 1)) : 0;
        AliasType next = start < 0 ? null : path(fields.get(member), offset - start, length + 1);
        return next == null ? null : new AliasType(number, offset, next);
    }

    /** Nodes that are written alike are one type. A front end may repeat them, and linked modules each have their own. */
    private int numberOf(Metadata.Node type, int depth) {
        Integer known = numbers.get(type);
        if (known != null) {
            return known;
        }
        int number = numbers.size();
        numbers.put(type, number);
        Metadata name = type.operands().isEmpty()
                ? Metadata.Absent.NULL
                : type.operands().getFirst();
        List<Metadata.Node> others = namesakes.computeIfAbsent(name, _ -> new ArrayList<>(1));
        for (int index = 0; index < others.size() && depth < LONGEST_PATH; index++) {
            if (areAlike(type.operands(), others.get(index).operands(), depth)) {
                int shared = numberOf(others.get(index), depth);
                numbers.put(type, shared);
                return shared;
            }
        }
        others.add(type);
        return number;
    }

    private boolean areAlike(List<Metadata> first, List<Metadata> second, int depth) {
        boolean alike = first.size() == second.size();
        for (int index = 1; alike && index < first.size(); index++) {
            if (first.get(index) instanceof Metadata.Node one && second.get(index) instanceof Metadata.Node other) {
                alike = numberOf(one, depth + 1) == numberOf(other, depth + 1);
            } else {
                alike = first.get(index).equals(second.get(index));
            }
        }
        return alike;
    }

    private static long numberIn(Metadata field) {
        return field instanceof Metadata.Wrapped wrapped && wrapped.value() instanceof Constant.Scalar scalar
                ? scalar.bits()
                : -1;
    }
}
