package dev.lathe.pipeline;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InternalFaultException;
import dev.lathe.diagnostic.Position;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import dev.lathe.verify.MirVerifier;
import dev.lathe.viewer.Journal;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One function's way through the pipeline. It knows the step at hand, to blame a fault on it. */
final class FunctionRun {
    static final String TRANSLATE = "translate";

    private final Settings settings;
    private final Settings.Inspection inspection;
    private final Report report;
    private final Thread caller;
    private String step = "read";
    private long start;
    private @Nullable Journal journal;

    /** An interrupt of {@code caller}, the thread that asked for the compilation, ends the run before its next step. */
    FunctionRun(Settings settings, Report report, Thread caller) {
        this.caller = caller;
        this.settings = settings;
        this.report = report;
        inspection = settings.inspection();
    }

    /** Has all further steps noted. */
    void follow(Journal journal) {
        this.journal = journal;
        report.journals().add(journal);
    }

    @Nullable
    Journal journal() {
        return journal;
    }

    void begin(String name) {
        if (caller.isInterrupted()) {
            throw new CancellationException("the compilation was interrupted");
        }
        step = name;
        start = inspection.timesPasses() ? System.nanoTime() : 0;
    }

    void end() {
        if (inspection.timesPasses()) {
            report.addTimeSince(step, start);
        }
    }

    /** Ends a step that made or changed the function. */
    void end(PassContext context) {
        end();
        boolean prints = inspection.printsAll() || inspection.printAfter().contains(step);
        if (prints && inspection.shows(context.function().name())) {
            report.print(step, context.function());
        }
        if (journal != null) {
            journal.record(step, context.function());
        }
        if (settings.code().verifies()) {
            MirVerifier.verify(context.function(), context.target());
        }
    }

    PassContext contextOf(MachineFunction function, Target target, int level) {
        return new PassContext(function, target, settings.code(), level, report.statistics(), journal);
    }

    /** Runs those of the passes that the function's level asks for, as far as the pipeline is to go. */
    void runAll(List<Pass> passes, PassContext context) {
        if (inspection.stopAfter().equals(TRANSLATE)) {
            return;
        }
        for (int index = 0; index < passes.size(); index++) {
            Pass pass = passes.get(index);
            if (pass.leastLevel() <= context.level()) {
                run(pass, context);
            }
            if (pass.name().equals(inspection.stopAfter())) {
                return;
            }
        }
    }

    void run(Pass pass, PassContext context) {
        begin(pass.name());
        pass.action().accept(context);
        end(context);
    }

    /** The diagnostic for whatever ended the run. */
    CompileException explain(Throwable failure, String function, Position position) {
        if (failure instanceof CancellationException cancellation) {
            throw cancellation;
        }
        if (failure instanceof CompileException diagnostic) {
            return diagnostic.orAt(position);
        }
        return new InternalFaultException(function, step, failure);
    }
}
