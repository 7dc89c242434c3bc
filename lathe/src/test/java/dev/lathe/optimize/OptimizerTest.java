package dev.lathe.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.mir.MachineFunction;
import dev.lathe.mirtext.MirParser;
import dev.lathe.mirtext.MirPrinter;
import dev.lathe.pipeline.Passes;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Statistics;
import dev.lathe.target.Target;
import dev.lathe.targets.x86.X86Target;
import dev.lathe.verify.MirVerifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random functions must do after each pass what they did before, and their text must read back as it was printed. */
final class OptimizerTest {
    private static final int FUNCTIONS = Integer.getInteger("lathe.functions", 300);
    private static final int INPUTS = 4;
    private static final Target TARGET = X86Target.of("x86-64", "");

    @Test
    void genericPassesKeepTheMeaning() {
        checkUpTo("sink", true);
    }

    @Test
    void combiningLegalInstructionsKeepsTheMeaning() {
        checkUpTo("combine-legal", false);
    }

    @Test
    void textRoundTripsAfterEveryPass() {
        for (int seed = 0; seed < 4; seed++) {
            PassContext context = contextOf(RandomFunction.make(seed, TARGET.registers(), true));
            for (Pass pass : Passes.of(TARGET)) {
                pass.action().accept(context);
                String text = MirPrinter.print(context.function());
                MachineFunction read = MirParser.parse(
                                "a.mir", (MirPrinter.FILE_HEADER + text).getBytes(StandardCharsets.UTF_8), TARGET)
                        .getFirst();
                MirVerifier.verifyInput(read, TARGET);
                assertThat(MirPrinter.print(read)).as("after %s", pass.name()).isEqualTo(text);
            }
        }
    }

    private static PassContext contextOf(MachineFunction function) {
        return new PassContext(function, TARGET, CodeOptions.DEFAULT, 2, new Statistics());
    }

    private static void checkUpTo(String lastPass, boolean calls) {
        // The interpreter knows nothing of registers, so it needs the parameters as they were.
        List<Pass> all = Passes.of(TARGET).stream()
                .filter(pass -> !pass.name().equals("lower-calls"))
                .toList();
        List<Pass> passes = all.subList(0, all.stream().map(Pass::name).toList().indexOf(lastPass) + 1);
        int definedRuns = 0;
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            long salted = calls ? seed : ~seed;
            Map<List<Long>, List<Long>> expected =
                    definedRuns(RandomFunction.make(salted, TARGET.registers(), calls), new Random(seed));
            definedRuns += expected.size();
            PassContext context = contextOf(RandomFunction.make(salted, TARGET.registers(), calls));
            passes.forEach(pass -> pass.action().accept(context));
            if (!isRight(context.function(), expected)) {
                blame(passes, contextOf(RandomFunction.make(salted, TARGET.registers(), calls)), expected);
            }
        }
        assertThat(definedRuns).isGreaterThan(FUNCTIONS * INPUTS / 3);
    }

    private static Map<List<Long>, List<Long>> definedRuns(MachineFunction function, Random random) {
        Map<List<Long>, List<Long>> runs = new LinkedHashMap<>();
        for (int count = 0; count < INPUTS; count++) {
            List<Long> arguments = new ArrayList<>(
                    List.of((long) MirInterpreter.BUFFER, MirInterpreter.BUFFER + random.nextLong(3) * 4));
            random.longs(3).forEach(bits -> arguments.add(bits >> (random.nextBoolean() ? 62 : random.nextInt(8) * 8)));
            List<Long> observed = observe(function, true, arguments);
            if (!observed.isEmpty()) {
                runs.put(arguments, observed);
            }
        }
        return runs;
    }

    /** Empty if the run does something undefined. */
    private static List<Long> observe(MachineFunction function, boolean isOriginal, List<Long> arguments) {
        try {
            return MirInterpreter.run(
                    function,
                    isOriginal,
                    arguments.stream().mapToLong(Long::longValue).toArray());
        } catch (MirInterpreter.Undefined _) {
            return List.of();
        }
    }

    private static boolean isRight(MachineFunction function, Map<List<Long>, List<Long>> expected) {
        MirVerifier.verify(function, TARGET);
        return expected.entrySet().stream()
                .allMatch(run -> observe(function, false, run.getKey()).equals(run.getValue()));
    }

    private static void blame(List<Pass> passes, PassContext context, Map<List<Long>, List<Long>> expected) {
        for (Pass pass : passes) {
            String before = MirPrinter.printWithOwnNumbers(context.function());
            pass.action().accept(context);
            assertThat(isRight(context.function(), expected))
                    .as(
                            "%s keeps the meaning for %s of%n%s%nwhich became%n%s",
                            pass.name(), expected.keySet(), before, MirPrinter.printWithOwnNumbers(context.function()))
                    .isTrue();
        }
    }
}
