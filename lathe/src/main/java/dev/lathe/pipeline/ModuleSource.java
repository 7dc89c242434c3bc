package dev.lathe.pipeline;

import dev.lathe.ir.IrModule;

/** Gives a module to compile. The exported handles for inputs implement it, without showing that they do. */
public interface ModuleSource {
    /** {@code machine} decides the data layout if the module states none. */
    IrModule module(Settings.Machine machine);
}
