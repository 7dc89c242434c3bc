package dev.lathe;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The build rewrites the class files, and the JVM verifies only those that a run reaches. */
class RewrittenClassesTest {
    @Test
    void theJvmAcceptsEveryClass() throws Exception {
        Path folder = Path.of(Compiler.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        assertThat(folder).hasFileName("optimized-classes");
        List<String> names;
        try (Stream<Path> files = Files.walk(folder)) {
            names = files.map(file -> folder.relativize(file).toString())
                    .filter(name -> name.endsWith(".class") && !name.endsWith("-info.class"))
                    .map(name -> name.replace(".class", "").replace('/', '.'))
                    .toList();
        }
        assertThat(names).contains(Compiler.class.getName());
        for (String name : names) {
            // Initializing a class links it, which runs the verifier.
            assertThat(Class.forName(name).getName()).isEqualTo(name);
        }
    }
}
