package dev.lathe.diagnostic;

import org.jspecify.annotations.Nullable;

/** The input is valid, but Lathe cannot compile it. */
public final class UnsupportedInputException extends CompileException {
    private static final long serialVersionUID = 1;

    /** Makes a diagnostic, whose position may be unknown. */
    @SuppressWarnings("exports") // Users need not have JSpecify to compile against this.
    public UnsupportedInputException(@Nullable Position position, String reason) {
        super(position, reason, null);
    }
}
