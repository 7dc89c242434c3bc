package dev.lathe.conformance.gpu;

import dev.lathe.conformance.gpu.cuda.CudaDriver;
import dev.lathe.conformance.gpu.cuda.CudaModule;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The command {@code conformance/gpu/run}, which docs/gpu-testing.md describes. */
public final class GpuCommand {
    private static final String USAGE = """
            usage: conformance/gpu/run simulate GPU[,GPU...] [--llc] [-O0] [--unoptimized] [WHAT...]
                   conformance/gpu/run execute GPU[,GPU...] [--driver LIBRARY] [--llc] [-O0] [--unoptimized] [WHAT...]
                   conformance/gpu/run ir GPU[,GPU...] [--unoptimized] [WHAT...]
                   conformance/gpu/run instructions GPU[,GPU...] [WHAT...]
                   conformance/gpu/run resources GPU[,GPU...]
                   conformance/gpu/run hardware [--driver LIBRARY] [WHAT... | large]
            GPU is sm_80, sm_90, gfx942, gfx1100 or gfx1100_wave64.
            WHAT is the name of a test kernel, a .cpp file, seeds as FIRST:END, or clblast; by default all test kernels.
            """;

    private static final int RUNS_ON_HARDWARE = 10;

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
            case "simulate" ->
                checkEach(gpus(), "instructions", (gpu, module) -> Trial.simulate(module, gpu, backend()));
            case "execute" -> withDriver(this::execute);
            case "ir" -> onEach(gpus(), gpu -> onEach(modules(false), module -> printIr(gpu, module)));
            case "instructions" -> onEach(gpus(), this::countInstructions);
            case "resources" -> onEach(gpus(), gpu -> new ResourceComparison(gpu, output).run());
            case "hardware" -> withDriver(this::compareTimes);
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

    private List<KernelModule> modules(boolean involvesLlc) {
        List<KernelModule> modules = new ArrayList<>();
        if (words.isEmpty()) {
            List<SourceKernel> kernels = involvesLlc ? SourceKernel.comparable() : SourceKernel.all();
            kernels.forEach(kernel -> modules.add(asChosen(kernel)));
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

    private Backend backend() {
        if (usesLlc) {
            return skipsOptimizing ? Backend.LLC_O0 : Backend.LLC;
        }
        return skipsOptimizing ? Backend.LATHE_O0 : Backend.LATHE;
    }

    private boolean checkEach(List<Gpu> gpus, String unit, BiFunction<Gpu, KernelModule, Trial> machine) {
        List<KernelModule> modules = modules(usesLlc);
        return onEach(
                gpus,
                gpu -> onEach(modules, module -> {
                    Trial trial = Trial.attempt(() -> machine.apply(gpu, module));
                    trial.failures()
                            .forEach(failure -> output.printf("FAIL %s %s: %s%n", gpu.label(), module.name(), failure));
                    if (trial.failures().isEmpty()) {
                        output.printf("ok   %s %s: %d %s%n", gpu.label(), module.name(), trial.cost(), unit);
                    }
                    return trial.failures().isEmpty();
                }));
    }

    private boolean countInstructions(Gpu gpu) {
        return new CostComparison(
                        gpu.label() + " instructions",
                        (module, backend) -> Trial.simulate(module, gpu, backend),
                        output)
                .run(modules(true));
    }

    /** Does something with the first GPU, and counts it as a success if there is none that Lathe knows. */
    private boolean withDriver(Predicate<CudaDriver> action) {
        int option = words.indexOf("--driver");
        String library = CudaDriver.LIBRARY;
        if (option >= 0 && option + 1 < words.size()) {
            library = words.remove(option + 1);
            words.remove(option);
        }
        try (CudaDriver driver = new CudaDriver(library)) {
            if (driver.generation() < 8) {
                output.println("skipped: " + driver.deviceName() + " is older than sm_80");
                return true;
            }
            return action.test(driver);
        } catch (CudaDriver.Unavailable absent) {
            output.println("skipped: there is no NVIDIA GPU (" + absent.getMessage() + ")");
            return true;
        }
    }

    private boolean execute(CudaDriver driver) {
        List<Gpu> gpus = gpus();
        if (!gpus.stream().allMatch(Gpu::isNvidia)) {
            throw new IllegalArgumentException("only NVIDIA's GPUs can be driven");
        }
        output.println("on " + driver.deviceName());
        return checkEach(gpus, "nanoseconds", (gpu, module) -> runOn(driver, gpu, module, backend()));
    }

    private boolean compareTimes(CudaDriver driver) {
        Gpu gpu = driver.generation() == 8 ? Gpu.SM_80 : Gpu.SM_90;
        output.println("on " + driver.deviceName() + ", as " + gpu.label());
        List<KernelModule> modules = words.equals(List.of("large"))
                ? List.copyOf(ClblastRoutine.large((_, ptx) -> launch -> driver.runOnce(ptx, launch)))
                : modules(true);
        return new CostComparison("nanoseconds", (module, backend) -> runOn(driver, gpu, module, backend), output)
                .run(modules);
    }

    private static Trial runOn(CudaDriver driver, Gpu gpu, KernelModule module, Backend backend) {
        try (CudaModule loaded = driver.load(backend.compile(gpu, module.ir(gpu)), RUNS_ON_HARDWARE)) {
            return Trial.run(module, gpu, loaded);
        }
    }
}
