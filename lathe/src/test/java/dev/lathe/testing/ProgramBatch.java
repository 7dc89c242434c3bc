package dev.lathe.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs many self-checking programs from one executable, since linking and starting an emulator cost more than all else.
 * Each program's definitions get a prefix, and a driver runs each {@code main} in a process of its own.
 */
final class ProgramBatch {
    private static final Path DRIVER = Path.of("src/test/c/batch-driver.c");
    private static final Pattern DEFINITION =
            Pattern.compile("(?m)^(?:define [^@]*@([\\w.]+)\\(|@([\\w.]+) = (?!external|extern_weak))");
    private static final Pattern GLOBAL = Pattern.compile("@([\\w.]+)");
    private static final Pattern NEEDS_OWN_EXECUTABLE = Pattern.compile(
            "(?m)^; (flags|host|with|library|output|signal):|^; link: (?!-lm$|-lstdc\\+\\+$)|^define [^@]*@(__|\")"
                    + "|^@llvm\\.|__LLVM_StackMaps|comdat| asm ");

    private final TestTarget target;
    private final List<TestFile> files;

    /** By the name of the file, what went wrong in any build. */
    private @Nullable Map<String, List<String>> faults;

    ProgramBatch(TestTarget target, List<TestFile> files) {
        this.target = target;
        this.files = files;
    }

    /** Whether the program is right under other names, and in the company of others. */
    static boolean admits(TestFile file) {
        return !NEEDS_OWN_EXECUTABLE.matcher(file.text()).find();
    }

    /** The first call builds and runs all programs. */
    synchronized List<String> faultsOf(TestFile file) throws IOException {
        if (faults == null) {
            faults = runAll();
        }
        return faults.getOrDefault(file.name(), List.of());
    }

    private Map<String, List<String>> runAll() throws IOException {
        Map<String, List<String>> found = new HashMap<>();
        try (Scratch scratch = new Scratch()) {
            Path driver = scratch.file("driver.o");
            Commands.tool(target.clang(false), "-c", "-fPIC", DRIVER, "-o", driver);
            for (RunFilesTest.Build build : RunFilesTest.BUILDS) {
                run(
                        scratch,
                        driver,
                        build,
                        (file, fault) -> found.computeIfAbsent(file.name(), _ -> new ArrayList<>())
                                .add(build + ": " + fault));
            }
        } catch (AssertionError failure) {
            files.forEach(file -> found.put(file.name(), List.of("its batch failed: " + failure.getMessage())));
        }
        return found;
    }

    private void run(Scratch scratch, Path driver, RunFilesTest.Build build, BiConsumer<TestFile, String> report)
            throws IOException {
        List<TestFile> compiled = new ArrayList<>();
        List<Path> objects = new ArrayList<>(List.of(driver));
        for (TestFile file : files) {
            String prefix = "p" + compiled.size() + ".";
            Path source = scratch.file(file.path().getFileName().toString());
            Files.writeString(source, prefixed(file.text(), prefix), StandardCharsets.ISO_8859_1);
            try {
                objects.add(build.compile(target, scratch.file(prefix + "o"), List.of(), source));
                compiled.add(file);
            } catch (AssertionError failure) {
                report.accept(file, String.valueOf(failure.getMessage()));
            }
        }
        Path table = Files.writeString(scratch.file("table.ll"), table(compiled.size()));
        objects.add(target.compile(scratch.file("table.o"), false, "-relocation-model=pic", table));
        Path program = target.link(scratch.file("batch"), true, objects);
        target.execute(program, "statuses").orFail();
        List<String> statuses = Files.readAllLines(scratch.file("statuses"));
        for (int index = 0; index < compiled.size(); index++) {
            if (!statuses.get(index).equals("0")) {
                report.accept(compiled.get(index), "exit status " + statuses.get(index));
            }
        }
    }

    private static String prefixed(String text, String prefix) {
        Set<String> defined = DEFINITION
                .matcher(text)
                .results()
                .map(match -> Objects.requireNonNullElse(match.group(1), match.group(2)))
                .collect(Collectors.toSet());
        return GLOBAL.matcher(text).replaceAll(match -> defined.contains(match.group(1)) ? "@" + prefix + "$1" : "$0");
    }

    private static String table(int count) {
        StringBuilder declarations = new StringBuilder();
        StringBuilder entries = new StringBuilder();
        for (int index = 0; index < count; index++) {
            declarations.append("declare i32 @p%d.main()\n".formatted(index));
            entries.append("ptr @p%d.main, ".formatted(index));
        }
        return declarations + "@programs = constant [%d x ptr] [%sptr null]\n".formatted(count + 1, entries);
    }
}
