package dev.lathe.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Compiles, links and runs each program under {@code src/test/run}. See {@code docs/testing.md}. */
@Execution(ExecutionMode.CONCURRENT)
final class RunFilesTest {
    private static final List<String> FIXED_FLAGS = List.of("-verify-machineinstrs", "-relocation-model=pic");
    private static final int SIGNALLED = 128;
    private static final Map<String, Integer> SIGNALS =
            Map.of("ILL", 4, "TRAP", 5, "ABRT", 6, "BUS", 7, "FPE", 8, "SEGV", 11);

    record Build(String level, boolean viaAssembly) {
        Path compile(TestTarget target, Path object, List<String> flags, Path source) {
            return target.compile(object, viaAssembly, FIXED_FLAGS, level, flags, source);
        }
    }

    static final List<Build> BUILDS = List.of(new Build("-O0", false), new Build("-O2", false), new Build("-O2", true));

    @TestFactory
    List<DynamicTest> programs() throws IOException {
        List<TestFile> all = TestFile.under(Path.of("src/test/run"));
        List<DynamicTest> tests = new ArrayList<>();
        for (TestTarget target : TestTarget.chosen()) {
            List<TestFile> files =
                    all.stream().filter(file -> isFor(file, target)).toList();
            ProgramBatch batch = new ProgramBatch(
                    target, files.stream().filter(ProgramBatch::admits).toList());
            for (TestFile file : files) {
                String name = file.name() + " " + target.label();
                if (ProgramBatch.admits(file)) {
                    tests.add(DynamicTest.dynamicTest(
                            name,
                            () -> assertThat(batch.faultsOf(file)).as(name).isEmpty()));
                    continue;
                }
                for (List<String> flags : variants(file, target)) {
                    tests.add(DynamicTest.dynamicTest(name + " " + flags, () -> check(file, target, flags)));
                }
            }
        }
        return tests;
    }

    private static boolean isFor(TestFile file, TestTarget target) {
        List<TestTarget> targets =
                file.wordsOf("targets").stream().map(TestTarget::labelled).toList();
        return targets.isEmpty() || targets.contains(target);
    }

    /** A line of flags that starts with a target's label and a colon is only for that target. */
    private static List<List<String>> variants(TestFile file, TestTarget target) {
        List<List<String>> variants = new ArrayList<>();
        for (String line : file.all("flags").isEmpty() ? List.of("") : file.all("flags")) {
            List<String> words = file.arguments(line);
            if (words.isEmpty() || !words.getFirst().endsWith(":")) {
                variants.add(words);
            } else if (TestTarget.labelled(words.getFirst().replace(":", "")) == target) {
                variants.add(words.subList(1, words.size()));
            }
        }
        return variants;
    }

    private static void check(TestFile file, TestTarget target, List<String> flags) throws IOException {
        assumeTrue(
                target.isEmulated() || hostHas(file.wordsOf("host")),
                "this processor lacks a feature that the test needs");
        try (Scratch scratch = new Scratch()) {
            List<Path> companions = buildCompanions(file, target, scratch);
            boolean cxx = file.wordsOf("with").stream().anyMatch(name -> name.endsWith(".cpp"));
            for (Build build : BUILDS) {
                Path object = build.compile(target, scratch.file("test.o"), flags, file.path());
                Path program = target.link(scratch.file("program"), cxx, object, companions, file.wordsOf("link"));
                checkOutcome(
                        file, target.execute(program), file.name() + " " + target.label() + " " + flags + " " + build);
            }
        }
    }

    private static boolean hostHas(List<String> features) throws IOException {
        return features.isEmpty()
                || Commands.split(Files.readString(Path.of("/proc/cpuinfo"))).containsAll(features);
    }

    private static List<Path> buildCompanions(TestFile file, TestTarget target, Scratch scratch) {
        List<Path> built = new ArrayList<>();
        for (boolean shared : List.of(false, true)) {
            for (String name : file.wordsOf(shared ? "library" : "with")) {
                Path output = scratch.file("companion" + built.size() + (shared ? ".so" : ".o"));
                List<String> kind = shared ? List.of("-shared", "-fuse-ld=lld") : List.of("-c");
                Path source = file.path().resolveSibling(name);
                Commands.tool(target.clang(name.endsWith(".cpp")), "-O1", "-fPIC", kind, source, "-o", output);
                built.add(output);
            }
        }
        return built;
    }

    private static void checkOutcome(TestFile file, Outcome outcome, String description) {
        List<String> signal = file.wordsOf("signal");
        int expected = signal.isEmpty() ? 0 : SIGNALLED + SIGNALS.get(signal.getFirst());
        assertThat(outcome.status())
                .as("exit status of %s%n%s%s", description, outcome.output(), outcome.errors())
                .isEqualTo(expected);
        if (!file.all("output").isEmpty()) {
            assertThat(outcome.output().lines().toList())
                    .as("output of %s", description)
                    .isEqualTo(file.all("output"));
        }
    }
}
