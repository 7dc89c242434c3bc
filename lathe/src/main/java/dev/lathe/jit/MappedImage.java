package dev.lathe.jit;

import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.Section;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.object.memory.ImageLayout;
import dev.lathe.object.memory.ImageLinker;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.Target;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts a linked image into memory, and does for it what the system's loader does for a shared library. */
final class MappedImage {
    private static final long AT_EXIT = Natives.inC("__cxa_atexit");
    private static final long FINALIZE = Natives.inC("__cxa_finalize");
    private static final int DEFAULT_PRIORITY = 65536;

    private final ImageLayout layout;
    private final Bindings bindings;
    private final Resources resources;
    private final Pages pages;
    private final ImageLinker linker;

    MappedImage(ImageLayout layout, Bindings bindings, Resources resources) {
        this.layout = layout;
        this.bindings = bindings;
        this.resources = resources;
        pages = new Pages(layout.size(), layout.alignment());
        resources.onRelease(pages::free);
        linker = new ImageLinker(layout, pages.address(), bindings);
    }

    LoadedModule start(IrModule module, Target target, Set<Observer> observers) {
        if (layout.templateSize() > 0) {
            bindings.describeThreadLocals(pages.address() + layout.templateStart());
        }
        linker.writeTo(pages.memory().asByteBuffer().order(ByteOrder.nativeOrder()));
        pages.makeExecutable(layout.codeEnd());
        resolveIndirectFunctions();
        pages.makeReadOnly(layout.codeEnd(), layout.readOnlyEnd());
        registerFrames();
        if (observers.contains(Observer.GDB)) {
            GdbInterface.show(layout, pages.address(), resources);
        }
        if (observers.contains(Observer.PERF)) {
            PerfMap.add(layout, pages.address());
        }
        LoadedModule loaded = new LoadedModule(
                exports(module),
                new Occupants(resources),
                List.copyOf(bindings.upcalls()),
                new Patchpoints(layout, pages, target.stackMaps()));
        registerDestructors();
        construct();
        return loaded;
    }

    private void resolveIndirectFunctions() {
        for (ImageSymbol symbol : layout.image().symbols()) {
            if (symbol.type() == SymbolAttribute.INDIRECT_FUNCTION) {
                long chosen = Natives.call(pages.address() + layout.definitionOf(symbol));
                pages.memory().set(ValueLayout.JAVA_LONG, layout.slotOf(symbol), chosen);
            }
        }
    }

    private void registerFrames() {
        for (ImageSection section : layout.image().sections()) {
            if (section.description().name().equals(".eh_frame") && section.size() > 0) {
                long address = pages.address() + layout.offsetOf(section);
                SystemLibraries.registerFrames(address);
                resources.onRelease(() -> SystemLibraries.deregisterFrames(address));
            }
        }
    }

    /** They go on the C library's list, so that they run when the module is freed or the process exits. */
    private void registerDestructors() {
        long[] destructors = routinesIn(Section.Type.FINI_ARRAY);
        long handle = bindings.exitHandle() != 0 ? bindings.exitHandle() : pages.address();
        for (long destructor : destructors) {
            Natives.call(AT_EXIT, destructor, 0, handle);
        }
        if (destructors.length > 0 || bindings.exitHandle() != 0) {
            resources.onRelease(() -> Natives.call(FINALIZE, handle));
        }
    }

    private void construct() {
        for (long constructor : routinesIn(Section.Type.INIT_ARRAY)) {
            Natives.call(constructor);
        }
        try {
            for (Upcalls upcalls : bindings.upcalls()) {
                upcalls.rethrow();
            }
        } catch (Throwable thrown) {
            LoadException failure = new LoadException("a Java method that a constructor called has thrown " + thrown);
            failure.initCause(thrown);
            throw failure;
        }
    }

    /** The entries of the sections of one type, by rising priority. */
    private long[] routinesIn(Section.Type type) {
        List<ImageSection> sections = new ArrayList<>(layout.image().sections());
        sections.removeIf(section -> section.description().type() != type);
        sections.sort(Comparator.comparingInt(MappedImage::priorityOf));
        return sections.stream()
                .flatMapToLong(section -> Arrays.stream(contentsOf(section).toArray(ValueLayout.JAVA_LONG)))
                .toArray();
    }

    private static int priorityOf(ImageSection section) {
        String suffix = section.description()
                .name()
                .substring(section.description().name().lastIndexOf('.') + 1);
        return suffix.matches("\\d{1,5}") ? Integer.parseInt(suffix) : DEFAULT_PRIORITY;
    }

    private MemorySegment contentsOf(ImageSection section) {
        return pages.memory().asSlice(layout.offsetOf(section), section.size());
    }

    private Map<String, Export> exports(IrModule module) {
        Map<String, Signature> signatures = new HashMap<>();
        for (Global global : module.globals()) {
            Value target = global instanceof GlobalAlias alias && !alias.isIndirectFunction() ? alias.target() : global;
            if (target instanceof IrFunction function && !function.isDeclaration()) {
                signatures.put(GlobalSymbols.nameOf(global), function.signature());
            }
        }
        Map<String, Export> exports = new HashMap<>();
        for (ImageSymbol symbol : layout.image().symbols()) {
            if (symbol.isLocal() || symbol.kind() == ImageSymbol.Kind.UNDEFINED) {
                continue;
            }
            long[] pair = symbol.type() == SymbolAttribute.THREAD_LOCAL
                    ? bindings.pairOf(symbol)
                    : new long[] {0, linker.addressOf(symbol)};
            exports.put(symbol.name(), new Export(pair[1], symbol.size(), pair[0], signatures.get(symbol.name())));
        }
        return exports;
    }
}
