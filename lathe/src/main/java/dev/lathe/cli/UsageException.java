package dev.lathe.cli;

/** The command line is wrong, or names a file that cannot be read or written. */
final class UsageException extends Exception {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
        super(message);
    }
}
