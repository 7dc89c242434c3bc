package dev.lathe.testing;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** How a command ended, and what it wrote. */
@SuppressWarnings("ArrayRecordComponent") // The output may be an object file.
public record Outcome(List<String> command, int status, byte[] outputBytes, String errors) {
    public String output() {
        return new String(outputBytes, StandardCharsets.UTF_8);
    }

    /** Fails the test unless the status is 0. */
    public Outcome orFail() {
        if (status != 0) {
            throw new AssertionError(this);
        }
        return this;
    }

    @Override
    public String toString() {
        return String.join(" ", command) + "\nended with status " + status + "\n" + errors;
    }
}
