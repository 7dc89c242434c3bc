package dev.lathe.benchmarks;

import dev.lathe.conformance.IrKind;
import dev.lathe.conformance.RealProgram;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What is compiled, how, and how often. */
record Workload(List<RealProgram> programs, IrKind kind, String level, int rounds) {
    static final TestTarget TARGET = TestTarget.X86_64;

    Workload {
        programs =
                programs.stream().filter(program -> program.has(TARGET, kind)).toList();
    }

    /** For Lathe and llc alike. */
    static List<String> flags(String level) {
        return List.of(level, "-relocation-model=pic", "-filetype=obj");
    }

    Path ir(RealProgram program) {
        return program.ir(TARGET, kind);
    }

    /** Lathe has its own optimizer, so on raw IR its rival is {@code opt} and {@code llc} together. */
    Cost compileWithLlvm(RealProgram program, Path object) throws IOException {
        if (kind != IrKind.RAW) {
            return Cost.of("llc-22", flags(level), ir(program), "-o", object);
        }
        Path optimized = object.resolveSibling("optimized.bc");
        return Cost.of("opt-22", "-O2", ir(program), "-o", optimized)
                .then(Cost.of("llc-22", flags(level), optimized, "-o", object));
    }
}
