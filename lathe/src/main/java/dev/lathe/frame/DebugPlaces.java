package dev.lathe.frame;

import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Operand;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.object.FrameConvention;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;

/** Tells a function's {@link DebugTrail} where its frame objects lie. */
final class DebugPlaces {
    private DebugPlaces() {}

    /** A place is counted from the canonical frame address if it can be, since that holds in a prologue too. */
    static void note(PassContext context, FrameUsage usage, FrameLowering.Writer frame) {
        DebugTrail trail = context.function().debugTrail();
        if (trail == null) {
            return;
        }
        if (context.target() instanceof GpuTarget) {
            // It has no call frame information, and its frame starts with the stack parameters.
            FrameLowering.Address start =
                    frame.describedAddress(context.function().frame().incoming(), 0);
            trail.setFrameBase(new DebugTrail.FramePlace(start.base(), start.offset()));
            return;
        }
        FrameConvention convention = context.target().emitter().frameConvention();
        for (FrameObject object : context.function().frame().objects()) {
            if (object.kind() == FrameObject.Kind.INCOMING || usage.referenceCount(object) > 0) {
                FrameLowering.Address address = frame.describedAddress(object, 0);
                int base = context.target().registers().register(address.base()).dwarfNumber();
                long depth = frame.describedSize() + convention.pushedByCall();
                trail.place(
                        object,
                        base == convention.stackPointer() && frame.describedSize() >= 0
                                ? new DebugTrail.FramePlace(Operand.NO_REGISTER, address.offset() - depth)
                                : new DebugTrail.FramePlace(address.base(), address.offset()));
            }
        }
    }
}
