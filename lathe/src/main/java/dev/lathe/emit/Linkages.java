package dev.lathe.emit;

import dev.lathe.ir.Global;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolAttribute;

/** Turns a global's linkage and visibility into the attributes of its symbol. */
final class Linkages {
    private Linkages() {}

    /** Whether the global is defined elsewhere, and the linker must be told more about it than its name. */
    static boolean needsDeclaration(Global global) {
        Global.Placement placement = global.placement();
        return isDefinedElsewhere(global)
                && (placement.linkage() == Global.Linkage.EXTERN_WEAK
                        || placement.visibility() != Global.Visibility.DEFAULT);
    }

    static boolean isDefinedElsewhere(Global global) {
        return global.isDeclaration() || global.placement().linkage() == Global.Linkage.AVAILABLE_EXTERNALLY;
    }

    static void describe(Global global, Symbol symbol, Output output) {
        switch (global.placement().linkage()) {
            case EXTERNAL, APPENDING, AVAILABLE_EXTERNALLY -> output.describe(symbol, SymbolAttribute.GLOBAL);
            case LINKONCE, LINKONCE_ODR, WEAK, WEAK_ODR, EXTERN_WEAK -> output.describe(symbol, SymbolAttribute.WEAK);
            case PRIVATE, INTERNAL, COMMON -> {}
        }
        switch (global.placement().visibility()) {
            case HIDDEN -> output.describe(symbol, SymbolAttribute.HIDDEN);
            case PROTECTED -> output.describe(symbol, SymbolAttribute.PROTECTED);
            case DEFAULT -> {}
        }
    }
}
