package dev.lathe.builder;

import dev.lathe.diagnostic.CompileException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;

/** Turns the reader's diagnostics, which are about input, into exceptions about the call that is being made. */
final class Misuse {
    private Misuse() {}

    static <T> T checked(Supplier<T> step) {
        try {
            return step.get();
        } catch (CompileException diagnostic) {
            throw new IllegalArgumentException(diagnostic.reason(), diagnostic);
        }
    }

    static void check(Runnable step) {
        checked(() -> {
            step.run();
            return Boolean.TRUE;
        });
    }

    /** Each {@code {}} in the reason stands for one of the parts, which are only spelled if there is a misuse. */
    static void require(boolean condition, String reason, Object... parts) {
        if (!condition) {
            String[] pieces = reason.split("\\{}", -1);
            StringBuilder message = new StringBuilder(pieces[0]);
            for (int index = 0; index < parts.length; index++) {
                message.append(parts[index]).append(pieces[index + 1]);
            }
            throw new IllegalArgumentException(message.toString());
        }
    }

    /** Text as IR holds it: one byte of its UTF-8 in each {@code char}. */
    static String bytesOf(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }
}
