package dev.lathe.target;

import dev.lathe.ir.IrModule;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Property;
import dev.lathe.object.Output;
import dev.lathe.object.elf.PropertyNote;

/** What the machines share whose processors check that an indirect branch lands on a mark. */
public final class BranchMarks {
    private BranchMarks() {}

    /** Whether the function has an attribute, which may stand for a module flag, and its value does not turn it off. */
    public static boolean isOn(MachineFunction function, String attribute) {
        String value = function.attributes().value(attribute);
        return function.attributes().has(attribute) && !value.equals("0") && !value.equals("false");
    }

    /** Marks what follows an instruction, if that is a call which returns twice. */
    public static void markSecondReturn(Builder builder, Instruction call, Opcode mark) {
        if (!(call.attachment() instanceof CallSite site) || !site.attributes().has("returns_twice")) {
            return;
        }
        if (!call.isTerminator()) {
            builder.after(call).emit(mark);
        } else if (!call.has(Property.RETURNS)) {
            throw call.unsupported("invoking a function that returns twice is not supported with branch protection");
        }
    }

    /**
     * Declares the module's protections, since the linker keeps one only if every object does.
     *
     * @param flags the module flag for each bit of the property, from the lowest
     */
    public static void declare(IrModule module, Output output, int property, String... flags) {
        int bits = 0;
        for (int bit = 0; bit < flags.length; bit++) {
            bits |= ModuleFlags.number(module, flags[bit]) != 0 ? 1 << bit : 0;
        }
        if (bits != 0) {
            PropertyNote.write(output, Long.BYTES, property, bits);
        }
    }
}
