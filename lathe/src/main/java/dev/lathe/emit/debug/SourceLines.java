package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.object.dwarf.LineProgram;
import dev.lathe.target.PassContext;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function's line table, for a machine whose code is text that takes it as directives between the instructions. */
public final class SourceLines {
    private final Metadata.Node subprogram;
    private final Listing listing;
    private final LineProgram.Row opening;
    private final Map<Integer, LineProgram.Row> rowsByPosition = new HashMap<>();

    private SourceLines(PassContext context, DebugTrail trail) {
        subprogram = trail.subprogram();
        ScopeTree scopes = new ScopeTree(trail, new Descriptions());
        listing = new Listing(context, trail, scopes);
        LineRows lines = new LineRows(listing, scopes.root);
        opening = lines.opening();
        for (int index = 0; index < lines.rows.size(); index++) {
            rowsByPosition.put(lines.positions.get(index), lines.rows.get(index));
        }
    }

    /** Null if the function has no debug information. */
    public static @Nullable SourceLines of(PassContext context) {
        DebugTrail trail = context.function().debugTrail();
        return trail == null ? null : new SourceLines(context, trail);
    }

    public Metadata.Node subprogram() {
        return subprogram;
    }

    /** The row at the function's start. */
    public LineProgram.Row opening() {
        return opening;
    }

    /** Null if the last row goes on. */
    public LineProgram.@Nullable Row rowAt(Instruction instruction) {
        return rowsByPosition.get(listing.numberOf(instruction) * Listing.STEP);
    }
}
