package dev.lathe.pipeline;

import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Linkage;
import dev.lathe.ir.IrModule;
import dev.lathe.object.Symbol;
import dev.lathe.target.GlobalSymbols;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds the definitions that the output needs, while they are being compiled.
 *
 * <p>What other modules may rely on is needed from the start. An internal or {@code linkonce} definition is needed once
 * the finished code or data of a needed one refers to it, so a function that was inlined everywhere is never compiled.
 * The members of a comdat come and go together.
 */
final class Demand {
    private final Map<String, Definition> bySymbol = new HashMap<>();
    private final Map<String, List<Definition>> byComdat = new HashMap<>();
    private final WorkQueue<Definition> queue;

    /** Adds each definition to the queue when it proves to be needed. */
    Demand(List<Definition> definitions, WorkQueue<Definition> queue) {
        this.queue = queue;
        for (Definition definition : definitions) {
            if (isEmitted(definition.global)) {
                bySymbol.put(GlobalSymbols.nameOf(definition.global), definition);
                Global.Comdat comdat = definition.global.placement().comdat();
                if (comdat != null) {
                    byComdat.computeIfAbsent(comdat.name(), _ -> new ArrayList<>(1))
                            .add(definition);
                }
            }
        }
    }

    static boolean isEmitted(Global global) {
        return global.placement().linkage() != Linkage.AVAILABLE_EXTERNALLY;
    }

    /** Whether a definition can be left out if no code or data refers to it. A section may be searched by other means. */
    static boolean isDiscardable(Global global, IrModule module) {
        Linkage linkage = global.placement().linkage();
        return (linkage.isLocal() || linkage == Linkage.LINKONCE || linkage == Linkage.LINKONCE_ODR)
                && global.placement().section() == null
                && (module.assembly().isEmpty() || !module.assembly().contains(GlobalSymbols.nameOf(global)));
    }

    synchronized void require(Definition definition) {
        if (definition.needed) {
            return;
        }
        Global.Comdat comdat = definition.global.placement().comdat();
        for (Definition member :
                comdat == null ? List.of(definition) : Objects.requireNonNull(byComdat.get(comdat.name()))) {
            member.needed = true;
            queue.add(member);
        }
    }

    void requireAll(List<Symbol> symbols) {
        for (int index = 0; index < symbols.size(); index++) {
            Definition definition = bySymbol.get(symbols.get(index).name());
            if (definition != null) {
                require(definition);
            }
        }
    }
}
