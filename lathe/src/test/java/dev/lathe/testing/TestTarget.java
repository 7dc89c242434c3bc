package dev.lathe.testing;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A machine for which the tests build programs and run them. A new target joins all of those with one line here. */
public enum TestTarget {
    X86_64("x86_64-linux-gnu", "", "");

    private static final Duration RUN_LIMIT = Duration.ofMinutes(1);

    private final String triple;
    private final String features;
    private final String emulator;

    /**
     * @param features flags that Lathe, llc and llvm-mc all take
     * @param emulator the command that runs a program, or nothing if the host does
     */
    TestTarget(String triple, String features, String emulator) {
        this.triple = triple;
        this.features = features;
        this.emulator = emulator;
    }

    /** As tests name it: {@code x86_64}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The flags that choose this target for Lathe or llc. */
    public List<String> flags() {
        return Commands.split("-mtriple=" + triple + " " + features);
    }

    /** The start of a command of clang, or of clang++. */
    public List<String> clang(boolean cxx) {
        return clang(22, cxx);
    }

    public List<String> clang(int version, boolean cxx) {
        return List.of((cxx ? "clang++-" : "clang-") + version, "--target=" + triple);
    }

    /** Makes an object with Lathe, directly or from its assembly by llvm-mc. */
    public Path compile(Path object, boolean viaAssembly, Object... flagsAndInputs) {
        Path output = viaAssembly ? Path.of(object + ".s") : object;
        String type = viaAssembly ? "-filetype=asm" : "-filetype=obj";
        Commands.lathe(flags(), type, List.of(flagsAndInputs), "-o", output).orFail();
        if (viaAssembly) {
            assemble(output, object);
        }
        return object;
    }

    public void assemble(Path assembly, Path object) {
        Commands.tool(
                "llvm-mc-22", "-triple=" + triple, Commands.split(features), "-filetype=obj", assembly, "-o", object);
    }

    /** Links objects and libraries, with any flags among them. */
    public Path link(Path program, boolean cxx, Object... inputs) {
        Commands.tool(clang(cxx), "-fuse-ld=lld", List.of(inputs), "-lm", "-o", program);
        return program;
    }

    public Outcome execute(Path program, String... arguments) {
        return Commands.run(program.getParent(), RUN_LIMIT, Commands.split(emulator), program, List.of(arguments));
    }
}
