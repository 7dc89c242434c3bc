package dev.lathe.translate;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.support.FixedList;
import dev.lathe.target.ModuleFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The function attributes that change what code must be made: which are refused, and which inlining must respect. */
final class FunctionAttributes {
    /** Module flags that later stages read as attributes of each function. */
    private static final List<String> MODULE_FLAGS = List.of(
            "cf-protection-branch",
            "cf-protection-return",
            "stack-protector-guard",
            "stack-protector-guard-reg",
            "stack-protector-guard-offset",
            "stack-protector-guard-symbol",
            "override-stack-alignment",
            "RtLibUseGOT");

    /** What a callee with one of these does, it no longer does within a caller without it. */
    private static final List<String> INHERITED = List.of(
            "strictfp", "null_pointer_is_valid", "noredzone", "noimplicitfloat", "probe-stack", "no-jump-tables");

    private static final List<String> STACK_PROTECTORS = List.of("ssp", "sspstrong", "sspreq");

    private FunctionAttributes() {}

    /** What each function of a module gets besides its own attributes. */
    static List<Attributes.Attribute> ofModule(IrModule module) {
        List<Attributes.Attribute> attributes = new ArrayList<>();
        for (String name : MODULE_FLAGS) {
            long number = ModuleFlags.number(module, name);
            String value = number != 0 ? Long.toString(number) : ModuleFlags.text(module, name);
            if (!value.isEmpty()) {
                attributes.add(new Attributes.Attribute(name, value, null, true));
            }
        }
        boolean hasDataAliases = false;
        for (Global global : module.globals()) {
            hasDataAliases |= global instanceof GlobalAlias alias && !(alias.target() instanceof IrFunction);
        }
        if (!hasDataAliases) {
            attributes.add(marker(AliasAnalysis.DISTINCT_SYMBOLS));
        }
        return attributes;
    }

    static Attributes.Attribute marker(String name) {
        return new Attributes.Attribute(name, "", null, true);
    }

    /** Refuses a function that asks for a protection or a patch point that Lathe would silently leave out. */
    static void check(IrFunction function) {
        FixedList<Attributes.Attribute> all = function.signature().attributes().all();
        for (int index = 0; index < all.size(); index++) {
            if (isUnimplemented(all.get(index))) {
                throw new UnsupportedInputException(
                        function.position(), "the attribute '" + all.get(index).name() + "' is not supported");
            }
        }
    }

    private static boolean isUnimplemented(Attributes.Attribute attribute) {
        return switch (attribute.name()) {
            case "safestack",
                    "shadowcallstack",
                    "split-stack",
                    "speculative_load_hardening",
                    "fn_ret_thunk_extern",
                    "presplitcoroutine",
                    "patchable-function",
                    "no_caller_saved_registers",
                    "no_callee_saved_registers",
                    "xray-instruction-threshold" -> true;

            case "fentry-call", "use-soft-float" -> attribute.value().equals("true");
            case "zero-call-used-regs" -> !attribute.value().equals("skip");
            case "function-instrument" -> attribute.value().equals("xray-always");
            default -> false;
        };
    }

    /** Whether a callee's code keeps its meaning and its protections under the attributes of a caller. */
    static boolean mayRunWithin(IrFunction callee, IrFunction caller) {
        Attributes inner = callee.signature().attributes();
        Attributes outer = caller.signature().attributes();
        if (!Objects.equals(callee.collector(), caller.collector()) || Instrumentation.forbidsInlining(inner)) {
            return false;
        }

        for (Attributes.Attribute attribute : inner.all()) {
            if (isUnimplemented(attribute) || (INHERITED.contains(attribute.name()) && !outer.has(attribute.name()))) {

                return false;
            }
        }
        return (inner.has("strictfp") || !outer.has("strictfp") || inner.has("alwaysinline"))
                && protection(inner) <= protection(outer)
                && hasFeaturesOf(outer, inner);
    }

    private static int protection(Attributes attributes) {
        int level = STACK_PROTECTORS.size();
        while (level > 0 && !attributes.has(STACK_PROTECTORS.get(level - 1))) {
            level--;
        }
        return level;
    }

    private static boolean hasFeaturesOf(Attributes outer, Attributes inner) {
        String needed = inner.value("target-features");
        String present = outer.value("target-features");
        if (needed.equals(present)) {
            String processor = inner.value("target-cpu");
            return processor.isEmpty() || processor.equals(outer.value("target-cpu")) || inner.has("alwaysinline");
        }
        // Features can change how vectors are passed to the callee's own callees; its author vouches that they do not.
        return inner.has("alwaysinline")
                && (needed.isEmpty() || List.of(present.split(",", -1)).containsAll(List.of(needed.split(",", -1))));
    }
}
