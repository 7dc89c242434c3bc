package dev.lathe.simt;

import dev.lathe.mir.Block;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import org.jspecify.annotations.Nullable;

/** Refuses a function that does what no GPU can. It needs generic instructions, and changes nothing. */
public final class GpuLimits {
    private GpuLimits() {}

    public static void run(PassContext context) {
        for (Block block : context.function().blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                String lacking = lackingFor(cursor);
                if (lacking != null) {
                    throw cursor.unsupported("a GPU has no " + lacking);
                }
            }
        }
    }

    private static @Nullable String lackingFor(Instruction instruction) {
        return switch (instruction.operation()) {
            case LANDING_PAD -> "exceptions";
            case THREAD_LOCAL_ADDRESS ->
                "thread-local storage, which '" + instruction.symbol(1).name() + "' needs";
            case STACK_MAP -> "stack maps";
            case INDIRECT_JUMP -> "jumps to the address of a block";
            case INLINE_ASSEMBLY -> instruction.isTerminator() ? "jumps out of inline assembly" : null;
            case CALL -> lackingForCall(instruction);
            default -> null;
        };
    }

    private static @Nullable String lackingForCall(Instruction call) {
        CallSite site = call.attachment(CallSite.class);
        if (call.isTerminator()) {
            return "exceptions";
        } else if (GpuTarget.isKernel(site.convention())) {
            return "calls of kernels";
        }
        return site.attributes().has("returns_twice") ? "calls that return twice" : null;
    }
}
