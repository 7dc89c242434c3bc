package dev.lathe.targets.amdgpu;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.MachineFunction;
import dev.lathe.object.Symbol;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.ModuleFlags;
import dev.lathe.target.PortableIntrinsic;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What one function's code needs to know of the others, and what the kernels' descriptors need of all. The first comes
 * from the IR before any function is compiled; the second is recorded by the workers, and read once they are done.
 */
final class ModulePlan {
    private static final int DEFAULT_VERSION = 6;
    private static final int VERSION_SCALE = 100;

    private final Map<String, Global> globals = new HashMap<>();
    private final DataLayout layout;
    private final ModuleReferences references;
    private final SharedMemoryLayout sharedMemory;
    private final int codeObjectVersion;
    private final Map<String, ResourceUse> resources = new ConcurrentHashMap<>();
    private final Map<Global, Set<WaveInput>> inputs = new ConcurrentHashMap<>();

    /** For machine IR that is read without its module. */
    ModulePlan() {
        this(new IrModule("", "", new DataLayout(""), List.of(), "", Map.of()));
    }

    ModulePlan(IrModule module) {
        layout = module.dataLayout();
        module.globals().forEach(global -> globals.put(GlobalSymbols.nameOf(global), global));
        references = new ModuleReferences(module.globals());
        sharedMemory = new SharedMemoryLayout(module.globals(), layout, references);
        long stated = ModuleFlags.number(module, "amdhsa_code_object_version");
        if (stated != 0 && stated != 5 * VERSION_SCALE && stated != 6 * VERSION_SCALE) {
            throw new UnsupportedInputException(
                    null, "code object version " + stated / VERSION_SCALE + " is not supported; Lathe writes 5 and 6");
        }
        codeObjectVersion = stated == 0 ? DEFAULT_VERSION : (int) stated / VERSION_SCALE;
    }

    int codeObjectVersion() {
        return codeObjectVersion;
    }

    SharedMemoryLayout sharedMemory() {
        return sharedMemory;
    }

    /** Null unless the symbol is a variable of shared memory. */
    @Nullable
    Long sharedAddressOf(Symbol symbol) {
        Global global = globals.get(symbol.name());
        return global == null ? null : sharedMemory.addressOf(global);
    }

    ArgumentLayout argumentsOf(MachineFunction kernel) {
        if (globals.get(kernel.name()) instanceof IrFunction definition) {
            return argumentsOf(definition);
        }
        throw new UnsupportedInputException(null, "the arguments of a kernel cannot be laid out without its IR");
    }

    ArgumentLayout argumentsOf(IrFunction kernel) {
        return ArgumentLayout.of(kernel, layout);
    }

    /** What a callee may read. */
    Set<WaveInput> inputsOf(Symbol callee) {
        Global global = globals.get(callee.name());
        return global == null ? WaveInput.ofFunctions() : inputs.computeIfAbsent(global, this::findInputs);
    }

    private Set<WaveInput> findInputs(Global callee) {
        Set<WaveInput> found = EnumSet.noneOf(WaveInput.class);
        for (Global global : references.reachableFrom(callee)) {
            if (references.callsIndirectly(global) || mayReadAnything(global)) {
                return WaveInput.ofFunctions();
            }
            WaveInput input = WaveInput.named(global.name());
            if (input != null && input != WaveInput.ARGUMENT_POINTER) {
                found.add(input);
            }
        }
        return found;
    }

    private static boolean mayReadAnything(Global global) {
        if (!(global instanceof IrFunction function)) {
            return false;
        }
        if (function.isIntrinsic()) {
            return PortableIntrinsic.named(function.name()) != null;
        }
        Global.Linkage linkage = function.placement().linkage();
        return function.isDeclaration() || linkage == Global.Linkage.WEAK || linkage == Global.Linkage.LINKONCE;
    }

    void record(MachineFunction function) {
        resources.put(function.name(), ResourceUse.of(function));
    }

    /** Of the functions that were compiled, by their symbols' names. */
    Map<String, ResourceUse> resources() {
        return resources;
    }
}
