package dev.lathe.conformance;

import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

/** A program from a package, with a driver that prints a checksum. The driver's argument scales its work. */
public final class RealProgram {
    /** From the folder of any module. */
    private static final Path FOLDER =
            Path.of("../conformance/programs").toAbsolutePath().normalize();

    private static final int LLVM_VERSION = 22;

    private final String name;
    private final Properties properties = new Properties();
    private final Path driver;
    /** Tells cached IR from that of an older driver or older properties. */
    private final String fingerprint;

    public RealProgram(String name) {
        this.name = name;
        Path description = FOLDER.resolve(name).resolve("program.properties");
        try (Reader reader = Files.newBufferedReader(description)) {
            properties.load(reader);
            driver = description.resolveSibling(properties.getProperty("driver"));
            fingerprint = Integer.toHexString(Objects.hash(
                    Files.readString(description),
                    Files.readString(driver),
                    Files.readString(FOLDER.resolve("corpus.h"))));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static List<RealProgram> all() throws IOException {
        try (Stream<Path> paths = Files.list(FOLDER)) {
            return paths.filter(Files::isDirectory)
                    .sorted()
                    .map(path -> new RealProgram(path.getFileName().toString()))
                    .toList();
        }
    }

    public String name() {
        return name;
    }

    public boolean isCxx() {
        return driver.toString().endsWith(".cpp");
    }

    public boolean isRust() {
        return driver.toString().endsWith(".rs");
    }

    public boolean has(TestTarget target, IrKind kind) {
        return !isRust() || (target == TestTarget.X86_64 && !kind.rustFlags().isEmpty());
    }

    /** The whole program as one module of text. */
    public Path ir(TestTarget target, IrKind kind) {
        return DownloadCache.get(entryName(target, kind) + ".ll", draft -> {
            if (isRust()) {
                compileRust(kind, draft);
            } else {
                Commands.tool("llvm-link-22", "-S", bitcodeFiles(target, kind, LLVM_VERSION), "-o", draft);
            }
        });
    }

    /** What llc's build prints at the scale 1. */
    public String expectedOutput(TestTarget target, IrKind kind) throws IOException {
        return Files.readString(DownloadCache.get(entryName(target, kind) + ".expected", draft -> {
            Path object = draft.resolveSibling("reference.o");
            // llc inlines nothing, and a front end may leave it a callee that exists only to be inlined.
            Path inlined = draft.resolveSibling("reference.bc");
            Commands.tool("opt-22", "-passes=always-inline", ir(target, kind), "-o", inlined);
            Commands.tool("llc-22", "-O0", "-relocation-model=pic", "-filetype=obj", inlined, "-o", object);
            Files.writeString(draft, linkAndRun(target, draft.resolveSibling("reference"), object));
        }));
    }

    /** Gives what the program prints at the scale 1. */
    public String linkAndRun(TestTarget target, Path executable, Object... objectsAndFlags) {
        return target.execute(target.link(executable, isCxx(), objectsAndFlags), "1")
                .orFail()
                .output();
    }

    /** One file of bitcode for each source, as one version of clang writes it. */
    public List<Path> bitcodeFiles(TestTarget target, IrKind kind, int version) throws IOException {
        return modules(target, kind, version, ".bc");
    }

    /** One file of text for each source, as one version of clang writes it. */
    public List<Path> textFiles(TestTarget target, IrKind kind, int version) throws IOException {
        return modules(target, kind, version, ".ll");
    }

    private List<Path> modules(TestTarget target, IrKind kind, int version, String extension) throws IOException {
        Path folder = DownloadCache.get(entryName(target, kind) + ".clang-" + version + extension, draft -> {
            Files.createDirectory(draft);
            List<String> flags = new ArrayList<>(words("flags"));
            words("include").forEach(include -> flags.add("-I" + root().resolve(include)));
            flags.addAll(List.of("-I" + FOLDER, "-w", "-emit-llvm", extension.equals(".ll") ? "-S" : "-c"));
            for (Path source : sources()) {
                Path output = draft.resolve(source.getFileName() + extension);
                Commands.tool(target.clang(version, isCxx()), kind.clangFlags(), flags, source, "-o", output);
            }
        });
        return list(folder, "*");
    }

    /** Fat LTO puts the standard library into the module, but only when a linked program is emitted too. */
    private void compileRust(IrKind kind, Path output) {
        String emit = "--emit=llvm-ir=" + output + ",link=" + output.resolveSibling("linked");
        Commands.tool("rustc", kind.rustFlags(), "-Clto=fat", "-Ccodegen-units=1", emit, words("flags"), driver);
    }

    private List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String pattern : words("sources")) {
            Path path = root().resolve(pattern);
            sources.addAll(list(
                    Objects.requireNonNull(path.getParent()), path.getFileName().toString()));
        }
        sources.removeIf(
                source -> words("exclude").contains(source.getFileName().toString()));
        sources.add(driver);
        return sources;
    }

    private static List<Path> list(Path folder, String glob) throws IOException {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder, glob)) {
            paths.forEach(found::add);
        }
        Collections.sort(found);
        return found;
    }

    private Path root() {
        return properties.containsKey("npm")
                ? DownloadCache.npmPackage(properties.getProperty("npm"))
                : DownloadCache.debianPackage(properties.getProperty("apt"), words("archive"));
    }

    private List<String> words(String key) {
        return Commands.split(properties.getProperty(key, ""));
    }

    private String entryName(TestTarget target, IrKind kind) {
        return "ir/" + name + "-" + fingerprint + "." + target.label() + "." + kind;
    }
}
