package dev.lathe.builder;

import dev.lathe.ir.IrModule;
import dev.lathe.ir.text.IrPrinter;
import dev.lathe.pipeline.ModuleSource;
import dev.lathe.pipeline.Settings;

/** The one implementation of {@link BuiltModule}, which keeps the IR out of the exported types. */
final class FinishedModule implements BuiltModule, ModuleSource {
    private final IrModule module;

    FinishedModule(IrModule module) {
        this.module = module;
    }

    @Override
    public String toIr() {
        return IrPrinter.print(module);
    }

    @Override
    public IrModule module(Settings.Machine machine) {
        return module;
    }
}
