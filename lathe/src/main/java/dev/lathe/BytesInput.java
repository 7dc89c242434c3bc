package dev.lathe;

import dev.lathe.ir.IrModule;
import dev.lathe.pipeline.Inputs;
import dev.lathe.pipeline.ModuleSource;
import dev.lathe.pipeline.Settings;

/** Text or bitcode, which is read anew for each compilation. */
final class BytesInput implements Input, ModuleSource {
    private final String name;
    private final byte[] bytes;

    BytesInput(String name, byte[] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    @Override
    public IrModule module(Settings.Machine machine) {
        return Inputs.read(name, bytes, machine);
    }
}
