package dev.lathe.emit.assembler;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Instruction;
import dev.lathe.object.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * Fills the operands into the text of inline assembly: {@code $0}, {@code ${0:k}}, {@code $$}, {@code ${:uid}}, and the
 * alternatives {@code $(a$|b$)} for different syntaxes.
 */
public final class OperandSubstitution {
    /** How a machine writes operands. */
    @FunctionalInterface
    public interface Speller {
        /** The text of an argument under a modifier, which may be empty; null if the two do not go together. */
        @Nullable
        String spell(AssemblyText.Argument argument, String modifier);
    }

    private static final int OUTSIDE = -1;

    private final Instruction instruction;
    private final AssemblyText assembly;
    private final String text;
    private final String commentStart;
    private final Speller speller;
    private int position;

    private OperandSubstitution(Instruction instruction, String commentStart, Speller speller) {
        this.instruction = instruction;
        this.commentStart = commentStart;
        this.speller = speller;
        assembly = instruction.attachment(AssemblyText.class);
        text = assembly.text();
    }

    public static String expand(Instruction instruction, String commentStart, Speller speller) {
        return new OperandSubstitution(instruction, commentStart, speller).expand();
    }

    /** A scanner whose diagnostics name both the call and the place in its text. */
    public static AssemblyScanner scanner(Instruction instruction, String text, String commentStart) {
        return new AssemblyScanner(
                () -> instruction.function().source().position(instruction.location()) + ": <inline asm>",
                text,
                commentStart);
    }

    /** A symbol's name, quoted if the assembler would not read it whole. */
    public static String spell(Symbol symbol) {
        String name = symbol.name();
        boolean plain = name.chars().allMatch(next -> next < 0x80 && AssemblyScanner.isWordPart((char) next))
                && !Character.isDigit(name.charAt(0))
                && !name.startsWith("$");
        return plain ? name : '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private String expand() {
        StringBuilder result = new StringBuilder();
        int wanted = assembly.intelSyntax() ? 1 : 0;
        int alternative = OUTSIDE;
        while (position < text.length()) {
            int start = position;
            String piece = "";
            if (accept("$(")) {
                alternative = 0;
            } else if (alternative != OUTSIDE && accept("$|")) {
                alternative++;
            } else if (accept("$)")) {
                alternative = OUTSIDE;
            } else if (accept("$$")) {
                // In Intel syntax, front ends put it before a number that needs no mark.
                piece = assembly.intelSyntax() ? "" : "$";
            } else if (accept("$|")) {
                piece = "|";
            } else {
                piece = accept("$") ? reference(start) : text.substring(start, ++position);
            }
            if (alternative == OUTSIDE || alternative == wanted) {
                result.append(piece);
            }
        }
        return result.toString();
    }

    private boolean accept(String sign) {
        boolean found = text.startsWith(sign, position);
        position += found ? sign.length() : 0;
        return found;
    }

    private String reference(int start) {
        boolean braced = accept("{");
        int digits = position;
        while (position < text.length() && position - digits < 6 && Character.isDigit(text.charAt(position))) {
            position++;
        }
        String number = text.substring(digits, position);
        String modifier = "";
        if (braced) {
            int close = text.indexOf('}', position);
            if (close < 0 || (close > position && !accept(":"))) {
                throw error(start, "expected ${NUMBER} or ${NUMBER:MODIFIER}");
            }
            modifier = text.substring(position, close);
            position = close + 1;
        }
        if (number.isEmpty()) {
            return special(modifier, start);
        }
        int index = Integer.parseInt(number);
        if (index >= assembly.arguments().size()) {
            throw error(start, "there is no operand " + index);
        }
        String spelling = speller.spell(assembly.arguments().get(index), modifier);
        if (spelling == null) {
            throw error(start, "operand " + index + " cannot be written in this way");
        }
        return spelling;
    }

    private String special(String name, int start) {
        return switch (name) {
            // It may be pasted after a digit, so it is all digits, and the fixed width keeps its parts apart.
            case "uid" ->
                (instruction.function().header().number() + 1)
                        + Long.toString(10_000_000_000L + instruction.id()).substring(1);
            case "comment" -> commentStart;
            case "private" -> Symbol.PRIVATE_PREFIX;
            default -> throw error(start, "expected the number of an operand after '$'");
        };
    }

    private InvalidInputException error(int offset, String reason) {
        return scanner(instruction, text, commentStart).errorAt(offset, reason);
    }
}
