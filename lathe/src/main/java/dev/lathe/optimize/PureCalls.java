package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.ir.Attributes;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;

/** Calls whose attributes promise that they only compute, as those of the C library's {@code __errno_location} do. */
final class PureCalls {
    private PureCalls() {}

    /** Whether the call comes back and writes nothing, so that it can go if its results are not used. */
    static boolean hasNoEffect(Instruction instruction) {
        if (instruction.operation() != Operation.CALL || instruction.isTerminator()) {
            return false;
        }
        CallSite site = instruction.attachment(CallSite.class);
        Attributes attributes = site.attributes();
        return site.clobbers().isEmpty()
                && site.tail() != CallSite.Tail.REQUIRED
                && attributes.has("willreturn")
                && AliasAnalysis.onlyReads(instruction)
                && attributes.has("nounwind")
                && !attributes.has("convergent")
                && !attributes.has("strictfp")
                && !attributes.has("returns_twice");
    }

    static boolean isDead(Instruction instruction) {
        for (int index = 1;
                index < instruction.operandCount() && Operand.isVirtualDefinition(instruction.operand(index));
                index++) {
            if (instruction.function().registers().useCount(instruction.register(index)) > 0) {
                return false;
            }
        }
        return hasNoEffect(instruction);
    }

    /** Whether its results depend on its arguments alone. Like a division, it may still need them to be valid. */
    static boolean isFunctionOfArguments(Instruction instruction) {
        return hasNoEffect(instruction)
                && instruction
                        .attachment(CallSite.class)
                        .attributes()
                        .value("memory")
                        .equals("none");
    }
}
