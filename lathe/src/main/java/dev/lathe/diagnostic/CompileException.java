package dev.lathe.diagnostic;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A compilation ended without code. */
public abstract sealed class CompileException extends RuntimeException
        permits InvalidInputException, UnsupportedInputException, InternalFaultException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private @Nullable Position position;

    CompileException(@Nullable Position position, String reason, @Nullable Throwable cause) {
        super(reason, cause);
        this.position = position;
        this.reason = reason;
    }

    /** What went wrong, without the position. */
    public String reason() {
        return reason;
    }

    /** Where in the input it went wrong, if that is known. */
    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }

    /** Supplies the position if there is none yet, since the code that finds a fault often cannot tell it. */
    public CompileException orAt(Position fallback) {
        if (position == null) {
            position = fallback;
        }
        return this;
    }

    /** {@code file:line:column: error: reason}, followed by the line and a caret where there is one. */
    @Override
    public String getMessage() {
        if (position == null) {
            return "error: " + reason;
        }
        String headline = position + ": error: " + reason;
        return position.lineText().isEmpty()
                ? headline
                : headline + "\n" + position.lineText() + "\n" + caret(position);
    }

    private static String caret(Position position) {
        String line = position.lineText();
        StringBuilder caret = new StringBuilder();
        for (int index = 0; index < Math.min(position.column() - 1, line.length()); index++) {
            caret.append(line.charAt(index) == '\t' ? '\t' : ' ');
        }
        return caret.append('^').toString();
    }
}
