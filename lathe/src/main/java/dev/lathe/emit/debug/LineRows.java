package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.ir.debug.SourceLocation;
import dev.lathe.object.dwarf.LineProgram;
import dev.lathe.object.dwarf.SourceFile;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;

/** Decides at which instructions the line table gets a row, and which rows a debugger stops at. */
final class LineRows {
    final IntList positions = new IntList();
    final List<LineProgram.Row> rows = new ArrayList<>();

    private final LineProgram.Row opening;
    private LineProgram.Row last;
    private boolean isInPrologue = true;
    /** The last row that is a statement. Code that comes back to its line from line 0 only goes on with it. */
    private LineProgram.Row statement;

    private CodeScope statementCall;

    LineRows(Listing listing, CodeScope function) {
        Metadata.Node subprogram = function.occurrence.node();
        long line = DebugFields.number(subprogram, "scopeLine");
        line = line != 0 ? line : DebugFields.number(subprogram, "line");
        opening = new LineProgram.Row(function.file, (int) line & Integer.MAX_VALUE, 0, true, false);
        last = opening;
        statement = opening;
        statementCall = function;
        for (int number = 0; number < listing.items.size(); number++) {
            visit(listing.items.get(number), number * Listing.STEP);
        }
    }

    /** The row at the function's address, which its prologue goes on with. */
    LineProgram.Row opening() {
        return opening;
    }

    private void visit(Listing.Item item, int position) {
        SourceLocation location = item.location;
        if (location == null && (position == 0 || !item.startsBlock)) {
            return;
        }
        int line = location == null ? 0 : location.line();
        int column = location == null ? 0 : location.column();
        SourceFile file = item.scope.file;
        boolean endsPrologue = isInPrologue && line != 0;
        boolean isStatement = line != 0 && (endsPrologue || startsStatement(item, line));
        if (isStatement || line != last.line() || column != last.column() || !file.equals(last.file())) {
            last = new LineProgram.Row(file, line, column, isStatement, endsPrologue);
            positions.add(position);
            rows.add(last);
        }
        if (isStatement) {
            statement = last;
            statementCall = callOf(item.scope);
            isInPrologue = false;
        }
    }

    /** A block may be entered from any other line, whatever precedes it in the layout. */
    private boolean startsStatement(Listing.Item item, int line) {
        return line != statement.line()
                || !item.scope.file.equals(statement.file())
                || (item.startsBlock && item.instruction.block().predecessorCount() > 1)
                || callOf(item.scope) != statementCall;
    }

    private static CodeScope callOf(CodeScope inner) {
        CodeScope scope = inner;
        while (scope.call == null && scope.parent != null) {
            scope = scope.parent;
        }
        return scope;
    }
}
