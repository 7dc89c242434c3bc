package dev.lathe.stackmap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.stackmap.StackMaps.LiveOut;
import dev.lathe.stackmap.StackMaps.Location;
import dev.lathe.stackmap.StackMaps.Site;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the records of compiled code against what is in its frames when it runs. */
class CompiledMapsTest {
    private static final Path INPUTS = Path.of("src/test/run/stackmap/inputs");
    private static final int SEEDS = Integer.getInteger("lathe.seeds", 2);
    private static final List<String> LEVELS = List.of("-O0", "-O2");

    /** The registers besides the stack pointer that an ABI reserves for the whole program. */
    private static final Map<TestTarget, Set<Integer>> ALWAYS_LIVE = Map.of(TestTarget.RISCV64, Set.of(3, 4));

    @TempDir
    Path folder = Path.of("");

    @ParameterizedTest
    @MethodSource("dev.lathe.testing.TestTarget#chosen")
    void framesHoldWhatIsRecordedAndOnlyLiveOutsMatter(TestTarget target) throws IOException {
        runAll(target, "inspector.cpp", seed -> RandomFrames.program(seed, 12, target.wordBytes()));
    }

    @ParameterizedTest
    @MethodSource("dev.lathe.testing.TestTarget#chosen")
    void insertedStatepointsLetEveryObjectMove(TestTarget target) throws IOException {
        runAll(target, "collector.cpp", seed -> RandomMutators.program(seed, 12));
    }

    private void runAll(TestTarget target, String runtimeSource, IntFunction<String> generator) throws IOException {
        Path runtime = folder.resolve("runtime.o");
        Commands.tool(target.clang(true), "-c", "-fPIE", INPUTS.resolve(runtimeSource), "-o", runtime);
        for (int seed = 0; seed < SEEDS; seed++) {
            for (String level : LEVELS) {
                Path object = compile(target, generator.apply(seed), level);
                Outcome outcome = target.execute(target.link(folder.resolve("program"), true, "-pie", object, runtime));
                assertThat(outcome.status())
                        .as("seed %d at %s: %s", seed, level, outcome)
                        .isZero();
            }
        }
    }

    /** With all callee-saved registers in the frame, only the stack pointer and the surviving values can be live. */
    @ParameterizedTest
    @MethodSource("dev.lathe.testing.TestTarget#chosen")
    void liveOutsAreNoLargerThanTheyMustBe(TestTarget target) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int survivors = 0; survivors <= 40; survivors++) {
            text.append(patchpointWith(survivors, 6));
        }
        for (String level : LEVELS) {
            List<Site> sites = mapsOf(compile(target, text.toString(), level)).sites();
            assertThat(sites).hasSize(41);
            for (Site site : sites) {
                Set<Integer> needed = new TreeSet<>(ALWAYS_LIVE.getOrDefault(target, Set.of()));
                needed.add(((Location.Direct) site.locations().getFirst()).register());
                for (Location survivor : site.locations().subList(1, 1 + (int) site.id())) {
                    if (survivor instanceof Location.Register place) {
                        needed.add(place.register());
                    }
                }
                assertThat(site.liveOuts())
                        .map(LiveOut::register)
                        .as("%s %s", level, site)
                        .isNotEmpty()
                        .isSubsetOf(needed);
            }
        }
    }

    private static String patchpointWith(int survivors, int dying) {
        StringBuilder loads = new StringBuilder();
        StringBuilder recorded = new StringBuilder();
        StringBuilder stores = new StringBuilder();
        for (int index = 0; index < survivors + dying; index++) {
            String type = index % 3 == 0 ? "double" : "ptr";
            loads.append("  %v" + index + " = load volatile " + type + ", ptr %cell\n");
            recorded.append(", " + type + " %v" + index);
            if (index < survivors) {
                stores.append("  store volatile " + type + " %v" + index + ", ptr %cell\n");
            }
        }
        return """
                define void @f%1$d() {
                  %%cell = alloca i64
                  call void @llvm.eh.unwind.init()
                %2$s  call anyregcc void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 %1$d, i32 16, ptr null, i32 0, ptr %%cell%3$s)
                %4$s  ret void
                }
                """.formatted(survivors, loads, recorded, stores);
    }

    @ParameterizedTest
    @MethodSource("dev.lathe.testing.TestTarget#chosen")
    void livenessCanBeTurnedOff(TestTarget target) throws IOException {
        Path object = compile(target, patchpointWith(3, 0), "-enable-patchpoint-liveness=false");
        assertThat(mapsOf(object).sites())
                .singleElement()
                .matches(site -> site.liveOuts().isEmpty());
    }

    @ParameterizedTest
    @MethodSource("dev.lathe.testing.TestTarget#chosen")
    void llvmReadsTheSameSection(TestTarget target) throws IOException {
        Path object = compile(target, RandomFrames.program(0, 4, target.wordBytes()), "-O2");
        List<String> expected = new ArrayList<>();
        for (Site site : mapsOf(object).sites()) {
            expected.add("Record ID: " + site.id() + ", instruction offset: " + site.address());
            expected.add(site.locations().size() + " locations:");
            expected.add(site.liveOuts().size() + " live-outs: [");
        }
        assertThat(Commands.tool("llvm-readobj-22", "--stackmap", object))
                .contains("LLVM StackMap Version: 3", "Num Functions: 4")
                .containsSubsequence(expected);
    }

    private Path compile(TestTarget target, String text, String flag) throws IOException {
        Path source = Files.writeString(folder.resolve("program.ll"), text);
        return target.compile(
                folder.resolve("program.o"), false, flag, "-relocation-model=pic", "-verify-machineinstrs", source);
    }

    private StackMaps mapsOf(Path object) throws IOException {
        Path section = folder.resolve("section");
        Commands.tool(
                "llvm-objcopy-22", "--dump-section", ".llvm_stackmaps=" + section, object, folder.resolve("copy"));
        return StackMaps.parse(ByteBuffer.wrap(Files.readAllBytes(section)));
    }
}
