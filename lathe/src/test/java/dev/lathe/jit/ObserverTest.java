package dev.lathe.jit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.SourceType;
import dev.lathe.builder.Type;
import dev.lathe.testing.ChildJvm;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** gdb and perf see loaded code, and LLVM accepts the debug information that the builder writes. */
@Execution(ExecutionMode.CONCURRENT)
final class ObserverTest {
    @Test
    void gdbStopsInLoadedCodeAndShowsItsVariables(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("commands"), """
                handle SIGSEGV nostop noprint pass
                set breakpoint pending on
                tbreak sum.toy:11 if count == 8
                run
                printf "total: %d\\n", total
                print head
                print head.next == &head
                tbreak report
                continue
                backtrace 3
                up 2
                printf "total above: %d\\n", total
                down 2
                finish
                next
                break __jit_debug_register_code
                continue
                printf "action: %d\\n", ((int *) &__jit_debug_descriptor)[1]
                continue
                """);
        List<String> gdb = List.of("gdb", "-batch", "-nx", "-x", script.toString(), "--args");
        Outcome outcome = ChildJvm.runUnder(gdb, folder, List.of(), ObservedProgram.class.getName(), "gdb");
        assertThat(outcome.output() + outcome.errors())
                .containsPattern("sum \\(count=8\\) at sum.toy:11")
                .contains("total: 19", "total above: 27", "action: 2", "sum 55", "exited normally")
                .containsPattern("\\$1 = \\{weights = \\{1.5, 0}, next = 0x\\w+}\n\\$2 = 1")
                .containsPattern(
                        "#0  report \\(cell=.*\n#1  0x\\w+ in note \\(cell=.*sum.toy:4\n#2  sum \\(count=7\\) at sum.toy:10");
    }

    @Test
    void thePerfMapNamesEachFunction(@TempDir Path folder) throws IOException {
        Outcome outcome = ChildJvm.run(folder, List.of(), ObservedProgram.class.getName(), "perf")
                .orFail();
        List<String> words = Commands.split(outcome.output().lines().toList().getLast());
        Path map = Path.of("/tmp", "perf-" + words.getFirst() + ".map");
        try {
            assertThat(Files.readAllLines(map)).hasSize(3).contains(words.get(1) + " " + words.get(2) + " sum");
        } finally {
            Files.deleteIfExists(map);
        }
    }

    @Test
    void theCommandLineShowsAProgramToGdb(@TempDir Path folder) {
        Path source = Path.of("src/test/resources/debug/tour.c").toAbsolutePath();
        Commands.toolIn(folder, "clang-22", "-g", "-c", "-emit-llvm", source, "-o", "tour.bc");
        List<String> gdb = new ArrayList<>(List.of("gdb", "-batch", "-nx"));
        for (String command : List.of(
                "handle SIGSEGV nostop noprint pass",
                "set breakpoint pending on",
                "break triangle",
                "run",
                "print unit.wide")) {
            gdb.addAll(List.of("-ex", command));
        }
        gdb.add("--args");
        Outcome outcome = ChildJvm.runUnder(gdb, folder, List.of(), "dev.lathe.cli.Main", "run", "-gdb", "tour.bc");
        assertThat(outcome.output()).as(outcome.errors()).contains("triangle (count=5)", "$1 = 5");
    }

    @Test
    void llvmAcceptsWhatTheBuilderWrites(@TempDir Path folder) throws IOException {
        Path ir = Files.writeString(
                folder.resolve("a.ll"), ObservedProgram.build().toIr());
        // It drops debug information that it finds wrong.
        assertThat(Commands.tool("opt-22", "-S", ir)).contains("#dbg_declare(", "#dbg_value(", "name: \"weights\"");
    }

    @Test
    void aVariableNeedsAPositionAndItsOwnType() {
        FunctionBuilder function =
                new ModuleBuilder("m").define("f", dev.lathe.builder.Signature.of(Type.VOID, Type.I32));
        SourceType number = SourceType.signed("int", Type.I32);
        assertThatThrownBy(() -> function.parameter(0, "x", number)).hasMessageContaining("needs a position");
        function.position("f.toy", 1, 1);
        assertThatThrownBy(() -> function.parameter(0, "x", SourceType.signed("long", Type.I64)))
                .hasMessageContaining("has type 'i64', not 'i32'");
        function.parameter(0, "x", number);
        assertThatThrownBy(() -> function.parameter(0, "y", number)).hasMessageContaining("has a name already");
    }
}
