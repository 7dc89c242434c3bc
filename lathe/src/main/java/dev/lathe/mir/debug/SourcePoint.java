package dev.lathe.mir.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.support.IntTrie;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the location of an instruction stands for.
 *
 * @param offset in the input, for diagnostics
 * @param location a {@code DILocation}; null if the instruction goes with its neighbours
 * @param site the call that Lathe replaced by the body that the location is in
 * @param assignments for each {@link VariablePart}, the number of its {@link Assignment} or 0; null if the
 *     instruction goes with its neighbours
 */
public record SourcePoint(
        int offset,
        Metadata.@Nullable Node location,
        @Nullable InlineSite site,
        @Nullable IntTrie assignments,
        List<Effect> effects) {
    public SourcePoint withAssignments(@Nullable IntTrie others) {
        return new SourcePoint(offset, location, site, others, effects);
    }

    SourcePoint withEffects(List<Effect> others) {
        return new SourcePoint(offset, location, site, assignments, others);
    }
}
