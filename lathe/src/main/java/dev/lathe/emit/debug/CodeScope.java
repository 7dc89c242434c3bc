package dev.lathe.emit.debug;

import dev.lathe.ir.debug.SourceLocation;
import dev.lathe.mir.debug.Occurrence;
import dev.lathe.object.dwarf.SourceFile;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function, an inlined call or a block, in which some of a function's instructions lie. */
final class CodeScope {
    final Occurrence occurrence;
    final @Nullable CodeScope parent;
    final SourceFile file;
    /** Of an inlined call: where it was. */
    final @Nullable SourceLocation call;

    final List<CodeScope> children = new ArrayList<>(0);
    /** Pairs of the number of a first instruction and of the one after the last. */
    final IntList ranges = new IntList(2);

    final List<VariableTrack> variables = new ArrayList<>(0);
    /** The variables whose location may have changed while the walk was outside. */
    final List<VariableTrack> waiting = new ArrayList<>(0);
    /** The instruction at which the walk last came into a new scope that lies within this one. */
    int enteredAt = -1;

    CodeScope(Occurrence occurrence, @Nullable CodeScope parent, SourceFile file, @Nullable SourceLocation call) {
        this.occurrence = occurrence;
        this.parent = parent;
        this.file = file;
        this.call = call;
        if (parent != null) {
            parent.children.add(this);
        }
    }

    /** Adds instructions to it and to all scopes around it. They follow those that it has. */
    void cover(int from, int to) {
        for (CodeScope scope = this; scope != null; scope = scope.parent) {
            if (!scope.ranges.isEmpty() && scope.ranges.last() == from) {
                scope.ranges.removeLast();
            } else {
                scope.ranges.add(from);
            }
            scope.ranges.add(to);
        }
    }
}
