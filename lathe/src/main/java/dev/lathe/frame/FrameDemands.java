package dev.lathe.frame;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Block;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.support.Bits;
import dev.lathe.target.NumberAttributes;
import dev.lathe.target.PassContext;

/**
 * What a function's frame demands of the registers. It is known before allocation, and allocation adds nothing to it,
 * since spill slots ask for no more than the stack's own alignment.
 *
 * @param reservesFramePointer whether that register is off limits, if only to keep the callers' chain of frames whole
 * @param alignment what the stack pointer must be rounded down to, or 0 if it is aligned well enough as it comes
 * @param isHuge whether an offset in the frame may not fit in 32 bits
 */
public record FrameDemands(
        boolean hasFramePointer, boolean reservesFramePointer, boolean isDynamic, long alignment, boolean isHuge) {
    private static final long HUGE = 1L << 30;
    private static final long LARGEST_ALIGNMENT = 1L << 30;

    public static FrameDemands of(PassContext context) {
        MachineFunction function = context.function();
        if (function.attributes().has("naked")) {
            return new FrameDemands(false, false, false, 0, false);
        }
        boolean isDynamic = function.frame().needs(Frame.Need.DYNAMIC_SIZE);
        long alignment = realignment(function, context.target().frames().stackAlignment());
        boolean isHuge = isHuge(function.frame());
        String own = function.attributes().value("frame-pointer");
        String policy = own.isEmpty() ? context.options().framePointer() : own;
        boolean hasFramePointer = isDynamic || alignment != 0 || isHuge || asksForFramePointer(function, policy);
        boolean reservesFramePointer = hasFramePointer || policy.equals("reserved") || policy.equals("non-leaf");
        return new FrameDemands(hasFramePointer, reservesFramePointer, isDynamic, alignment, isHuge);
    }

    public boolean realigns() {
        return alignment != 0;
    }

    /** Whether neither the frame pointer nor the stack pointer is a known distance from the objects. */
    public boolean hasBasePointer() {
        return isDynamic && realigns();
    }

    private static boolean asksForFramePointer(MachineFunction function, String policy) {
        return function.frame().needs(Frame.Need.FRAME_POINTER)
                || policy.equals("all")
                || (policy.startsWith("non-leaf") && makesCalls(function));
    }

    private static boolean makesCalls(MachineFunction function) {
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.has(Property.CALLS) && !cursor.has(Property.RETURNS)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static long realignment(MachineFunction function, int stackAlignment) {
        long assumed = NumberAttributes.value(function, "override-stack-alignment", stackAlignment);
        long asked = NumberAttributes.value(function, "alignstack", 0);
        long needed = Math.max(Math.max(assumed, asked), objectAlignment(function, stackAlignment));
        if (needed > LARGEST_ALIGNMENT || !Bits.isPowerOfTwo(needed)) {
            throw new UnsupportedInputException(
                    null, "the stack of @" + function.name() + " cannot be aligned to " + needed + " bytes");
        }
        boolean distrustsCaller =
                assumed < stackAlignment || asked != 0 || function.attributes().has("stackrealign");
        return needed > stackAlignment || distrustsCaller ? needed : 0;
    }

    /** Only objects that an instruction names count, but nearly always there is none that would need the search. */
    private static long objectAlignment(MachineFunction function, int stackAlignment) {
        boolean isAnyOverAligned = false;
        for (FrameObject object : function.frame().objects()) {
            isAnyOverAligned |= object.alignment() > stackAlignment;
        }
        if (!isAnyOverAligned) {
            return stackAlignment;
        }
        long alignment = Math.max(stackAlignment, function.frame().outgoing().alignment());
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                for (int index = 0; index < cursor.operandCount() && !FrameUsage.isMarker(cursor); index++) {
                    if (Operand.isFrame(cursor.operand(index))) {
                        alignment =
                                Math.max(alignment, cursor.frameObject(index).alignment());
                    }
                }
            }
        }
        return alignment;
    }

    private static boolean isHuge(Frame frame) {
        long total = 0;
        for (FrameObject object : frame.objects()) {
            if (object.kind() != FrameObject.Kind.SPILL) {
                total += Math.min(object.size(), HUGE) + object.alignment();
            }
        }
        return total >= HUGE / 2;
    }
}
