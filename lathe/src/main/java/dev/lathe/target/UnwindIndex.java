package dev.lathe.target;

import dev.lathe.mir.MachineFunction;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * A machine's own format of unwind information, in place of DWARF's call frame information: ARM's EHABI. It has one
 * entry for each function, which describes the frame as it is at calls, and which the exception table follows.
 *
 * <p>The personality routines that go with it differ in two ways. A filter lists the types themselves and not their
 * numbers, and a cleanup in C++ ends by calling {@code __cxa_end_cleanup}.
 */
public interface UnwindIndex {
    /** Opens the entry of the function whose first instruction comes next, and gives a label of that place. */
    Symbol start(Output output);

    /** Closes the entry of a function that no exception may leave. */
    void endWithoutUnwinding(Symbol start, Output output);

    /**
     * Closes the entry, at the end of the function's code.
     *
     * @param exceptionTable writes the table that the function's personality routine reads, if it needs one
     */
    void end(MachineFunction function, Symbol start, @Nullable Runnable exceptionTable, Output output);
}
