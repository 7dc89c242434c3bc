package dev.lathe.legalize;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Passing;
import dev.lathe.target.PassContext;
import java.util.List;

/** Makes the calls of runtime routines, as {@link dev.lathe.legalize.calls.LibraryCalls} does on a real machine. */
interface RuntimeLibrary {
    int[] call(
            PassContext context,
            Builder builder,
            String name,
            List<Passing> results,
            List<Passing> parameters,
            int... arguments);
}
