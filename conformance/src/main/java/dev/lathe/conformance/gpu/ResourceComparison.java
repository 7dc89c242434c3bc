package dev.lathe.conformance.gpu;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Registers, spills and code size on all of CLBlast, in both precisions, against llc. */
final class ResourceComparison {
    private static final double LIMIT = 1.15;
    private static final Pattern FIRST_ROUTINE = Pattern.compile("defined\\((ROUTINE_\\w+)\\)");

    private final Gpu gpu;
    private final PrintStream output;
    private final Ratios registers = new Ratios();
    private final Ratios codeSize = new Ratios();
    private final List<String> newSpills = new ArrayList<>();
    private int skipped;

    ResourceComparison(Gpu gpu, PrintStream output) {
        this.gpu = gpu;
        this.output = output;
    }

    /** Prints the figures, and tells whether they are within the limits. */
    boolean run() {
        List<String> programs = new ClblastSources().programs();
        for (int i = 0; i < programs.size(); i++) {
            for (int precision : List.of(32, 64)) {
                compare("clblast-" + i + "." + precision, programs.get(i), precision);
            }
        }
        output.printf("%s registers: %s%n", gpu.label(), registers);
        if (!gpu.isNvidia()) {
            output.printf("%s code size: %s%n", gpu.label(), codeSize);
        }
        output.printf(
                "%s spills or stack where llc has none: %s%n", gpu.label(), newSpills.isEmpty() ? "none" : newSpills);
        output.printf(
                "%s skipped %d fragments that clang cannot compile alone, or that have no kernel%n",
                gpu.label(), skipped);
        return registers.geometricMean() <= LIMIT
                && (gpu.isNvidia() || codeSize.geometricMean() <= LIMIT)
                && newSpills.isEmpty();
    }

    private void compare(String name, String program, int precision) {
        Optional<Path> ir = kernelsOf(name, program, precision);
        if (ir.isEmpty()) {
            skipped++;
            return;
        }
        ResourceUsage lathe = ResourceUsage.of(gpu, Backend.LATHE.compile(gpu, ir.get()));
        ResourceUsage llc = ResourceUsage.of(gpu, Backend.LLC.compile(gpu, ir.get()));
        llc.kernels().forEach((kernel, theirs) -> {
            String title = name + " " + kernel;
            ResourceUsage.KernelUsage ours =
                    Objects.requireNonNull(lathe.kernels().get(kernel), title + " is missing");
            output.printf("%-50s %4d registers, llc %4d%n", title, ours.registers(), theirs.registers());
            registers.add(title, ours.registers(), theirs.registers());
            if ((ours.spills() > 0 && theirs.spills() == 0) || (ours.stackBytes() > 0 && theirs.stackBytes() == 0)) {
                newSpills.add(title);
            }
        });
        if (!gpu.isNvidia()) {
            output.printf("%-48s %6d bytes, llc %8d%n", name, lathe.codeBytes(), llc.codeBytes());
            codeSize.add(name, lathe.codeBytes(), llc.codeBytes());
        }
    }

    private Optional<Path> kernelsOf(String name, String program, int precision) {
        List<String> definitions = new ArrayList<>(List.of("PRECISION=" + precision));
        FIRST_ROUTINE.matcher(program).results().limit(1).forEach(routine -> definitions.add(routine.group(1)));
        try {
            return Optional.of(ClblastSources.ir(name, program, definitions, gpu))
                    .filter(ir -> GpuFiles.text(ir).contains("_kernel void @"));
        } catch (AssertionError clangFailed) {
            return Optional.empty();
        }
    }
}
