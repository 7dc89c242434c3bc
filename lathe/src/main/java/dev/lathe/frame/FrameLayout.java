package dev.lathe.frame;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Stage;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import java.util.BitSet;

/**
 * Lays out the stack frame, and writes the prologue and the epilogues.
 *
 * <p>It needs a function whose registers are allocated. Afterwards the callee-saved registers that the function changes
 * are saved and restored, no operand names a frame object, and the lifetime markers are gone.
 *
 * <pre>
 *                            push rbx; sub rsp, 16
 * rbx = load [object 0]      rbx = load [rsp + 8]
 * call f               =&gt;    call f
 * ret                        add rsp, 16; pop rbx; ret
 * </pre>
 */
public final class FrameLayout {
    private FrameLayout() {}

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        FrameUsage usage =
                new FrameUsage(function, context.target().conventions().calleeSaved(function));
        SlotPlacement slots = new SlotPlacement(context, usage);
        for (Instruction marker : usage.markers()) {
            marker.erase();
        }
        FrameLowering.Contents contents = new FrameLowering.Contents(
                usage.registersToSave(),
                slots.size(),
                slots.alignment(),
                usage.calls(),
                usage.hasAssembly(),
                usage.exits());
        FrameLowering.Writer writer = context.target().frames().newWriter(context, contents);
        ShrinkWrapping.Region region = framedRegion(context, usage, writer);
        StackMapPlaces.resolve(function, writer);
        DebugPlaces.note(context, usage, writer);
        for (Instruction referrer : usage.referrers()) {
            boolean hasFrame = !region.outside().get(referrer.block().id());
            for (int index = 0; index < referrer.operandCount(); index++) {
                if (Operand.isFrame(referrer.operand(index))) {
                    writer.replaceFrameOperand(referrer, index, hasFrame);
                }
            }
        }
        Builder builder = new Builder(function);
        writer.writePrologue(builder.at(region.start(), region.start().firstOrdinary()));
        for (Instruction exit : region.exits()) {
            writer.writeEpilogue(builder.before(exit));
        }
        for (Instruction instruction : usage.unfinished()) {
            writer.finish(instruction);
        }
        context.statistics().add("frame.bytes", slots.size());
        function.setStage(Stage.FRAMED);
    }

    private static ShrinkWrapping.Region framedRegion(
            PassContext context, FrameUsage usage, FrameLowering.Writer writer) {
        MachineFunction function = context.function();
        boolean mayWrap = context.optimizes()
                && function.blocks().size() > 1
                && writer.canShrinkWrap()
                && !function.frame().needs(Frame.Need.SAVES_ALL)
                && !function.frame().needs(Frame.Need.FRAME_POINTER)
                && !function.frame().needs(Frame.Need.RETURNS_TWICE);
        ShrinkWrapping.Region region = mayWrap ? ShrinkWrapping.find(function, usage) : null;
        if (region == null) {
            return new ShrinkWrapping.Region(function.entry(), usage.exits(), new BitSet());
        }
        context.statistics().count("frame.shrink-wrapped");
        return region;
    }
}
