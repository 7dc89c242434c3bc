package dev.lathe.emit.debug;

import dev.lathe.mir.debug.SourceVariable;
import dev.lathe.object.dwarf.DebugBytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The locations of one variable along the code. */
final class VariableTrack {
    /** From one position of a {@link Listing} up to another. */
    record Stretch(int from, int to, DebugBytes location) {}

    final SourceVariable variable;
    final CodeScope scope;
    final List<Stretch> stretches = new ArrayList<>(0);
    /** Whether its location has to be worked out again. */
    boolean isStale;

    private @Nullable DebugBytes current;
    private int since;

    VariableTrack(SourceVariable variable, CodeScope scope) {
        this.variable = variable;
        this.scope = scope;
    }

    /** Says where it is from a position on, if anywhere. */
    void moveTo(@Nullable DebugBytes location, int position) {
        if (current != null && location != null && current.isSameAs(location)) {
            return;
        }
        if (current != null && since < position) {
            stretches.add(new Stretch(since, position, current));
        }
        current = location;
        since = position;
    }

    /** Its location, if it has the same one wherever its scope is. */
    @Nullable
    DebugBytes onlyLocation() {
        if (stretches.size() != 1) {
            return null;
        }
        Stretch only = stretches.getFirst();
        boolean isThroughout =
                only.from <= scope.ranges.get(0) * Listing.STEP && only.to >= scope.ranges.last() * Listing.STEP;
        return isThroughout ? only.location : null;
    }
}
