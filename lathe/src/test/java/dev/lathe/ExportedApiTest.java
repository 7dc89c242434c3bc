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
import java.util.regex.MatchResult;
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
    private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");

    @Test
    void exportsExactlyWhatIsPromised() throws IOException, ClassNotFoundException {
        List<String> exported = new ArrayList<>();
        String module = Files.readString(SOURCES.resolve("module-info.java"));
        for (MatchResult export : EXPORT.matcher(module).results().toList()) {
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
                String type = name + "." + file.replace(".java", "");
                describe(Class.forName(type, false, ExportedApiTest.class.getClassLoader()), lines);
            }
        }
    }

    private static void describe(Class<?> type, List<String> lines) {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        Class<?> parent = type.getSuperclass();
        String prefix = type.getName() + ": ";
        lines.add(prefix + type.toGenericString() + (parent == null ? "" : " extends " + parent.getName()));
        Stream.of(
                        visible(type.getDeclaredConstructors()).map(Constructor::toGenericString),
                        visible(type.getDeclaredMethods()).map(Method::toGenericString),
                        visible(type.getDeclaredFields()).map(Field::toGenericString))
                .flatMap(members -> members)
                .forEach(member -> lines.add(prefix + member));
        Arrays.stream(type.getDeclaredClasses()).forEach(nested -> describe(nested, lines));
    }

    private static <T extends Member> Stream<T> visible(T[] members) {
        return Arrays.stream(members).filter(ExportedApiTest::isVisible);
    }

    private static boolean isVisible(Member member) {
        return !member.isSynthetic()
                && (Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers()));
    }
}
