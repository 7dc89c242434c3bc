package dev.lathe.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the code in the manual as a reader would, in a folder that holds the files which the pages name. The commands that
 * build Lathe are {@code ReleaseTest}'s to run.
 */
class ManualTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern BLOCK = Pattern.compile("^```(\\w*)\\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern BUILDS_LATHE = Pattern.compile("\\./check|/run\\b|release/build|lathe-VERSION");

    /** These pages quote a target's source, where the others show a user's. */
    private static final Set<String> QUOTING_PAGES = Set.of("adding-a-target.md", "legalization.md");

    /** What the Java in the manual takes as given. A block that declares one of these names hides it. */
    private static final String JAVA_FRAME = """
            import dev.lathe.*;
            import dev.lathe.builder.*;
            import dev.lathe.jit.*;
            import dev.lathe.stackmap.*;
            import java.nio.ByteBuffer;
            import java.nio.file.*;

            public class Manual {
                ModuleBuilder module = new ModuleBuilder("given");
                String triple = "nvptx64-nvidia-cuda";
                ByteBuffer section = ByteBuffer.wrap(Files.readAllBytes(Path.of("stackmaps.bin")));
                long returnAddress = StackMaps.parse(section.duplicate()).sites().getFirst().address();

                Manual() throws Exception {}

                public static void main(String[] arguments) throws Throwable {
                    CALLS
                }
                METHODS
            }
            """;

    private static final String PROGRAM = """
            int puts(const char *);
            int parse(int x) { return x + 1; }
            int scan(int x) { return x - 1; }
            int main(void) { return puts("hello") < 0; }
            """;

    private static final String KERNEL = """
            extern "C" __attribute__((global)) void saxpy(float a, const float *x, float *y) {
                y[__nvvm_read_ptx_sreg_tid_x()] += a * x[__nvvm_read_ptx_sreg_tid_x()];
            }
            """;

    private static final String AMD_KERNEL = """
            target triple = "amdgcn-amd-amdhsa"
            define amdgpu_kernel void @clear(ptr addrspace(1) %word) {
              store i32 0, ptr addrspace(1) %word
              ret void
            }
            """;

    private static final String COLLECTED = """
            declare void @poll()
            define ptr addrspace(1) @keep(ptr addrspace(1) %object) gc "statepoint-example" {
              call void @poll()
              ret ptr addrspace(1) %object
            }
            """;

    private record Listing(Path page, String text) {}

    @TempDir
    Path folder;

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .toList();
        }
    }

    private static List<Listing> blocksIn(String language) throws IOException {
        List<Listing> blocks = new ArrayList<>();
        for (Path page : pages()) {
            BLOCK.matcher(Files.readString(page))
                    .results()
                    .filter(block -> block.group(1).equals(language))
                    .forEach(block -> blocks.add(new Listing(page.getFileName(), block.group(2))));
        }
        assertThat(blocks).isNotEmpty();
        return blocks;
    }

    @Test
    void theIrCompiles() throws IOException {
        for (Listing block : blocksIn("llvm")) {
            Path file = Files.writeString(folder.resolve(block.page() + ".ll"), block.text());
            Commands.lathe(file, "-verify-machineinstrs", "-filetype=null").orFail();
        }
    }

    @Test
    void theJavaRuns() throws IOException {
        writeInputs();
        StringBuilder calls = new StringBuilder();
        StringBuilder methods = new StringBuilder();
        for (Listing block : blocksIn("java")) {
            if (!QUOTING_PAGES.contains(block.page().toString())) {
                String name = "block" + calls.length();
                calls.append("new Manual().%s();\n".formatted(name));
                methods.append("void %s() throws Throwable {\n%s}\n".formatted(name, block.text()));
            }
        }
        Path source = Files.writeString(
                folder.resolve("Manual.java"),
                JAVA_FRAME.replace("CALLS", calls).replace("METHODS", methods));
        String classes = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classes, source.toString());
        assertThat(status).isZero();
        String printed =
                Commands.toolIn(folder, java(), "--enable-native-access=ALL-UNNAMED", "-cp", classes + ":.", "Manual");
        assertThat(printed).startsWith("25\n");
    }

    @TestFactory
    Stream<DynamicTest> theCommandsRun() throws IOException {
        writeInputs();
        writeCommands();
        return blocksIn("sh").stream()
                .filter(block -> !BUILDS_LATHE.matcher(block.text()).find())
                .map(block -> dynamicTest(block.page().toString(), () -> runScript(block.text())));
    }

    @Test
    void theMakefileBuildsAProgram() throws IOException {
        writeInputs();
        writeCommands();
        Files.writeString(
                folder.resolve("Makefile"), blocksIn("make").getFirst().text());
        assertThat(runScript("rm program.ll; make --silent && ./program")).isEqualTo("hello\n");
    }

    @Test
    void theLinksLeadSomewhere() throws IOException {
        for (Path page : pages()) {
            String prose = BLOCK.matcher(Files.readString(page)).replaceAll("").replaceAll("`[^`]*`", "");
            for (var link : LINK.matcher(prose).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(anchorsOf(target)).as("a link in %s", page).contains(link.group(2));
                }
            }
        }
    }

    @Test
    void theDependencyHasTheVersionOfTheBuild() throws IOException {
        Matcher version = Pattern.compile("<version>.*</version>").matcher(Files.readString(ROOT.resolve("pom.xml")));
        assertThat(version.find()).isTrue();
        assertThat(blocksIn("xml").getFirst().text()).contains(version.group());
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(ROOT.resolve("README.md"));
        for (Path page : pages().stream().skip(1).toList()) {
            assertThat(readme).contains("(docs/" + page.getFileName() + ")");
        }
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private void writeInputs() throws IOException {
        Files.writeString(folder.resolve("program.c"), PROGRAM);
        Files.writeString(folder.resolve("saxpy.cu"), KERNEL);
        Files.writeString(folder.resolve("kernel.ll"), AMD_KERNEL);
        Files.writeString(folder.resolve("collected.ll"), COLLECTED);
        for (String name : List.of("a", "b", "c")) {
            Files.writeString(folder.resolve(name + ".ll"), "define void @" + name + "() {\n  ret void\n}\n");
        }
        Files.copy(
                ROOT.resolve("examples/primes.ll"),
                Files.createDirectory(folder.resolve("examples")).resolve("primes.ll"));
        Commands.lathe(folder.resolve("collected.ll"), "-filetype=obj", "-o", folder.resolve("collected.o"))
                .orFail();
        runScript("""
                clang-22 -O2 -S -emit-llvm program.c
                cp program.ll big.ll
                llvm-as-22 program.ll
                llvm-as-22 b.ll
                llvm-objcopy-22 --dump-section .llvm_stackmaps=stackmaps.bin collected.o
                """);
    }

    /** {@code bin/lathe} runs the classes under test, and {@code clang} needs no CUDA toolkit. */
    private void writeCommands() throws IOException {
        Files.createDirectory(folder.resolve("bin"));
        String classes = System.getProperty("java.class.path");
        writeCommand(
                "lathe",
                "'%s' '@%s' -cp '%s' dev.lathe.cli.Main".formatted(java(), ROOT.resolve("bin/jvm-flags"), classes));
        String clang = Commands.tool("bash", "-c", "command -v clang-22").strip()
                + " -nocudainc -nocudalib -Qunused-arguments";
        writeCommand("clang", clang);
        writeCommand("clang-22", clang);
    }

    private void writeCommand(String name, String command) throws IOException {
        Path script =
                Files.writeString(folder.resolve("bin").resolve(name), "#!/bin/sh\nexec " + command + " \"$@\"\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    private String runScript(String script) {
        return Commands.toolIn(folder, "bash", "-eo", "pipefail", "-c", "PATH=$PWD/bin:$PATH\n" + script);
    }

    private static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }
}
