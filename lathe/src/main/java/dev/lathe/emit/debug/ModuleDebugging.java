package dev.lathe.emit.debug;

import dev.lathe.ir.Global;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.object.Architecture;
import dev.lathe.object.Fragment;
import dev.lathe.object.Output;
import dev.lathe.object.dwarf.DebugSections;
import dev.lathe.object.dwarf.DebugUnit;
import dev.lathe.object.dwarf.DwarfFormat;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.ModuleFlags;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The debug information of a module. Any number of workers add to it, and then one thread writes it. */
public final class ModuleDebugging {
    private static final int OLDEST_VERSION = 4;
    private static final int NEWEST_VERSION = 5;

    final DwarfFormat format;
    final Descriptions descriptions = new Descriptions();
    private final IrModule module;
    private final Architecture machine;
    private final Map<Fragment, FunctionEntries> functions = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Map<Fragment, Global> variables = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Map<RegisterFile, int[][]> overlaps = new ConcurrentHashMap<>();

    private ModuleDebugging(IrModule module, Architecture machine, CodeOptions options) {
        this.module = module;
        this.machine = machine;
        long asked = options.dwarfVersion() != 0 ? options.dwarfVersion() : ModuleFlags.number(module, "Dwarf Version");
        int version = Math.clamp(asked, OLDEST_VERSION, NEWEST_VERSION);
        format = new DwarfFormat(version, machine.pointerSize());
    }

    /** Null if the module has no compile unit. */
    public static @Nullable ModuleDebugging of(IrModule module, Architecture machine, CodeOptions options) {
        return module.namedMetadata().containsKey(DebugFields.UNITS)
                ? new ModuleDebugging(module, machine, options)
                : null;
    }

    /** Starts on a function that has been through all passes. Gives null if it has no debug information. */
    public @Nullable FunctionDebugging begin(PassContext context, Output output) {
        DebugTrail trail = context.function().debugTrail();
        return trail == null ? null : new FunctionDebugging(this, context, trail, output);
    }

    int[][] overlapsIn(RegisterFile file) {
        return overlaps.computeIfAbsent(file, Holdings::overlapsOf);
    }

    void add(Fragment fragment, FunctionEntries function) {
        functions.put(fragment, function);
    }

    /** Says that a fragment defines a variable. */
    public void add(Fragment fragment, Global variable) {
        if (!variable.metadata().isEmpty()) {
            variables.put(fragment, variable);
        }
    }

    /** Writes the sections that describe some fragments. */
    public void write(List<Fragment> fragments, GlobalSymbols symbols, Output output) {
        List<Metadata.Node> units = new ArrayList<>(module.namedMetadata().getOrDefault(DebugFields.UNITS, List.of()));
        units.removeIf(unit -> !DebugFields.isWanted(unit));
        Descriptions.Session session = descriptions.newSession();
        GlobalLocations globals = new GlobalLocations(format, machine, session);
        List<FunctionEntries> code = new ArrayList<>();
        for (Fragment fragment : fragments) {
            FunctionEntries function = functions.get(fragment);
            Global variable = variables.get(fragment);
            if (function != null) {
                code.add(function);
            } else if (variable != null) {
                globals.add(variable, symbols.of(variable));
            }
        }
        for (Metadata.Node unit : units) {
            session.of(unit);
            globals.addConstants(unit);
        }
        session.finish();
        globals.describe();
        List<DebugUnit> linked = new UnitLinker(format, descriptions, session).link(units, code);
        if (!linked.isEmpty()) {
            DebugSections.write(format, linked, output);
        }
    }
}
