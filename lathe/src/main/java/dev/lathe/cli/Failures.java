package dev.lathe.cli;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InternalFaultException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import dev.lathe.diagnostic.UnsupportedInputException;
import java.io.PrintStream;
import java.util.Objects;

/** Tells the user why a command failed, and decides its exit status. */
final class Failures {
    private final PrintStream err;
    private final boolean showsStacks;

    /** Where a fault arose is of use to whoever fixes it, and they will be verifying. */
    Failures(CommandLine line, PrintStream err) {
        this.err = err;
        showsStacks = line.isSet(Flag.VERIFY);
    }

    static int report(UsageException failure, PrintStream err) {
        err.println("lathe: error: " + failure.getMessage());
        return Main.BAD_INPUT;
    }

    /** {@code input} is named if the failure does not know its place. */
    int report(Throwable failure, String input) {
        if (failure instanceof UsageException usage) {
            return report(usage, err);
        }
        if (failure instanceof InvalidInputException || failure instanceof UnsupportedInputException) {
            err.println(((CompileException) failure).orAt(Position.of(input)).getMessage());
            return Main.BAD_INPUT;
        }
        if (failure instanceof OutOfMemoryError) {
            err.println("lathe: error: out of memory; LATHE_JAVA_FLAGS=-Xmx16g would give the compiler more");
        } else {
            reportFault(failure, input);
        }
        return Main.INTERNAL_FAULT;
    }

    private void reportFault(Throwable fault, String input) {
        boolean explained = fault instanceof InternalFaultException;
        err.println(input + ": " + (explained ? fault.getMessage() : "error: internal fault: " + fault));
        err.println("This is a bug in Lathe. -verify-machineinstrs may find it earlier, and shows the stack.");
        if (showsStacks) {
            Objects.requireNonNullElse(fault.getCause(), fault).printStackTrace(err);
        }
    }
}
