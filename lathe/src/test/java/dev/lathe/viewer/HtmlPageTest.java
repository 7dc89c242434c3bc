package dev.lathe.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlPageTest {
    /** {@code %factor} must survive a call, and so must {@code %scale}, for which no register is preserved. */
    private static final String MODULE = """
            declare i64 @weigh(i64)
            declare double @measure()

            define i64 @total(i64 %count, i64 %factor) nounwind {
            entry:
              br label %loop
            loop:
              %index = phi i64 [ 0, %entry ], [ %next, %loop ]
              %sum = phi i64 [ 0, %entry ], [ %added, %loop ]
              %weight = call i64 @weigh(i64 %index)
              %added = xor i64 %sum, %weight
              %next = add i64 %index, 1
              %more = icmp ult i64 %next, %count
              br i1 %more, label %loop, label %done
            done:
              %product = mul i64 %added, %factor
              ret i64 %product
            }

            define double @crowded(double %scale) nounwind {
              %weight = call double @measure()
              %product = fmul double %weight, %scale
              ret double %product
            }

            define i64 @"</script><img src=x onerror=alert(1)>\\C3\\A9"(i64 %"<b>&amp;") {
            "<!--<script>":
              ret i64 %"<b>&amp;"
            }
            """;

    @TempDir
    Path folder;

    private Path page() {
        return folder.resolve("page.html");
    }

    private Outcome compile(String module, Object... flags) {
        List<Object> arguments = new ArrayList<>(List.of(flags));
        arguments.add("-print-html=" + page());
        return Commands.latheReading(module.getBytes(StandardCharsets.UTF_8), arguments.toArray());
    }

    @Test
    void followsValuesFromTheirNamesToAssembly() throws IOException {
        compile(MODULE, "-filetype=obj", "-filter-print-funcs=total,crowded").orFail();

        List<String> answers = Browser.ask(page(), """
                const steps = all("[data-step]").map(section => section.dataset.step);
                const folded = all(".unchanged").map(section => section.textContent).join();
                say("functions", all("option").map(option => option.textContent));
                say("ends", steps[0], steps.at(-1));
                say("folded", steps.includes("unroll-loops"), folded.includes("unroll-loops"), steps.includes("select"));
                say("blocks", all("#graph text").map(label => label.textContent));
                say("edges", all("#graph .edge").length, all("#graph .back").length);

                click(withText(inStep("IR", "span"), "%factor"));
                say("in IR", litLines("IR").length);
                say("in assembly", litLines("assembly").map(line => line.split(" ")[0]));
                const register = litLines("assembly")[0].split("%").at(-1);
                say("register", withText(inStep("live ranges", "g title"), `%2 in $${register}`) !== undefined);
                document.dispatchEvent(new KeyboardEvent("keydown", {key: "Escape"}));
                click(withText(inStep("IR", ".line"), "xor"));
                say("of a line", litLines("assembly").map(line => line.split(" ")[0]));
                click(withText(inStep("IR", ".line"), "xor"));
                say("cleared", litLines("assembly").length);

                all("select")[0].selectedIndex = 1;
                all("select")[0].dispatchEvent(new Event("change"));
                say("stays", inStep("live ranges", "g title").map(title => title.textContent).filter(text => /^%1 /.test(text)));
                click(inStep("live ranges", ".spilled")[0]);
                say("spill", litLines("IR").at(-1), litLines("assembly"));
                """);

        assertThat(answers)
                .containsExactly(
                        "functions: total | crowded",
                        "ends: IR | assembly",
                        "folded: false | true | true",
                        "blocks: entry | loop | done",
                        "edges: 3 | 1",
                        "in IR: 2",
                        "in assembly: movq | imulq",
                        "register: true",
                        "of a line: xorq",
                        "cleared: 0",
                        "stays: %1 is spilled to #0",
                        "spill: %product = fmul double %weight, %scale | movsd %xmm0, (%rsp) | mulsd (%rsp), %xmm0");
    }

    @Test
    void aTargetWithoutAnAllocatorIsFollowedToItsText() throws IOException {
        compile(MODULE, "-mtriple=nvptx64-nvidia-cuda", "-filter-print-funcs=total")
                .orFail();

        List<String> answers = Browser.ask(page(), """
                click(withText(inStep("IR", "span"), "%added"));
                say("in assembly", litLines("assembly").map(line => line.split(".")[0]).filter(name => name !== "mov"));
                """);

        assertThat(answers).containsExactly("in assembly: xor | mul");
    }

    @Test
    void namesStayText() throws IOException {
        String name = "</script><img src=x onerror=alert(1)>é";
        compile(MODULE, "-filter-print-funcs=" + name).orFail();

        List<String> answers = Browser.ask(page(), """
                say("name", all("option")[0].textContent);
                say("lines", inStep("IR", ".line").slice(1, 3).map(line => line.textContent.trim()));
                say("block", all("#graph text")[0].textContent);
                say("markup", all("img, b, [src], [href]").length);
                """);

        assertThat(answers)
                .containsExactly(
                        "name: " + name,
                        "lines: \"<!--<script>\": | ret i64 %\"<b>&amp;\"",
                        "block: \"<!--<script>\"",
                        "markup: 0");
    }

    @Test
    void theCodeIsTheSameAndThePageIgnoresThreads() throws IOException {
        byte[] plain = Commands.latheReading(MODULE.getBytes(StandardCharsets.UTF_8), "-filetype=obj")
                .outputBytes();
        assertThat(compile(MODULE, "-filetype=obj", "-threads=1").orFail().outputBytes())
                .isEqualTo(plain);
        String first = Files.readString(page());
        compile(MODULE, "-filetype=asm", "-threads=4").orFail();
        assertThat(page()).hasContent(first);
    }

    @Test
    void bitcodeIsShownAsText() throws IOException {
        Path text = Files.writeString(folder.resolve("module.ll"), MODULE);
        Commands.tool("llvm-as-22", text);
        Commands.lathe(folder.resolve("module.bc"), "-print-html=" + page()).orFail();
        assertThat(Files.readString(page())).contains("= mul i64 %v", "imulq");
    }

    @Test
    void aFailureLeavesThePageUpToThere() throws IOException {
        Outcome outcome = compile("""
                define void @broken() {
                  call void asm sideeffect "nonsense", ""()
                  ret void
                }
                """, "-filetype=obj");
        assertThat(outcome.status()).isOne();
        assertThat(Files.readString(page())).contains("\"name\":\"select\"").doesNotContain("\"name\":\"assembly\"");
    }

    @Test
    void aMissingFunctionIsAWarning() {
        assertThat(compile(MODULE, "-filter-print-funcs=absent").orFail().errors())
                .contains("'absent' is not defined");
        assertThat(page()).doesNotExist();
    }

    @Test
    void theFilterHoldsForPrintedMachineIrToo() {
        String trace = compile(MODULE, "-print-after=select", "-filter-print-funcs=crowded")
                .orFail()
                .errors();
        assertThat(trace).contains("@crowded").doesNotContain("@total");
    }

    @Test
    void aLargeModuleNeedsAFilter() {
        String large = "define void @long() {\n" + "  fence seq_cst\n".repeat(200_000) + "  ret void\n}\n";
        assertThat(compile(large).errors()).contains("too large for one page");
    }

    @Test
    void thePageDoesNotReplaceTheInput() throws IOException {
        Files.writeString(page(), MODULE);
        assertThat(Commands.lathe(page(), "-print-html=" + page()).errors()).contains("would overwrite the input");
        assertThat(page()).hasContent(MODULE);
    }
}
