package dev.lathe.mir;

import dev.lathe.diagnostic.UnsupportedInputException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A function's stack objects, and what else its frame must allow for. Objects that no operand names take no room.
 *
 * <p>The room for outgoing arguments is reserved once, at the bottom of the frame, so calls do not move the stack
 * pointer.
 */
public final class Frame {
    /** Something that the function does to its frame or asks of it. */
    public enum Need {
        /** It moves the stack pointer by amounts that are only known when it runs. */
        DYNAMIC_SIZE,
        /** It reads its frame pointer. */
        FRAME_POINTER,
        /** It calls a function that returns twice, so no two objects may share their room. */
        RETURNS_TWICE,
        /** It must save every callee-saved register, used or not. */
        SAVES_ALL
    }

    private final List<FrameObject> objects = new ArrayList<>();
    private final Set<Need> needs = EnumSet.noneOf(Need.class);

    public FrameObject create(FrameObject.Kind kind, long size, long alignment) {
        if (objects.size() == Operand.INDEX_LIMIT) {
            throw new UnsupportedInputException(
                    null, "a function needs more than " + objects.size() + " stack objects");
        }
        FrameObject object = new FrameObject(objects.size(), kind, size, alignment);
        objects.add(object);
        return object;
    }

    /** In the order of their ids. */
    public List<FrameObject> objects() {
        return objects;
    }

    public FrameObject objectOf(long operand) {
        return objects.get(Operand.index(operand));
    }

    public void require(Need need) {
        needs.add(need);
    }

    public boolean needs(Need need) {
        return needs.contains(need);
    }
}
