package dev.lathe.benchmarks;

import dev.lathe.conformance.IrKind;
import dev.lathe.conformance.RealProgram;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.openjdk.jmh.runner.RunnerException;

/** The command line of {@code benchmarks/run}. It prints tables in Markdown. */
public final class Benchmarks {
    private static final String USAGE =
            "usage: benchmarks/run [cold | warm | jit] [--ir=O0|O2|O2_DEBUG|HARDENED|RAW] [-O0..-O3] [--rounds=N] [PROGRAM...]";

    private Benchmarks() {}

    public static void main(String[] arguments) throws IOException, RunnerException {
        Set<String> modes = Set.of("cold", "warm", "jit");
        IrKind kind = IrKind.O2;
        String level = "-O2";
        int rounds = 3;
        List<RealProgram> known = RealProgram.all();
        List<RealProgram> chosen = new ArrayList<>();
        for (String argument : arguments) {
            if (argument.matches("cold|warm|jit")) {
                modes = Set.of(argument);
            } else if (argument.matches("(?i)--ir=(O0|O2|O2_DEBUG|HARDENED|RAW)")) {
                kind = IrKind.valueOf(valueOf(argument).toUpperCase(Locale.ROOT));
            } else if (argument.matches("--rounds=[1-9][0-9]{0,3}")) {
                rounds = Integer.parseInt(valueOf(argument));
            } else if (argument.matches("-O[0-3]")) {
                level = argument;
            } else if (!chosen.addAll(known.stream()
                    .filter(program -> program.name().equals(argument))
                    .toList())) {
                System.err.println(USAGE + "\nprograms: "
                        + known.stream().map(RealProgram::name).toList());
                System.exit(2);
            }
        }
        Workload workload = new Workload(chosen.isEmpty() ? known : chosen, kind, level, rounds);
        if (modes.contains("cold")) {
            ColdComparison.print(workload);
        }
        if (modes.contains("warm")) {
            WarmComparison.print(workload);
        }
        if (modes.contains("jit")) {
            JitComparison.print();
        }
    }

    private static String valueOf(String option) {
        return option.substring(option.indexOf('=') + 1);
    }
}
