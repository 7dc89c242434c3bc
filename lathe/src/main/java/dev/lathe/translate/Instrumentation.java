package dev.lathe.translate;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.object.Symbol;
import java.util.List;

/** The calls on entry and exit that {@code -pg} and {@code -finstrument-functions} ask for by attributes. */
final class Instrumentation {
    static final String ENTRY = "instrument-function-entry";
    static final String EXIT = "instrument-function-exit";

    private Instrumentation() {}

    /** Calls the routines that the function names for {@link #ENTRY} or {@link #EXIT}, if it names any. */
    static void emit(Translation translation, String event) {
        List<Attributes.Attribute> attributes =
                translation.function.attributes().all();
        for (int index = 0; index < attributes.size(); index++) {
            if (attributes.get(index).name().startsWith(event)) {
                call(translation, attributes.get(index).value());
            }
        }
    }

    private static void call(Translation translation, String routine) {
        Symbol symbol = Symbol.external(routine.startsWith("\1") ? routine.substring(1) : routine);
        if (!routine.equals("__cyg_profile_func_enter") && !routine.equals("__cyg_profile_func_exit")) {
            translation.callRuntime(symbol);
            return;
        }
        int[] caller = translation.newRegisters(PointerType.DEFAULT);
        int depth = translation.builder.constant(MachineType.I32, 0);
        translation.targetIntrinsic("llvm.returnaddress", InstructionFlags.PINNED, caller, depth);
        translation.callRuntime(symbol, translation.references.addressOf(translation.root.function()), caller[0]);
    }
}
