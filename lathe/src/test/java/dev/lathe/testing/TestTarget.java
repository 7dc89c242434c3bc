package dev.lathe.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A machine for which the tests build programs and run them. A new target joins all of those with one line here. */
public enum TestTarget {
    X86_64("x86_64-linux-gnu", "", "", "", ""),
    AARCH64("aarch64-linux-gnu", "", "", "qemu-aarch64", "x86_fp80"),
    RISCV64("riscv64-linux-gnu", "-mattr=+m,+a,+f,+d,+c -target-abi=lp64d", "", "qemu-riscv64", "x86_fp80"),
    ARMV7("armv7-linux-gnueabihf", "-mattr=+vfp3d16,-neon,-d32", "-mfpu=vfpv3-d16 -marm", "qemu-arm", "x86_fp80");

    private static final Duration RUN_LIMIT = Duration.ofMinutes(5);

    private final String triple;
    private final String features;
    private final String clangFlags;
    private final String emulator;
    private final String absentTypes;

    /**
     * @param features flags that Lathe, llc and llvm-mc all take
     * @param emulator the command that runs a program, or nothing if the host does
     * @param absentTypes the types of IR for which its libraries have no arithmetic
     */
    TestTarget(String triple, String features, String clangFlags, String emulator, String absentTypes) {
        this.triple = triple;
        this.features = features;
        this.clangFlags = clangFlags;
        this.emulator = emulator;
        this.absentTypes = absentTypes;
    }

    /** All of them, or those whose label matches the system property {@code lathe.target}. */
    public static List<TestTarget> chosen() {
        String wanted = System.getProperty("lathe.target", ".*");
        List<TestTarget> chosen = Stream.of(values())
                .filter(target -> target.label().matches(wanted))
                .toList();
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException("no target's label matches " + wanted);
        }
        return chosen;
    }

    /** A misspelled label is an error, or its test would never run. */
    static TestTarget labelled(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    /** The size of a pointer, and of a general register. */
    public int wordBytes() {
        return this == ARMV7 ? Integer.BYTES : Long.BYTES;
    }

    public boolean isEmulated() {
        return !emulator.isEmpty();
    }

    public boolean hasTypesOf(String ir) {
        return Commands.split(absentTypes).stream().noneMatch(ir::contains);
    }

    /** As Debian names its toolchain. */
    private String system() {
        return triple.replace("armv7-", "arm-");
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
        return Commands.split((cxx ? "clang++-" : "clang-") + version + " --target=" + triple + " " + clangFlags);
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

    /** Starts a static program in the emulator, which then waits for gdb on a new Unix socket. */
    public Process startForDebugger(Path program, Path socket) throws IOException {
        Process process = new ProcessBuilder(emulator, "-g", socket.toString(), program.toString()).start();
        while (process.isAlive() && !Files.exists(socket)) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return process;
    }

    public Outcome execute(Path program, String... arguments) {
        List<String> launcher = isEmulated() ? List.of(emulator, "-L", "/usr/" + system()) : List.of();
        return Commands.run(program.getParent(), RUN_LIMIT, launcher, program, List.of(arguments));
    }
}
