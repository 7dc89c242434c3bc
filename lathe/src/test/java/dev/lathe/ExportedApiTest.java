package dev.lathe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What is exported is promised for good, so every change to it must also be made in {@code api.txt}: by {@code ./check
 * --update} for an addition, and never for a removal.
 */
final class ExportedApiTest {
    private static final Path SOURCES = Path.of("src/main/java");
    private static final Path PROMISED = Path.of("src/test/api.txt");

    @Test
    void exportsExactlyWhatIsPromised() throws IOException, ClassNotFoundException {
        List<String> exported = new ArrayList<>();
        for (Matcher export = Pattern.compile("exports ([\\w.]+);")
                        .matcher(Files.readString(SOURCES.resolve("module-info.java")));
                export.find(); ) {
            describePackage(export.group(1), exported);
        }
        Collections.sort(exported);
        assertThat(exported).containsAll(Files.readAllLines(PROMISED));
        if (Boolean.getBoolean("lathe.update")) {
            Files.write(PROMISED, exported);
        }
        assertThat(exported).containsExactlyElementsOf(Files.readAllLines(PROMISED));
    }

    private static void describePackage(String name, List<String> lines) throws IOException, ClassNotFoundException {
        try (Stream<Path> files = Files.list(SOURCES.resolve(name.replace('.', '/')))) {
            for (String file : files.map(path -> path.getFileName().toString())
                    .filter(file -> file.matches("\\w+\\.java"))
                    .toList()) {
                describe(
                        Class.forName(
                                name + "." + file.replace(".java", ""), false, ExportedApiTest.class.getClassLoader()),
                        lines);
            }
        }
    }

    private static void describe(Class<?> type, List<String> lines) {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        lines.add(type.getName() + ": " + type.toGenericString()
                + (type.getSuperclass() == null
                        ? ""
                        : " extends " + type.getSuperclass().getName()));
        Arrays.stream(type.getDeclaredConstructors())
                .filter(ExportedApiTest::isVisible)
                .map(Constructor::toGenericString)
                .forEach(text -> lines.add(type.getName() + ": " + text));
        Arrays.stream(type.getDeclaredMethods())
                .filter(ExportedApiTest::isVisible)
                .map(Method::toGenericString)
                .forEach(text -> lines.add(type.getName() + ": " + text));
        Arrays.stream(type.getDeclaredFields())
                .filter(ExportedApiTest::isVisible)
                .map(Field::toGenericString)
                .forEach(text -> lines.add(type.getName() + ": " + text));
        Arrays.stream(type.getDeclaredClasses()).forEach(nested -> describe(nested, lines));
    }

    private static boolean isVisible(Member member) {
        return !member.isSynthetic()
                && (Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers()));
    }
}
