package dev.lathe.object.dwarf;

import dev.lathe.object.Expression;
import dev.lathe.object.Mark;
import dev.lathe.object.Symbol;
import org.jspecify.annotations.Nullable;

/** One function's sequence in a line table. */
public final class LineProgram {
    /** The special opcodes add from this to the line, */
    static final int LINE_BASE = -5;
    /** this many different amounts, */
    static final int LINE_RANGE = 14;
    /** and start here. */
    static final int FIRST_SPECIAL = 13;

    private static final int LAST_SPECIAL = 255;
    private static final int EXTENDED = 0;
    private static final int ADVANCE_ADDRESS = 2;
    private static final int ADVANCE_LINE = 3;
    private static final int SET_FILE = 4;
    private static final int SET_COLUMN = 5;
    private static final int NEGATE_STATEMENT = 6;
    private static final int SET_PROLOGUE_END = 10;
    private static final int END_SEQUENCE = 1;
    private static final int SET_ADDRESS = 2;

    /**
     * From its mark on, the code is of this place in the source.
     *
     * @param isStatement whether a debugger should stop here for the line
     * @param endsPrologue whether it should stop here for the function
     */
    public record Row(SourceFile file, int line, int column, boolean isStatement, boolean endsPrologue) {}

    final DebugBytes bytes = new DebugBytes();
    private Mark address;
    private @Nullable SourceFile file;
    private int line = 1;
    private int column;
    private boolean isStatement = true;

    LineProgram(DwarfFormat format, Symbol function, Mark start) {
        address = start;
        bytes.add(EXTENDED).addUnsigned(1 + format.addressSize()).add(SET_ADDRESS);
        bytes.add(Expression.of(function), format.addressSize());
    }

    public void add(Mark mark, Row row) {
        if (!row.file.equals(file)) {
            bytes.add(SET_FILE).addFile(row.file);
        }
        if (row.column != column) {
            bytes.add(SET_COLUMN).addUnsigned(row.column);
        }
        if (row.isStatement != isStatement) {
            bytes.add(NEGATE_STATEMENT);
        }
        if (row.endsPrologue) {
            bytes.add(SET_PROLOGUE_END);
        }
        advance(mark.distanceFrom(address), (long) row.line - line);
        address = mark;
        file = row.file;
        line = row.line;
        column = row.column;
        isStatement = row.isStatement;
    }

    /** Adds a row, by a special opcode that takes in as much of the two steps as it can. */
    private void advance(Expression distance, long lines) {
        boolean isNear = lines >= LINE_BASE && lines < LINE_BASE + LINE_RANGE;
        if (!isNear) {
            bytes.add(ADVANCE_LINE).addSigned(lines);
        }
        int opcode = FIRST_SPECIAL + (isNear ? (int) lines : 0) - LINE_BASE;
        if (distance.isConstant()
                && distance.addend() >= 0
                && distance.addend() <= (LAST_SPECIAL - opcode) / LINE_RANGE) {
            bytes.add(opcode + (int) distance.addend() * LINE_RANGE);
        } else {
            bytes.add(ADVANCE_ADDRESS).addUnsigned(distance);
            bytes.add(opcode);
        }
    }

    public void end(Mark end) {
        bytes.add(ADVANCE_ADDRESS).addUnsigned(end.distanceFrom(address));
        bytes.add(EXTENDED).add(1).add(END_SEQUENCE);
    }
}
