package dev.lathe.regalloc;

import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.RegisterFile;

/** Says in an {@code int} where a value is: a physical register if positive, a frame object if negative. */
final class Location {
    /** The place of a value that is made by its recipe wherever it is wanted. */
    static final int NOWHERE = 0;

    private Location() {}

    static int of(FrameObject slot) {
        return -1 - slot.id();
    }

    static int homeOf(Variable variable) {
        return variable.slot == null ? NOWHERE : of(variable.slot);
    }

    static int of(Variable variable, Use use) {
        return use.interval == null ? homeOf(variable) : use.interval.register;
    }

    static boolean isRegister(int location) {
        return location > 0;
    }

    static boolean isSlot(int location) {
        return location < 0;
    }

    static boolean overlap(RegisterFile file, int first, int second) {
        return (isRegister(first) && isRegister(second))
                ? file.overlap(first, second)
                : (isSlot(first) && first == second);
    }

    static int slotId(int location) {
        return -1 - location;
    }

    static FrameObject slot(Frame frame, int location) {
        return frame.objects().get(slotId(location));
    }
}
