package dev.lathe.emit.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs compiled programs under gdb, and judges what it shows by what the source says. */
@Execution(ExecutionMode.CONCURRENT)
final class DebuggerTest {
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final int CROWD = 16;

    static Stream<Arguments> builds() {
        List<Arguments> builds = new ArrayList<>();
        for (TestTarget target : TestTarget.chosen()) {
            builds.add(Arguments.of(target, Debugged.Kind.O0, 5));
            builds.add(Arguments.of(target, Debugged.Kind.O2, 5));
            if (!target.isEmulated()) {
                builds.add(Arguments.of(target, Debugged.Kind.O2, 4));
                builds.add(Arguments.of(target, Debugged.Kind.RAW, 5));
            }
        }
        return builds.stream();
    }

    @ParameterizedTest
    @MethodSource("builds")
    void gdbShowsTheProgramAsItsSourceHasIt(TestTarget target, Debugged.Kind kind, int version, @TempDir Path folder)
            throws IOException {
        Path ir = kind.ir(target, Debugged.SOURCE, folder.resolve("tour.ll"));
        Path object = target.compile(folder.resolve("tour.o"), false, kind.level, "-dwarf-version=" + version, ir);
        String session = debug(target, target.link(folder.resolve("tour"), false, object, "-static"), script());

        assertThat(session)
                .containsPattern(
                        "Breakpoint 1, crowded \\(seed=(seed@entry=)?3\\) at \\S*tour.c:" + Debugged.line("spilled"));
        assertThat(session).contains("here: {x = 3, y = 40}");
        assertThat(session)
                .containsPattern(
                        "unit: \\{name = 0x\\w+ \"unit\", corner = \\{\\{x = 0, y = 0}, \\{x = 1, y = 1}}, wide = 5,"
                                + " kind = SQUARE}");
        assertThat(session).contains("stepped to " + Debugged.line("next"));
        assertThat(session)
                .containsPattern("#0  touch \\(point=.*tour.c:" + Debugged.line("touch")
                        + "\n#1  0x\\w+ in twice \\(point=.*, amount=11\\) at \\S*tour.c:" + Debugged.line("inlined")
                        + "\n#2  crowded \\(seed=(seed@entry=)?3\\) at \\S*tour.c:" + Debugged.line("caller")
                        + "\n#3  0x\\w+ in main ");
        for (int index = 1; index <= CROWD; index++) {
            assertThat(session).contains("before v" + index + ": " + 11 * index, "above v" + index + ": " + 11 * index);
        }
        // Only what lies in the frame has an address.
        assertThat(session).containsPattern("spilled v\\d+: \\d+");
        assertThat(session).contains("third trip: 3 33", "exited normally");
    }

    private static String script() throws IOException {
        return """
                python
                def show(when):
                    for name in ["v%%d" %% n for n in range(1, %d)]:
                        value = gdb.parse_and_eval(name)
                        print(when, name + ":", value)
                        if value.address is not None:
                            print("spilled", name + ":", value.address.dereference())
                end
                break tour.c:%d
                continue
                python print("here:", gdb.parse_and_eval("here"))
                python print("unit:", gdb.parse_and_eval("unit"))
                python show("before")
                next
                python print("stepped to", gdb.selected_frame().find_sal().line)
                tbreak tour.c:%d
                continue
                backtrace
                frame 2
                python show("above")
                tbreak tour.c:%d if index == 3
                continue
                printf "third trip: %%d %%d\\n", index, total
                continue
                """.formatted(CROWD + 1, Debugged.line("spilled"), Debugged.line("touch"), Debugged.line("loop"));
    }

    private static String debug(TestTarget target, Path program, String script) throws IOException {
        Path folder = program.getParent();
        Path socket = folder.resolve("socket");
        Process emulator = target.isEmulated() ? target.startForDebugger(program, socket) : null;
        try {
            String start = emulator == null ? "starti\n" : "target remote " + socket + "\n";
            Path commands = Files.writeString(folder.resolve("commands"), start + script);
            String gdb = emulator == null ? "gdb" : "gdb-multiarch";
            Outcome outcome = Commands.run(folder, LIMIT, gdb, "-batch", "-nx", "-x", commands, program);
            return outcome.output() + outcome.errors();
        } finally {
            if (emulator != null) {
                emulator.destroyForcibly();
            }
        }
    }
}
