package dev.lathe.diagnostic;

import org.jspecify.annotations.Nullable;

/** The input is malformed, or breaks a rule of its language. */
public final class InvalidInputException extends CompileException {
    private static final long serialVersionUID = 1;

    /** Makes a diagnostic, whose position may be unknown. */
    @SuppressWarnings("exports") // Users need not have JSpecify to compile against this.
    public InvalidInputException(@Nullable Position position, String reason) {
        super(position, reason, null);
    }
}
