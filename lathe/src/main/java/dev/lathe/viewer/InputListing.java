package dev.lathe.viewer;

import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Source;
import dev.lathe.ir.text.IrPrinter;
import dev.lathe.mir.Instruction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** A function's IR: as it was written if it came as text, and otherwise as the printer has it. */
final class InputListing {
    static final InputListing NONE = new InputListing(List.of());
    static final int NO_LINE = -1;

    private final List<String> lines;

    /** The line of each instruction's place in its source. Only text gives each a place of its own. */
    private final Map<Integer, Integer> lineNumbers = new HashMap<>();

    private InputListing(List<String> lines) {
        this.lines = lines;
    }

    static InputListing of(IrFunction function) {
        TreeSet<Integer> offsets = new TreeSet<>(List.of(function.sourceOffset()));
        for (IrBlock block : function.body().blocks()) {
            for (IrInstruction instruction : block.instructions()) {
                offsets.add(instruction.sourceOffset());
            }
        }
        Source.Excerpt excerpt = function.source().definition(offsets.first(), offsets.last());
        if (excerpt == null) {
            return new InputListing(IrPrinter.print(function).lines().toList());
        }
        InputListing listing = new InputListing(List.of(excerpt.text().split("\n", -1)));
        int start = excerpt.offset();
        for (int line = 0; line < listing.lines.size(); line++) {
            int end = start + listing.lines.get(line).length() + 1;
            for (int offset : offsets.subSet(start, end)) {
                listing.lineNumbers.put(offset, line);
            }
            start = end;
        }
        return listing;
    }

    /** The line that an instruction comes from; none if that is in a callee. */
    int originOf(Instruction instruction) {
        return lineNumbers.getOrDefault(instruction.function().inputOffsetOf(instruction.location()), NO_LINE);
    }

    String json() {
        return Json.array(
                lines.stream().map(line -> Json.string(line.stripTrailing())).toList());
    }
}
