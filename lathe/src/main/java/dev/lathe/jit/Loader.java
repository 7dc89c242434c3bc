package dev.lathe.jit;

import dev.lathe.ir.IrModule;
import dev.lathe.object.memory.ImageLayout;
import dev.lathe.pipeline.Compilation;
import dev.lathe.pipeline.Host;
import dev.lathe.pipeline.Inputs;
import dev.lathe.pipeline.Report;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.Targets;
import dev.lathe.target.Target;

/** Takes a module from IR to running code: compiles it, finds what it needs, maps it, and starts it. */
final class Loader {
    private final Settings settings;
    private final String hostTriple;

    Loader(Settings wanted) {
        String host = Host.triple();
        if (host == null) {
            throw new LoadException("Lathe cannot load code on " + System.getProperty("os.name") + " on "
                    + System.getProperty("os.arch") + "; it can still compile for other machines");
        }
        hostTriple = host;
        requireHost(wanted.machine().triple());
        String processor = wanted.machine().processor().isEmpty()
                ? "native"
                : wanted.machine().processor();
        Settings.Machine machine =
                new Settings.Machine(host, "", processor, wanted.machine().features());
        settings = new Settings(
                machine, wanted.code(), wanted.format(), wanted.threads(), wanted.inspection(), wanted.executor());
    }

    /** The machine for a module that names none. */
    Settings.Machine machine() {
        return settings.machine();
    }

    private void requireHost(String triple) {
        if (!triple.isEmpty() && !Host.shareArchitecture(triple, hostTriple)) {
            throw new LoadException("code for " + triple + " cannot run on this " + hostTriple);
        }
    }

    LoadedModule load(IrModule module, Imports imports) {
        requireHost(module.triple());
        Target target = Targets.select(machine(), hostTriple);
        ImageLayout layout = new ImageLayout(
                Compilation.image(module, settings, new Report()), target.relocationRules(), Pages.SIZE);
        Resources resources = new Resources();
        boolean loaded = false;
        try {
            Bindings bindings = new Bindings(module, layout, imports, resources);
            bindings.resolveAll(
                    () -> load(Inputs.read("lathe-runtime", RuntimeSupport.text(), machine()), Imports.NONE));
            LoadedModule result = new MappedImage(layout, bindings, resources).start(module, target);
            loaded = true;
            return result;
        } finally {
            if (!loaded) {
                resources.run();
            }
        }
    }
}
