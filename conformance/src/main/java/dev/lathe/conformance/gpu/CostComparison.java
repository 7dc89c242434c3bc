package dev.lathe.conformance.gpu;

import java.io.PrintStream;
import java.util.List;
import java.util.function.BiFunction;

/** Runs Lathe's and llc's builds of some modules on one machine. Both must be right; their costs are compared. */
final class CostComparison {
    private final String unit;
    private final BiFunction<KernelModule, Backend, Trial> machine;
    private final PrintStream output;
    private final Ratios costs = new Ratios();

    CostComparison(String unit, BiFunction<KernelModule, Backend, Trial> machine, PrintStream output) {
        this.unit = unit;
        this.machine = machine;
        this.output = output;
    }

    /** Prints a line for each module and one for all, and tells whether all results were right. */
    boolean run(List<KernelModule> modules) {
        boolean areAllRight = true;
        for (KernelModule module : modules) {
            Trial lathe = Trial.attempt(() -> machine.apply(module, Backend.LATHE));
            Trial llc = Trial.attempt(() -> machine.apply(module, Backend.LLC));
            lathe.failures().forEach(failure -> output.printf("FAIL Lathe %s: %s%n", module.name(), failure));
            llc.failures().forEach(failure -> output.printf("FAIL llc %s: %s%n", module.name(), failure));
            if (lathe.failures().isEmpty() && llc.failures().isEmpty()) {
                output.printf("ok   %-20s %8d %s, llc %8d%n", module.name(), lathe.cost(), unit, llc.cost());
                costs.add(module.name(), lathe.cost(), llc.cost());
            } else {
                areAllRight = false;
            }
        }
        output.printf("%s: %s%n", unit, costs);
        return areAllRight;
    }
}
