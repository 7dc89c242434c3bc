package dev.lathe.translate;

import dev.lathe.ir.Constant;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Metadata;
import dev.lathe.mir.AliasType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns {@code !tbaa} tags into {@link AliasType}s. Types are numbered for one function, in the order of their use. */
final class AliasTypes {
    /** Also what ends the walk of a malformed tag that goes round in a circle. */
    private static final int LONGEST_PATH = 64;

    private final Map<Metadata.Node, Optional<AliasType>> byTag = new HashMap<>();
    private final Map<Metadata.Node, Integer> numbers = new HashMap<>();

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
        numbers.putIfAbsent(node, numbers.size());
        int number = Objects.requireNonNull(numbers.get(node));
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

    private static long numberIn(Metadata field) {
        return field instanceof Metadata.Wrapped wrapped && wrapped.value() instanceof Constant.Scalar scalar
                ? scalar.bits()
                : -1;
    }
}
