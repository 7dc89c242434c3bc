package dev.lathe;

import dev.lathe.ir.IrModule;
import dev.lathe.pipeline.ModuleSource;
import dev.lathe.pipeline.Settings;

/** A module from a builder. */
record BuiltInput(ModuleSource built) implements Input, ModuleSource {
    @Override
    public IrModule module(Settings.Machine machine) {
        return built.module(machine);
    }
}
