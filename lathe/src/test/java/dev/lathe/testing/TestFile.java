package dev.lathe.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A test that is a file. Its directives are comment lines such as {@code ; flags: -O1}. */
record TestFile(Path path, String name, String text) {
    private static final Pattern DIRECTIVE = Pattern.compile("(?m)^; ([a-z]+):");
    private static final Set<String> DIRECTIVES = Set.of(
            "flags", "targets", "host", "with", "library", "link", "output", "signal", "lathe", "keep", "drop",
            "through");

    /** A misspelled directive would pass for a comment, and what it asks for would go unchecked. */
    TestFile {
        for (Matcher directive = DIRECTIVE.matcher(text); directive.find(); ) {
            if (!DIRECTIVES.contains(directive.group(1))) {
                throw new IllegalArgumentException(name + " has the unknown directive '" + directive.group() + "'");
            }
        }
    }

    /** The tests under a folder, or those whose path matches the system property {@code lathe.only}. */
    static List<TestFile> under(Path root) throws IOException {
        Pattern wanted = Pattern.compile(System.getProperty("lathe.only", ""));
        List<TestFile> files = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted().toList()) {
                String name = root.relativize(path).toString();
                // Files that tests take as further inputs lie in folders of this name.
                boolean isInput = name.contains("inputs/");
                if ((name.endsWith(".ll") || name.endsWith(".mir"))
                        && !isInput
                        && wanted.matcher(name).find()) {
                    files.add(new TestFile(path, name, Files.readString(path, StandardCharsets.ISO_8859_1)));
                }
            }
        }
        return files;
    }

    /** What follows each occurrence of a directive. */
    List<String> all(String directive) {
        String prefix = "; " + directive + ":";
        return text.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()).replaceFirst("^ ", ""))
                .toList();
    }

    /** The words of all occurrences of a directive. */
    List<String> wordsOf(String directive) {
        return arguments(String.join(" ", all(directive)));
    }

    /** Cuts a line into words, in which {@code %S} stands for the folder of the test. */
    List<String> arguments(String line) {
        String folder = path.toAbsolutePath().getParent().toString();
        return Commands.split(line).stream()
                .map(word -> word.replace("%S", folder))
                .toList();
    }
}
