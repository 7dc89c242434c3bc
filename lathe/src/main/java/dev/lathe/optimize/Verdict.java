package dev.lathe.optimize;

/** What is known of a condition. */
enum Verdict {
    TRUE,
    FALSE,
    UNKNOWN;

    static Verdict of(boolean holds) {
        return holds ? TRUE : FALSE;
    }
}
