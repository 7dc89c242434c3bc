package dev.lathe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.ChildJvm;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    private static final String GOOD = "define i32 @answer() {\n  ret i32 42\n}\n";
    private static final String BAD = "define i32 @answer() {\n  ret i64 42\n}\n";

    @TempDir
    Path folder;

    private Outcome last;

    private int lathe(String input, Object... arguments) {
        last = Commands.latheReading(input.getBytes(StandardCharsets.UTF_8), arguments);
        return last.status();
    }

    private String output() {
        return new String(last.outputBytes(), StandardCharsets.ISO_8859_1);
    }

    private String errors() {
        return last.errors();
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void flagsHaveAllOfLlcsSpellings() {
        String flags = "-O0 --O=3 -filetype obj --filetype=asm -global-isel=0 -fast-isel-abort 1 -asm-verbose=false";
        assertThat(lathe(GOOD, Commands.split(flags))).isZero();
        assertThat(output()).contains("answer:", "$42");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            -frobnicate; unknown flag '-frobnicate'
            -filetpye=obj; did you mean '-filetype'?
            -gdb; unknown flag '-gdb'
            -mcpu=help; -mcpu has no help
            run; run needs a file
            run -o a.o a.ll; unknown flag '-o'
            run -O 1 absent.ll -frobnicate; cannot read 'absent.ll': No such file
            run -mcpu abacus -; <stdin>: error: 'abacus'
            a.ll a.bc; two outputs would be written to 'a.s'
            a.ll -print-html=./a.s; two outputs would be written to './a.s'
            -O7; -O takes 0|1|2|3, not '7'
            -o; -o needs a value
            -threads=0; -threads takes a number
            -code-model=large; -code-model takes
            -stop-after=nothing; there is no pass 'nothing'
            -mtriple=mips-linux-gnu; the architecture 'mips' is not supported
            -mtriple=x86_64-pc-windows-msvc; is not supported
            -mcpu=abacus; abacus
            absent.ll; cannot read 'absent.ll'
            """)
    void aWrongCommandLineIsExplained(String arguments, String message) {
        assertThat(lathe(GOOD, Commands.split(arguments))).isEqualTo(Main.BAD_INPUT);
        assertThat(errors()).contains("error: ", message).hasLineCount(1);
        assertThat(output()).isEmpty();
    }

    @Test
    void eachCommandListsItsOwnFlags() {
        assertThat(lathe("", "--help")).isZero();
        assertThat(output()).contains("-filetype=", "-mcpu=").doesNotContain("-perf-map");
        assertThat(lathe("", "run", "--help")).isZero();
        assertThat(output()).contains("-perf-map", "-mcpu=").doesNotContain("-filetype=");
    }

    @Test
    void anUnknownFeatureOnlyWarns() {
        assertThat(lathe(GOOD, "-mattr=+avx2", "-mattr=+wings")).isZero();
        assertThat(errors()).contains("warning", "wings").doesNotContain("avx2");
    }

    @Test
    void anAbiThatATargetLacksIsAnError() {
        assertThat(lathe(GOOD, "-mtriple=riscv64", "-target-abi=lp64f")).isEqualTo(Main.BAD_INPUT);
        assertThat(errors()).contains("the ABI 'lp64f' is not supported");
    }

    @Test
    void aFeatureOfAnotherMachineIsUnknown() {
        assertThat(lathe(GOOD, "-mtriple=riscv64", "-mattr=+zba,+avx2", "-target-abi=aapcs"))
                .isZero();
        assertThat(errors())
                .contains("'+avx2' is unknown", "'aapcs' is unknown")
                .doesNotContain("zba");
    }

    @Test
    void aBadInputDoesNotStopTheOthers() throws IOException {
        assertThat(lathe("", "-filetype=obj", file("a.ll", BAD), file("b.ll", GOOD)))
                .isEqualTo(Main.BAD_INPUT);
        assertThat(errors()).contains("a.ll:2:");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.ll", "b.ll", "b.o");
    }

    @Test
    void linkedInputsGiveOneOutput() throws IOException {
        String caller = "declare i32 @answer()\ndefine i32 @ask() {\n  %r = call i32 @answer()\n  ret i32 %r\n}\n";
        assertThat(lathe("", "-link", file("a.ll", caller), file("b.ll", GOOD), "-o", "-"))
                .isZero();
        assertThat(output()).contains("ask:", "answer:").doesNotContain("call");
    }

    @Test
    void aFailureLeavesTheOldOutput() throws IOException {
        Path old = file("a.s", "old");
        assertThat(lathe(BAD, "-o", old)).isEqualTo(Main.BAD_INPUT);
        assertThat(old).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("a.s");
    }

    @Test
    void outputGoesThroughLinksAndIntoPipes() throws Exception {
        Path link = Files.createSymbolicLink(folder.resolve("link.s"), file("real.s", "old"));
        assertThat(lathe(GOOD, "-o", link)).isZero();
        assertThat(link).isSymbolicLink().content().contains("answer:");
        Path pipe = folder.resolve("pipe");
        Commands.tool("mkfifo", pipe);
        FutureTask<String> received = new FutureTask<>(() -> Files.readString(pipe));
        Thread.ofPlatform().daemon().start(received);
        assertThat(lathe(GOOD, "-o", pipe)).isZero();
        assertThat(received.get(1, TimeUnit.MINUTES)).contains("answer:");
        assertThat(Files.isRegularFile(pipe)).isFalse();
    }

    @Test
    void outputReachesADescriptorWhoseFileHasNoName() {
        List<String> shell = List.of("bash", "-ec", "exec 3<>gone; rm gone; \"$@\"; cat /dev/fd/3", "script");
        Path input = Path.of("../examples/primes.ll").toAbsolutePath();
        Outcome outcome = ChildJvm.runUnder(shell, folder, List.of(), Main.class.getName(), input, "-o", "/dev/fd/3");
        assertThat(outcome.orFail().output()).contains("main:");
    }

    @Test
    void theInputIsNeverOverwritten() throws IOException {
        Path input = file("a.ll", GOOD);
        assertThat(lathe("", input, "-o", input)).isEqualTo(Main.BAD_INPUT);
        assertThat(input).hasContent(GOOD);
    }

    @Test
    void outputAndErrorsDoNotDependOnThreads() {
        StringBuilder module =
                new StringBuilder("define internal double @f0(double %0) noinline {\n ret double %0\n}\n");
        for (int index = 1; index <= 1000; index++) {
            module.append("define %s double @f%d(double %%x) noinline {\n"
                            .formatted(index % 7 == 0 ? "" : "internal", index))
                    .append("%%y = call double @f%d(double %%x)\n".formatted(index - 1))
                    .append("%%z = fmul double %%y, %d.5\n ret double %%z\n}\n".formatted(index % 9));
        }
        assertThat(lathe(module.toString(), "-filetype=obj", "-threads=1")).isZero();
        String alone = output();
        assertThat(lathe(module.toString(), "-filetype=obj", "-threads=8")).isZero();
        assertThat(output()).isEqualTo(alone);

        String broken = module.toString().replace("%y, 8.5", "%y, %missing");
        assertThat(lathe(broken, "-threads=8")).isEqualTo(Main.BAD_INPUT);
        assertThat(errors()).startsWith("<stdin>:41:");
    }

    @Test
    void anUnusedFunctionIsStillVerified() {
        assertThat(lathe(BAD.replace("define", "define internal"))).isEqualTo(Main.BAD_INPUT);
    }

    @Test
    void machineIrGoesOutAndComesBackIn() {
        assertThat(lathe(GOOD, "-stop-after=translate")).isZero();
        String text = output();
        assertThat(lathe(text, "-run-pass=none")).isZero();
        assertThat(output()).isEqualTo(text).contains("return");
    }

    @Test
    void inspectionGoesToStandardError() {
        assertThat(lathe(GOOD, "-filetype=null", "-print-after-all", "-time-passes"))
                .isZero();
        assertThat(output()).isEmpty();
        assertThat(errors()).contains("; after translate", "; after select", "total");
    }
}
