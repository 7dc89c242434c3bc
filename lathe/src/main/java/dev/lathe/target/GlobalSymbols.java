package dev.lathe.target;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Linkage;
import dev.lathe.ir.Global.Placement;
import dev.lathe.ir.Global.Visibility;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.IrModule;
import dev.lathe.object.Symbol;
import dev.lathe.object.Symbol.ThreadModel;

/** The symbols by which code and data refer to a module's globals. Immutable, and shared by all workers. */
public final class GlobalSymbols {
    /** Opens a name that must reach the object file exactly as it is written. */
    private static final char VERBATIM = '\1';

    private final boolean positionIndependent;
    /** Whether the code may become part of a shared library, whose definitions another image can replace. */
    private final boolean shareable;

    private final boolean inProcess;

    public GlobalSymbols(IrModule module, CodeOptions options) {
        inProcess = options.inProcess();
        positionIndependent = options.positionIndependent();
        shareable = positionIndependent && ModuleFlags.number(module, "PIE Level") == 0;
    }

    public Symbol of(Global global) {
        Placement placement = global.placement();
        boolean direct = isDirect(global);
        return new Symbol(
                nameOf(global),
                direct,
                placement.linkage() == Linkage.EXTERN_WEAK,
                threadModel(placement, direct),
                Math.max(placement.alignment(), 1));
    }

    /** The label of a block whose address is taken. The length keeps {@code a.b, c} apart from {@code a, b.c}. */
    public static Symbol of(Constant.BlockAddress address) {
        String function = nameOf(address.function());
        return Symbol.label("address" + function.length() + "." + function + "." + address.block());
    }

    public static String nameOf(Global global) {
        String name = global.name();
        if (name.charAt(0) == VERBATIM) {
            return name.substring(1);
        }
        if (global.placement().linkage() != Linkage.PRIVATE) {
            return name;
        }
        // Lathe's own labels go on with a letter, so no private name can equal one.
        return Symbol.PRIVATE_PREFIX + (name.charAt(0) == '.' ? "" : "_") + name;
    }

    private boolean isDirect(Global global) {
        Placement placement = global.placement();
        if (global instanceof GlobalAlias alias && alias.isIndirectFunction()) {
            return false;
        }
        if (inProcess) {
            return !global.isDeclaration() && placement.linkage() != Linkage.AVAILABLE_EXTERNALLY;
        }
        if (placement.linkage() == Linkage.EXTERN_WEAK) {
            // No offset from the code is sure to reach address zero.
            return placement.dsoLocal() && !positionIndependent;
        }
        if (placement.linkage().isLocal() || placement.visibility() != Visibility.DEFAULT) {
            return true;
        }
        // A linker refuses a direct reference to what a shared library exports, whatever the front end promised.
        return placement.dsoLocal() && !shareable;
    }

    /** The model that the IR asks for, or a faster one where that is sure to work. */
    private ThreadModel threadModel(Placement placement, boolean direct) {
        ThreadModel stated = switch (placement.threadLocality()) {
            case NONE -> ThreadModel.NONE;
            case GENERAL_DYNAMIC -> ThreadModel.GENERAL_DYNAMIC;
            case LOCAL_DYNAMIC -> ThreadModel.LOCAL_DYNAMIC;
            case INITIAL_EXEC -> ThreadModel.INITIAL_EXEC;
            case LOCAL_EXEC -> ThreadModel.LOCAL_EXEC;
        };
        if (stated == ThreadModel.NONE) {
            return stated;
        }
        if (inProcess) {
            return ThreadModel.GENERAL_DYNAMIC;
        }
        ThreadModel possible;
        if (shareable) {
            possible = direct ? ThreadModel.LOCAL_DYNAMIC : ThreadModel.GENERAL_DYNAMIC;
        } else {
            possible = direct ? ThreadModel.LOCAL_EXEC : ThreadModel.INITIAL_EXEC;
        }
        return possible.compareTo(stated) > 0 ? possible : stated;
    }
}
