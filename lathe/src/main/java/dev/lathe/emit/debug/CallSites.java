package dev.lathe.emit.debug;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.debug.Effect;
import dev.lathe.mir.debug.Quantity;
import dev.lathe.object.Expression;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfFormat;
import dev.lathe.object.dwarf.DwarfTag;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Says what a function passes in its calls, as far as that can still be told while the callee runs. A debugger needs it
 * to show a parameter that the callee has overwritten, and to know of the frames that tail calls have replaced.
 */
final class CallSites {
    private record Argument(DebugBytes register, DebugBytes value) {}

    private record Site(int returnPosition, String callee, boolean isTailCall, List<Argument> arguments) {}

    private final DwarfFormat format;
    private final QuantityWriter quantities;
    private final List<Site> sites = new ArrayList<>();

    CallSites(DwarfFormat format, QuantityWriter quantities) {
        this.format = format;
        this.quantities = quantities;
    }

    /** The values must be in the places that the call leaves them in. */
    void add(Instruction call, int returnPosition, List<Effect> effects) {
        String callee = calleeOf(call);
        boolean isTailCall = call.has(Property.RETURNS);
        List<Argument> arguments = new ArrayList<>(0);
        for (int index = 0; !callee.isEmpty() && index < effects.size(); index++) {
            Effect effect = effects.get(index);
            // After a tail call nothing is left of this function's registers and frame.
            if (effect.kind() == Effect.Kind.PASSES && (!isTailCall || effect.argument() instanceof Quantity.Fixed)) {
                StackCode register = quantities.newCode();
                StackCode value = quantities.newCode();
                if (quantities.inRegister(effect.place(), register) && quantities.push(effect.argument(), value)) {
                    arguments.add(new Argument(register.bytes, value.bytes));
                }
            }
        }
        if (isTailCall || !arguments.isEmpty()) {
            sites.add(new Site(returnPosition, callee, isTailCall, arguments));
        }
    }

    /** Empty if the call is indirect. A symbol in an address is the callee only if it stands for its entry in the GOT. */
    private static String calleeOf(Instruction call) {
        for (int index = 0; index < call.operandCount(); index++) {
            long operand = call.operand(index);
            if (Operand.isSymbol(operand) && (index == 0 || Operand.modifier(operand) == SymbolModifier.GOT)) {
                return call.symbol(index).name();
            }
        }
        return "";
    }

    void addPositions(BitSet positions) {
        for (Site site : sites) {
            positions.set(site.returnPosition);
        }
    }

    /** DWARF 4 has all this as an extension of GNU's. */
    void describe(DebugEntry function, IntFunction<Expression> addresses, Function<String, DebugEntry> callees) {
        boolean isStandard = format.isFive();
        function.flag(isStandard ? DwarfAttribute.ALL_TAIL_CALLS : DwarfAttribute.GNU_ALL_TAIL_CALLS, true);
        for (Site site : sites) {
            DebugEntry entry = function.add(new DebugEntry(isStandard ? DwarfTag.CALL_SITE : DwarfTag.GNU_CALL_SITE));
            entry.address(
                    isStandard ? DwarfAttribute.RETURN_ADDRESS : DwarfAttribute.LOW_ADDRESS,
                    addresses.apply(site.returnPosition));
            entry.reference(
                    isStandard ? DwarfAttribute.CALLEE : DwarfAttribute.ORIGIN,
                    site.callee.isEmpty() ? null : callees.apply(site.callee));
            entry.flag(isStandard ? DwarfAttribute.TAIL_CALL : DwarfAttribute.GNU_TAIL_CALL, site.isTailCall);
            for (Argument argument : site.arguments) {
                entry.add(new DebugEntry(isStandard ? DwarfTag.CALL_ARGUMENT : DwarfTag.GNU_CALL_ARGUMENT))
                        .expression(DwarfAttribute.LOCATION, argument.register)
                        .expression(
                                isStandard ? DwarfAttribute.ARGUMENT_VALUE : DwarfAttribute.GNU_ARGUMENT_VALUE,
                                argument.value);
            }
        }
    }
}
