package dev.lathe.pipeline;

import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.input.IrReader;
import java.util.function.Function;

/** Reads modules in whichever form they come. */
public final class Inputs {
    private Inputs() {}

    /** {@code machine} decides the data layout if the module states none. */
    public static IrModule read(String file, byte[] bytes, Settings.Machine machine) {
        Function<String, DataLayout> layouts =
                triple -> Targets.select(machine, triple).dataLayout();
        return IrReader.read(file, bytes, layouts);
    }
}
