package dev.lathe.ir.debug;

import dev.lathe.ir.Metadata;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code DIExpression}: how a variable, or a fragment of it, follows from the values of a record.
 *
 * @param words the operations with their operands, but for the fragment; an unknown name is -1
 * @param offset in bits
 * @param size in bits; 0 for the whole variable
 */
public record DebugExpression(List<Long> words, long offset, long size) {
    public static final DebugExpression EMPTY = new DebugExpression(List.of(), 0, 0);

    // The operations that LLVM adds to DWARF's.
    public static final int CONVERT = 0x1001;
    public static final int TAG_OFFSET = 0x1002;
    public static final int ARGUMENT = 0x1005;
    public static final int EXTRACT_SIGNED = 0x1006;
    public static final int EXTRACT_UNSIGNED = 0x1007;
    private static final int FRAGMENT = 0x1000;

    // Those of DWARF's own that have an operand.
    private static final int UNSIGNED_CONSTANT = 0x10;
    private static final int SIGNED_CONSTANT = 0x11;
    private static final int PLUS_CONSTANT = 0x23;
    private static final int DEREFERENCE_SIZE = 0x94;

    public static DebugExpression of(Metadata.Node node) {
        List<Metadata> operands = node.operands();
        if (operands.isEmpty()) {
            return EMPTY;
        }
        List<Long> words = new ArrayList<>(operands.size());
        for (Metadata operand : operands) {
            words.add(DebugFields.numberOf(operand, -1));
        }
        for (int index = 0; index < words.size(); index += 1 + operandCount(words.get(index))) {
            if (words.get(index) == FRAGMENT && index + 1 + operandCount(FRAGMENT) == words.size()) {
                return new DebugExpression(words.subList(0, index), words.get(index + 1), words.get(index + 2));
            }
        }
        return new DebugExpression(words, 0, 0);
    }

    /** How many words follow an operation. */
    public static int operandCount(long operation) {
        return switch ((int) operation) {
            case FRAGMENT, CONVERT, EXTRACT_SIGNED, EXTRACT_UNSIGNED -> 2;
            case UNSIGNED_CONSTANT, SIGNED_CONSTANT, PLUS_CONSTANT, DEREFERENCE_SIZE, TAG_OFFSET, ARGUMENT -> 1;
            default -> 0;
        };
    }
}
