package dev.lathe.translate;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.object.Symbol;

/** The calls on entry and exit that {@code -pg} and {@code -finstrument-functions} ask for by attributes. */
final class Instrumentation {
    enum Event {
        ENTRY("instrument-function-entry"),
        EXIT("instrument-function-exit");

        private final String beforeInlining;
        private final String afterInlining;

        Event(String attribute) {
            beforeInlining = attribute;
            afterInlining = attribute + "-inlined";
        }
    }

    private Instrumentation() {}

    /** Calls the routines that the function names for an event, if it names any. */
    static void emit(Translation translation, Event event) {
        Attributes attributes = translation.function.attributes();
        if (attributes.has(event.beforeInlining)) {
            call(translation, attributes.value(event.beforeInlining));
        }
        if (attributes.has(event.afterInlining)) {
            call(translation, attributes.value(event.afterInlining));
        }
    }

    /** Whether a function asks for any such call. */
    static boolean isAskedBy(Attributes attributes) {
        return forbidsInlining(attributes)
                || attributes.has(Event.ENTRY.afterInlining)
                || attributes.has(Event.EXIT.afterInlining);
    }

    /** Whether a function asks for calls that must be made even where it is inlined. */
    static boolean forbidsInlining(Attributes attributes) {
        return attributes.has(Event.ENTRY.beforeInlining) || attributes.has(Event.EXIT.beforeInlining);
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
