package dev.lathe.mir.debug;

import dev.lathe.ir.Metadata;
import org.jspecify.annotations.Nullable;

/** A scope or a variable in one copy of its function: the copies that LLVM inlined differ in a node, Lathe's in a site. */
public record Occurrence(
        Metadata.Node node,
        Metadata.@Nullable Node inlinedAt,
        @Nullable InlineSite site) {
    /** Another scope or variable of the same copy. */
    public Occurrence of(Metadata.Node other) {
        return new Occurrence(other, inlinedAt, site);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Nodes that read alike may be distinct.
    public boolean equals(@Nullable Object other) {
        return other instanceof Occurrence that
                && node == that.node
                && inlinedAt == that.inlinedAt
                && site == that.site;
    }

    @Override
    public int hashCode() {
        return (System.identityHashCode(node) * 31 + System.identityHashCode(inlinedAt)) * 31
                + System.identityHashCode(site);
    }
}
