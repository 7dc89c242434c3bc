package dev.lathe.mir;

import java.util.List;

/**
 * The text of {@link Operation#INLINE_ASSEMBLY}, and where its arguments are among the instruction's operands.
 *
 * <p>A register that the text destroys is an early definition that nothing uses, so no other operand gets it.
 *
 * @param arguments what {@code $0}, {@code $1} and so on stand for
 * @param otherClobbers the names of what it destroys that the allocator does not manage
 * @param alignsStack whether the text may make calls, and so needs the stack as a call does
 */
public record AssemblyText(
        String text, boolean intelSyntax, List<Argument> arguments, List<String> otherClobbers, boolean alignsStack)
        implements Attachment {
    /** The code of an argument that is a label of the function. */
    public static final String LABEL_CODE = "!i";

    /**
     * The code of an output that says how the text ended: 0 at its end, and otherwise at that label, counted from 1. The
     * labels of such a statement are its own, and all lead to its end.
     */
    public static final String EXIT_CODE = "!exit";

    /** Directives that can make more bytes than their text suggests. */
    private static final List<String> EXPANDING =
            List.of(".space", ".skip", ".zero", ".fill", ".rep", ".irp", "align", ".macro");

    /** The most bytes that the text can become, at a word for each character; {@code unknown} if there is no telling. */
    public long mostBytes(long unknown) {
        for (String directive : EXPANDING) {
            if (text.contains(directive)) {
                return unknown;
            }
        }
        return (long) text.length() * Integer.BYTES;
    }

    public enum Form {
        REGISTER,
        /** A number, a symbol or a label. */
        IMMEDIATE,
        /** An address, in as many operands as the target's addresses have. */
        MEMORY
    }

    /**
     * One argument.
     *
     * @param code the constraint that it got, of those that were allowed, such as {@code r} or <code>{ax}</code>
     * @param operand the index of its first operand
     * @param bits the size of its value
     * @param isTied whether it is an input that shares its place with an output
     */
    public record Argument(Form form, String code, int operand, int bits, boolean isOutput, boolean isTied) {}
}
