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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a module from IR to running code: compiles it, finds what it needs, maps it, and starts it. */
final class Loader {
    /** Makes its loader at the first load, which is when a computer that cannot run code says so, and keeps it. */
    static final class OnDemand {
        private final Settings wanted;
        private @Nullable Loader loader;

        OnDemand(Settings wanted) {
            this.wanted = wanted;
        }

        synchronized Loader get() {
            if (loader == null) {
                loader = new Loader(wanted);
            }
            return loader;
        }
    }

    private final Settings settings;
    private final String hostTriple;
    /** Kept, since its tables take longer to build than a small function takes to compile. */
    private final Target target;

    private Loader(Settings wanted) {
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
        target = Targets.select(machine, host);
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

    LoadedModule load(IrModule module, Imports imports, Set<Observer> observers) {
        requireHost(module.triple());

        ImageLayout layout = new ImageLayout(
                Compilation.image(module, target, settings, new Report()), target.relocationRules(), Pages.SIZE);
        Resources resources = new Resources();
        boolean loaded = false;
        try {
            Bindings bindings = new Bindings(module, layout, imports, resources);
            bindings.resolveAll(() ->
                    load(Inputs.read("lathe-runtime", RuntimeSupport.text(), machine()), Imports.NONE, observers));
            LoadedModule result = new MappedImage(layout, bindings, resources).start(module, target, observers);
            loaded = true;
            return result;
        } finally {
            if (!loaded) {
                resources.run();
            }
        }
    }
}
