package dev.lathe.targets.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.ir.IrModule;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.memory.ImageLayout;
import dev.lathe.object.memory.ImageLinker;
import dev.lathe.pipeline.Compilation;
import dev.lathe.pipeline.Inputs;
import dev.lathe.pipeline.Report;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.Targets;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.Target;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import dev.lathe.testing.TestTarget;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and links a module for AArch64 as the JIT does, and has a host program map the image and run it under qemu.
 * The image lies 64 GiB above the host, so no call, and no address relative to the code, reaches from one to the other.
 */
class Aarch64JitTest {
    private static final Path FOLDER = Path.of("src/test/run/aarch64/inputs");
    private static final TestTarget TARGET = TestTarget.AARCH64;
    private static final long BASE = 1L << 36;
    private static final long PAGE = 1 << 16;
    private static final long CALL_RANGE = 1L << 27;

    @TempDir
    Path folder;

    @Test
    void theLinkedImageRunsFarFromItsCallees() throws Exception {
        Path host = TARGET.link(folder.resolve("host"), true, "-no-pie", "-O1", FOLDER.resolve("jit_host.cpp"));
        Map<String, Long> addresses = Commands.tool("llvm-nm-22", "--defined-only", host)
                .lines()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(
                        fields -> fields[2], fields -> Long.parseUnsignedLong(fields[0], 16), (first, _) -> first));
        assertThat(addresses.get("host_twice")).isLessThan(BASE - CALL_RANGE);

        ImageLayout layout = layOut(FOLDER.resolve("jit_module.ll"));
        ImageLinker linker = new ImageLinker(layout, BASE, new ImageLinker.Surroundings() {
            @Override
            public long addressOf(ImageSymbol symbol) {
                return addresses.getOrDefault("host_" + symbol.name(), 0L);
            }

            @Override
            public long[] pairOf(ImageSymbol symbol) {
                return new long[] {BASE + layout.templateStart(), layout.definitionOf(symbol) - layout.templateStart()};
            }
        });
        ByteBuffer memory = ByteBuffer.allocate((int) layout.size()).order(ByteOrder.LITTLE_ENDIAN);
        linker.writeTo(memory);
        Path image = Files.write(folder.resolve("image"), memory.array());

        ImageSymbol entry = layout.image().symbols().stream()
                .filter(symbol -> symbol.name().equals("entry"))
                .findFirst()
                .orElseThrow();
        ImageSection frames = layout.image().sections().stream()
                .filter(section -> section.description().name().equals(".eh_frame"))
                .findFirst()
                .orElseThrow();
        Outcome outcome = TARGET.execute(
                host,
                image.toString(),
                Long.toString(BASE),
                Long.toString(layout.size()),
                Long.toString(layout.codeEnd()),
                Long.toString(linker.addressOf(entry)),
                Long.toString(BASE + layout.offsetOf(frames)));
        assertThat(outcome.orFail().output().lines())
                .containsExactly("0: 42", "1: 1007", "2: 31415", "3: 6", "4: 16", "5: 1", "6: 50", "7: caught 7");
    }

    private static ImageLayout layOut(Path file) throws Exception {
        Settings.Machine machine = new Settings.Machine("aarch64-linux-gnu", "", "", "+outline-atomics");
        CodeOptions inProcess = new CodeOptions(2, true, "none", false, false, false, false, true, true);
        Settings settings = new Settings(machine, inProcess, Settings.Format.OBJECT, 1, Settings.Inspection.NONE, null);
        Target target = Targets.select(machine, "");
        IrModule module = Inputs.read(file.toString(), Files.readAllBytes(file), machine);
        return new ImageLayout(
                Compilation.image(module, target, settings, new Report()), target.relocationRules(), PAGE);
    }
}
