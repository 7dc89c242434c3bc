package dev.lathe.targets.nvptx;

import dev.lathe.frame.VirtualFrame;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.object.Symbol;
import dev.lathe.target.PassContext;

/**
 * Lays out the frame. A function with stack objects gets one array in local memory, its <i>depot</i>, and each object is
 * an offset from it. {@code %SPL} holds the depot's local address, and {@code %SP} its generic one if any is used. The
 * array goes with the function, so there is no epilogue. It needs selected instructions.
 *
 * <pre>
 *                                        .local .align 8 .b8 __local_depot0[24];
 *                                        mov.b64 %SPL, __local_depot0;
 * STORE32 %x, #1, 4                =>    cvta.local.u64 %SP, %SPL;
 * %p = GENERIC_FRAME_ADDRESS #1, 0       st.local.b32 [%SPL+12], %r1;
 *                                        add.u64 %rd1, %SP, 8;
 * </pre>
 */
final class NvptxDepot {
    /** With an instruction's own offset, that of an object must fit 32 bits. A thread has half a megabyte anyway. */
    private static final long LARGEST = 1L << 30;

    private static final long LOCAL_BASE = Operand.physical(NvptxRegisters.SPL);
    private static final long GENERIC_BASE = Operand.physical(NvptxRegisters.SP);

    private NvptxDepot() {}

    static void run(PassContext context) {
        MachineFunction function = context.function();
        VirtualFrame frame = VirtualFrame.place(context);
        if (frame.referrers().isEmpty()) {
            return;
        }
        if (frame.size() > LARGEST) {
            throw frame.referrers().getFirst().unsupported("the stack frame is too large");
        }
        boolean needsGenericBase = false;
        for (Instruction referrer : frame.referrers()) {
            boolean isGeneric = referrer.opcode() == NvptxOpcodes.GENERIC_FRAME_ADDRESS;
            rebase(referrer, isGeneric ? GENERIC_BASE : LOCAL_BASE);
            needsGenericBase |= isGeneric;
        }
        long depot = function.symbol(
                Symbol.external("__local_depot" + function.header().number()));
        Builder builder =
                new Builder(function).at(function.entry(), function.entry().firstOrdinary());
        builder.emit(NvptxOpcodes.DEPOT, depot, Operand.immediate(frame.size()), Operand.immediate(frame.alignment()));
        builder.emit(NvptxOpcodes.SET64, LOCAL_BASE, depot);
        if (needsGenericBase) {
            builder.emit(NvptxOpcodes.FROM_LOCAL, GENERIC_BASE, LOCAL_BASE);
        }
    }

    /** An offset follows each operand that names an object. */
    private static void rebase(Instruction referrer, long base) {
        for (int index = 0; index < referrer.operandCount(); index++) {
            if (Operand.isFrame(referrer.operand(index))) {
                long offset = referrer.frameObject(index).offset() + referrer.immediate(index + 1);
                referrer.setOperand(index, base);
                referrer.setOperand(index + 1, referrer.function().immediate(offset));
            }
        }
    }
}
