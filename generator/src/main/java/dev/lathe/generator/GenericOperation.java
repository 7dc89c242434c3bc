package dev.lathe.generator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A constant of the product's {@code Operation} enum. The generator runs before that is compiled, so it reads the
 * source, which stays the one place where generic operations are listed.
 */
record GenericOperation(String constant, String mnemonic, String shape, boolean commutes) {
    private static final String SOURCE = "dev/lathe/mir/Operation.java";
    private static final Pattern ROW = Pattern.compile("([A-Z_]+)\\(\\s*\"(\\w+)\",\\s*\"([duisf*]*)\",([^)]*)\\)");
    private static final Set<String> LEAVES =
            Set.of("constant", "wide_constant", "vector_constant", "symbol_address", "frame_address", "undefined");

    /** All operations, by mnemonic. */
    static Map<String, GenericOperation> readAll(Path sourceRoot) {
        try {
            return ROW.matcher(Files.readString(sourceRoot.resolve(SOURCE)))
                    .results()
                    .map(row -> new GenericOperation(
                            row.group(1),
                            row.group(2),
                            row.group(3),
                            row.group(4).contains("COMMUTES")))
                    .collect(Collectors.toMap(GenericOperation::mnemonic, operation -> operation));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    String java() {
        return "Operation." + constant;
    }

    int definitionCount() {
        return shape.lastIndexOf('d') + 1;
    }

    /** The letters of the operands that are not definitions, without a final star. */
    String sources() {
        return shape.substring(definitionCount()).replace("*", "");
    }

    boolean isOpenEnded() {
        return shape.endsWith("*");
    }

    boolean isLeaf() {
        return LEAVES.contains(mnemonic);
    }

    /** The Java for the ordinal of the predicate that a comparison spells this way, if it is one. */
    @Nullable
    String predicate(String spelling) {
        String upper = spelling.toUpperCase(Locale.ROOT);
        if (mnemonic.equals("icmp") && spelling.matches("eq|ne|[us][gl][te]")) {
            return "Predicate." + upper + ".ordinal()";
        }
        boolean isFloat = mnemonic.equals("fcmp") && spelling.matches("[ou](eq|ne|[gl][te])|ord|uno");
        return isFloat ? "Predicate.FLOAT_" + upper + ".ordinal()" : null;
    }
}
