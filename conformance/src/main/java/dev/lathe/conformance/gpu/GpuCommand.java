package dev.lathe.conformance.gpu;

import dev.lathe.conformance.gpu.cuda.CudaDriver;
import dev.lathe.conformance.gpu.cuda.CudaModule;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The command {@code conformance/gpu/run}, which docs/gpu-testing.md describes. */
public final class GpuCommand {
    private static final String USAGE = """
            usage: conformance/gpu/run simulate GPU[,GPU...] [--llc] [-O0] [--unoptimized] [WHAT...]
                   conformance/gpu/run ir GPU[,GPU...] [--unoptimized] [WHAT...]
                   conformance/gpu/run instructions GPU[,GPU...] [WHAT...]
                   conformance/gpu/run resources GPU[,GPU...]
                   conformance/gpu/run hardware [--driver LIBRARY] [WHAT...]
            GPU is sm_80, sm_90, gfx942, gfx1100 or gfx1100_wave64.
            WHAT is the name of a test kernel, a .cpp file, seeds as FIRST:END, or clblast; by default all test kernels.
            """;

    private final PrintStream output;
    private final List<String> words;
    private final boolean usesLlc;
    private final boolean skipsOptimizing;
    private final boolean readsUnoptimized;

    private GpuCommand(List<String> arguments, PrintStream output) {
        this.output = output;
        words = new ArrayList<>(arguments);
        usesLlc = words.remove("--llc");
        skipsOptimizing = words.remove("-O0");
        readsUnoptimized = words.remove("--unoptimized");
    }

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments), System.out));
    }

    /** Returns the exit status. */
    static int run(List<String> arguments, PrintStream output) {
        try {
            return new GpuCommand(arguments, output).run() ? 0 : 1;
        } catch (IllegalArgumentException misuse) {
            output.print(misuse.getMessage() + "\n" + USAGE);
            return 2;
        }
    }

    private boolean run() {
        String verb = nextWord("a verb");
        return switch (verb) {
            case "simulate" -> onEach(gpus(), gpu -> onEach(modules(), module -> simulate(gpu, module)));
            case "ir" -> onEach(gpus(), gpu -> onEach(modules(), module -> printIr(gpu, module)));
            case "instructions" -> onEach(gpus(), this::countInstructions);
            case "resources" -> onEach(gpus(), gpu -> new ResourceComparison(gpu, output).run());
            case "hardware" -> runOnHardware();
            default -> throw new IllegalArgumentException("unknown verb " + verb);
        };
    }

    private String nextWord(String what) {
        if (words.isEmpty()) {
            throw new IllegalArgumentException(what + " is missing");
        }
        return words.removeFirst();
    }

    private List<Gpu> gpus() {
        return Stream.of(nextWord("a GPU").split(","))
                .map(label -> Stream.of(Gpu.values())
                        .filter(gpu -> gpu.label().equals(label))
                        .findAny()
                        .orElseThrow(() -> new IllegalArgumentException("unknown GPU " + label)))
                .toList();
    }

    private List<KernelModule> modules() {
        List<KernelModule> modules = new ArrayList<>();
        if (words.isEmpty()) {
            SourceKernel.all().forEach(kernel -> modules.add(asChosen(kernel)));
        }
        for (String word : words) {
            String[] seeds = word.split(":", 2);
            if (word.matches("\\d+:\\d+")) {
                modules.addAll(RandomKernels.between(Integer.parseInt(seeds[0]), Integer.parseInt(seeds[1])));
            } else if (word.equals("clblast")) {
                modules.addAll(ClblastRoutine.all());
            } else {
                modules.add(asChosen(sourceKernel(word)));
            }
        }
        return modules;
    }

    private static SourceKernel sourceKernel(String word) {
        SourceKernel kernel = word.endsWith(".cpp") ? new SourceKernel(Path.of(word), "-O2") : SourceKernel.named(word);
        if (!Files.exists(kernel.file())) {
            throw new IllegalArgumentException("there is no kernel " + word);
        }
        return kernel;
    }

    private SourceKernel asChosen(SourceKernel kernel) {
        return readsUnoptimized ? kernel.unoptimized() : kernel;
    }

    /** Tells whether an action succeeded for all items. It goes on after a failure. */
    private static <T> boolean onEach(List<T> items, Predicate<T> action) {
        boolean allSucceeded = true;
        for (T item : items) {
            allSucceeded &= action.test(item);
        }
        return allSucceeded;
    }

    private boolean printIr(Gpu gpu, KernelModule module) {
        output.println(module.ir(gpu));
        return true;
    }

    private boolean simulate(Gpu gpu, KernelModule module) {
        Backend backend = usesLlc
                ? skipsOptimizing ? Backend.LLC_O0 : Backend.LLC
                : skipsOptimizing ? Backend.LATHE_O0 : Backend.LATHE;
        Trial trial = Trial.attempt(() -> Trial.simulate(module, gpu, backend));
        trial.failures().forEach(failure -> output.printf("FAIL %s %s: %s%n", gpu.label(), module.name(), failure));
        if (trial.failures().isEmpty()) {
            output.printf("ok   %s %s: %d instructions%n", gpu.label(), module.name(), trial.cost());
        }
        return trial.failures().isEmpty();
    }

    private boolean countInstructions(Gpu gpu) {
        return new CostComparison(
                        gpu.label() + " instructions",
                        (module, backend) -> Trial.simulate(module, gpu, backend),
                        output)
                .run(modules());
    }

    private boolean runOnHardware() {
        int option = words.indexOf("--driver");
        String library = "libcuda.so.1";
        if (option >= 0 && option + 1 < words.size()) {
            library = words.remove(option + 1);
            words.remove(option);
        }
        try (CudaDriver driver = new CudaDriver(library)) {
            if (driver.generation() < 8) {
                output.println("skipped: " + driver.deviceName() + " is older than sm_80");
                return true;
            }
            Gpu gpu = driver.generation() == 8 ? Gpu.SM_80 : Gpu.SM_90;
            output.println("on " + driver.deviceName() + ", as " + gpu.label());
            return new CostComparison("nanoseconds", (module, backend) -> runOn(driver, gpu, module, backend), output)
                    .run(modules());
        } catch (CudaDriver.Unavailable absent) {
            output.println("skipped: there is no NVIDIA GPU (" + absent.getMessage() + ")");
            return true;
        }
    }

    private static Trial runOn(CudaDriver driver, Gpu gpu, KernelModule module, Backend backend) {
        try (CudaModule loaded = driver.load(backend.compile(gpu, module.ir(gpu)))) {
            return Trial.run(module, gpu, loaded);
        }
    }
}
