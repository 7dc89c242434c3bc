package dev.lathe.simt;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import dev.lathe.target.PortableIntrinsic;

/**
 * Replaces each {@link PortableIntrinsic} by what the machine has for it. It needs generic SSA.
 *
 * <pre>
 * intrinsic @llvm.lathe.thread.id.x, def %t   =>   intrinsic @llvm.nvvm.read.ptx.sreg.tid.x, def %t
 * </pre>
 */
public final class PortableExpansion {
    private PortableExpansion() {}

    public static void run(PassContext context) {
        Builder builder = context.newBuilder();
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                PortableIntrinsic intrinsic = cursor.operation() == Operation.INTRINSIC
                        ? PortableIntrinsic.named(cursor.symbol(0).name())
                        : null;
                if (intrinsic != null) {
                    expand((GpuTarget) context.target(), builder.before(cursor), cursor, intrinsic);
                }
                cursor = next;
            }
        }
    }

    private static void expand(GpuTarget target, Builder builder, Instruction call, PortableIntrinsic intrinsic) {
        IntrinsicCalls.requireTypes(call, intrinsic.results(), intrinsic.parameters());
        int result = target.expand(intrinsic, builder, IntrinsicCalls.arguments(call));
        if (!intrinsic.results().isEmpty()) {
            builder.function().registers().replaceUses(call.register(1), result);
        }
        call.erase();
    }
}
