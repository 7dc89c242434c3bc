package dev.lathe.mirtext;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Flags;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The words and quoting that the printer and the parser share. */
final class Spelling {
    static final int VERSION = 1;

    /** The names of the instruction flags from bit 16 on. */
    private static final List<String> INSTRUCTION_FLAGS =
            List.of("ends_block", "pinned", "zero_is_poison", "always_inline", "unpredictable");

    private static final int FIRST_INSTRUCTION_FLAG = Integer.numberOfTrailingZeros(InstructionFlags.ENDS_BLOCK);

    private Spelling() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static String flag(int bit) {
        if (bit < Flags.SPELLINGS.size()) {
            return Flags.SPELLINGS.get(bit);
        }
        int index = bit - FIRST_INSTRUCTION_FLAG;
        return index >= 0 && index < INSTRUCTION_FLAGS.size() ? INSTRUCTION_FLAGS.get(index) : "flag" + bit;
    }

    /** The bit of the flag with this name, or -1. */
    static int flagNamed(String name) {
        for (int bit = 0; bit < Integer.SIZE; bit++) {
            if (flag(bit).equals(name)) {
                return bit;
            }
        }
        return -1;
    }

    /** The word for an immediate that stands for a predicate, an ordering or the like; null for a mere number. */
    static @Nullable String immediate(Operation operation, int index, long value) {
        if (value < 0 || value >= Operation.values().length) {
            return null;
        }
        int ordinal = (int) value;
        return switch (operation) {
            case COMPARE, FLOAT_COMPARE -> index == 3 ? predicate(operation, ordinal) : null;
            case ATOMIC_UPDATE -> index == 3 ? constant(AtomicUpdate.values(), ordinal) : null;
            case FENCE -> index == 0 ? constant(Ordering.values(), ordinal) : null;
            case REDUCE -> index == 2 ? Operation.ofOrdinal(ordinal).mnemonic() : null;
            default -> null;
        };
    }

    private static @Nullable String predicate(Operation operation, int ordinal) {
        boolean fits = ordinal < Predicate.values().length
                && Predicate.ofOrdinal(ordinal).isFloat() == (operation == Operation.FLOAT_COMPARE);
        return fits ? Predicate.ofOrdinal(ordinal).spelling() : null;
    }

    private static @Nullable String constant(Enum<?>[] constants, int ordinal) {
        return ordinal < constants.length ? of(constants[ordinal]) : null;
    }

    static boolean isWordCharacter(int character) {
        return character < 128 && (Character.isLetterOrDigit(character) || character == '_' || character == '.');
    }

    /** The text itself if it is one word, else in quotes. */
    static String name(String text) {
        return !text.isEmpty() && text.chars().allMatch(Spelling::isWordCharacter) ? text : quoted(text);
    }

    static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character < ' ' || character > '~' || character == '"' || character == '\\') {
                quoted.append('\\').append(HexFormat.of().toHexDigits((byte) character));
            } else {
                quoted.append(character);
            }
        }
        return quoted.append('"').toString();
    }

    static String offset(long offset) {
        return offset == 0 ? "" : (offset > 0 ? "+" : "") + offset;
    }

    /** {@code @name}, and in braces whatever sets it apart from an external symbol or a private label. */
    static String symbol(Symbol symbol, SymbolModifier modifier) {
        List<String> marks = new ArrayList<>();
        if (symbol.direct() != symbol.name().startsWith(Symbol.PRIVATE_PREFIX)) {
            marks.add(symbol.direct() ? "direct" : "indirect");
        }
        if (symbol.mayBeNull()) {
            marks.add("weak");
        }
        if (symbol.threadModel() != Symbol.ThreadModel.NONE) {
            marks.add(of(symbol.threadModel()));
        }
        if (modifier != SymbolModifier.NONE) {
            marks.add(of(modifier));
        }
        return "@" + name(symbol.name()) + marks(marks);
    }

    static String marks(List<String> marks) {
        return marks.isEmpty() ? "" : "{" + String.join(" ", marks) + "}";
    }
}
