package dev.lathe.emit.debug;

import dev.lathe.ir.debug.DebugExpression;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.mir.debug.Assignment;
import dev.lathe.mir.debug.Quantity;
import dev.lathe.mir.debug.SourceVariable;
import dev.lathe.mir.debug.SourceVariables;
import dev.lathe.mir.debug.VariablePart;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DwarfFormat;
import dev.lathe.object.dwarf.DwarfOperation;
import dev.lathe.support.Bits;
import dev.lathe.support.IntTrie;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says in DWARF where a variable is, from the assignments of its parts and the places of their values. */
final class LocationWriter {
    private static final List<Long> ONLY_ARGUMENT = List.of((long) DebugExpression.ARGUMENT, 0L);

    private final DwarfFormat format;
    private final SourceVariables variables;
    private final QuantityWriter quantities;

    LocationWriter(DwarfFormat format, SourceVariables variables, QuantityWriter quantities) {
        this.format = format;
        this.variables = variables;
        this.quantities = quantities;
    }

    /** Null if no part of it is anywhere. */
    @Nullable
    DebugBytes locate(SourceVariable variable, IntTrie assignments) {
        List<VariablePart> parts = variable.parts();
        Assignment whole = null;
        boolean isCut = false;
        for (int index = 0; index < parts.size(); index++) {
            VariablePart part = parts.get(index);
            int number = assignments.get(part.number());
            if (part.size() == 0 && (number != 0 || whole == null)) {
                whole = number != 0 ? variables.assignment(number) : part.home();
            }
            isCut |= part.size() != 0 && (number != 0 || part.home() != null);
        }
        if (isCut || (whole != null && joinedValueOf(whole) != null)) {
            return locatePieces(variable, assignments);
        }
        return whole == null ? null : locate(whole, 0);
    }

    private @Nullable DebugBytes locatePieces(SourceVariable variable, IntTrie assignments) {
        Pieces pieces = new Pieces();
        long wholeSize = TypeFacts.sizeOf(DebugFields.node(variable.occurrence().node(), "type"));
        for (VariablePart part : variable.parts()) {
            int number = assignments.get(part.number());
            if (number != 0) {
                addPieces(pieces, variables.assignment(number), part.size() != 0 ? part.size() : wholeSize);
            }
        }
        for (VariablePart part : variable.parts()) {
            Assignment home = part.home();
            if (home != null) {
                for (long[] gap : pieces.gapsWithin(part.offset(), part.size() != 0 ? part.size() : wholeSize)) {
                    long distance = gap[0] - part.offset();
                    add(pieces, gap[0], gap[1], distance % Byte.SIZE == 0 ? locate(home, distance / Byte.SIZE) : null);
                }
            }
        }
        return pieces.join(format);
    }

    private static void add(Pieces pieces, long offset, long size, @Nullable DebugBytes location) {
        pieces.add(offset, size, location != null ? location : new DebugBytes(0));
    }

    private void addPieces(Pieces pieces, Assignment assignment, long size) {
        Quantity joined = joinedValueOf(assignment);
        long offset = assignment.part().offset();
        if (joined != null) {
            addPieces(pieces, joined, offset, offset + (size != 0 ? size : joined.bits()));
        } else {
            add(pieces, offset, size, locate(assignment, 0));
        }
    }

    private void addPieces(Pieces pieces, Quantity quantity, long offset, long end) {
        if (quantity instanceof Quantity.Joined joined) {
            long next = offset;
            for (Quantity part : joined.parts()) {
                addPieces(pieces, part, next, end);
                next += part.bits();
            }
        } else {
            StackCode code = quantities.newCode();
            long size = Math.min(Bits.alignUp(quantity.bits(), Byte.SIZE), end - offset);
            add(pieces, offset, size, quantities.locate(quantity, code) ? code.bytes : null);
        }
    }

    private static boolean isPlainValue(Assignment assignment) {
        List<Long> words = assignment.expression().words();
        boolean isEmpty = words.isEmpty() || (words.size() == 1 && words.getFirst() == DwarfOperation.STACK_VALUE);
        return !assignment.inMemory() && assignment.operands().size() == 1 && (isEmpty || words.equals(ONLY_ARGUMENT));
    }

    private static @Nullable Quantity joinedValueOf(Assignment assignment) {
        return isPlainValue(assignment) && assignment.operands().getFirst() instanceof Quantity.Joined joined
                ? joined
                : null;
    }

    /** {@code skipped} counts bytes from the start of an assignment that is in memory. */
    private @Nullable DebugBytes locate(Assignment assignment, long skipped) {
        StackCode code = quantities.newCode();
        boolean isFound = isPlainValue(assignment)
                ? quantities.locate(assignment.operands().getFirst(), code)
                : compute(assignment, code);
        if (skipped != 0) {
            code.bytes.add(DwarfOperation.PLUS_CONSTANT).addUnsigned(skipped);
        }
        return isFound && code.bytes.size() > 0 ? code.bytes : null;
    }

    /** An expression gives an address unless it ends by saying otherwise, so a last load is left to the debugger. */
    private boolean compute(Assignment assignment, StackCode code) {
        List<Quantity> operands = assignment.operands();
        List<Long> words = assignment.expression().words();
        StackCode.Operands pusher = index -> index >= 0
                && index < operands.size()
                && quantities.pushExtended(operands.get((int) index), false, code);
        boolean namesOperands = false;
        int last = 0;
        for (int index = 0; index < words.size(); index += 1 + DebugExpression.operandCount(words.get(index))) {
            namesOperands |= words.get(index) == DebugExpression.ARGUMENT;
            last = index;
        }
        boolean endsInLoad =
                !assignment.inMemory() && !words.isEmpty() && words.get(last) == DwarfOperation.DEREFERENCE;
        return (namesOperands || operands.isEmpty() || pusher.push(0))
                && code.addExpression(endsInLoad ? words.subList(0, last) : words, pusher);
    }
}
