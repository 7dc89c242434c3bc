package dev.lathe.generator;

/** A mistake in a description, with its file and line. */
final class DescriptionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DescriptionException(String file, int line, String reason) {
        super(file + ":" + line + ": error: " + reason);
    }
}
