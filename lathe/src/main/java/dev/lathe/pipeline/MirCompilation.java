package dev.lathe.pipeline;

import dev.lathe.diagnostic.Position;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mirtext.MirParser;
import dev.lathe.mirtext.MirPrinter;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import dev.lathe.verify.MirVerifier;
import dev.lathe.viewer.Journal;
import java.nio.charset.StandardCharsets;

/** Runs chosen passes on the functions of a file of machine IR, which is how one pass is tested alone. */
public final class MirCompilation {
    private MirCompilation() {}

    /** The functions after {@link Settings.Inspection#onlyPasses}, as text. The pass {@code none} does nothing. */
    public static byte[] compile(String file, byte[] input, Settings settings, Report report) {
        Target target = Targets.select(settings.machine(), "");
        PassNames.check(settings.inspection(), Passes.of(target));
        StringBuilder text = new StringBuilder(MirPrinter.FILE_HEADER);
        for (MachineFunction function : MirParser.parse(file, input, target)) {
            FunctionRun run = new FunctionRun(settings, report, Thread.currentThread());
            try {
                Target machine = target.forFunction(function.attributes());
                MirVerifier.verifyInput(function, machine);
                if (settings.inspection().follows(function.name())) {
                    run.follow(new Journal(function));
                }
                PassContext context =
                        run.contextOf(function, machine, settings.code().level());
                for (String name : settings.inspection().onlyPasses()) {
                    if (!name.equals("none")) {
                        run.run(PassNames.find(name, Passes.of(machine)), context);
                    }
                }
                text.append('\n').append(MirPrinter.print(function));
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw run.explain(e, function.name(), Position.of(file));
            }
        }
        return text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }
}
