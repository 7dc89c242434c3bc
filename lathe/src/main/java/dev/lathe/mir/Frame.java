package dev.lathe.mir;

import dev.lathe.diagnostic.UnsupportedInputException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
        SAVES_ALL,
        /** It has stack maps, patchpoints or statepoints, which describe the frame. */
        STACK_MAPS,
        /** It stores its argument registers just below its stack parameters, so that all arguments form one array. */
        ARGUMENT_HOME
    }

    private static final int KIND_COUNT = FrameObject.Kind.values().length;

    private final List<FrameObject> objects = new ArrayList<>();
    private final Set<Need> needs = EnumSet.noneOf(Need.class);
    private final @Nullable FrameObject[] latestOfKind = new FrameObject[KIND_COUNT];

    public FrameObject create(FrameObject.Kind kind, long size, long alignment) {
        if (objects.size() == Operand.INDEX_LIMIT) {
            throw new UnsupportedInputException(
                    null, "a function needs more than " + objects.size() + " stack objects");
        }
        FrameObject object = new FrameObject(objects.size(), kind, size, alignment);
        objects.add(object);
        latestOfKind[kind.ordinal()] = object;
        return object;
    }

    /** All stack parameters, as one object. A return address that calls push lies just below it. */
    public FrameObject incoming() {
        return only(FrameObject.Kind.INCOMING);
    }

    /** The stack arguments of all calls, as one object. Its address is the stack pointer. */
    public FrameObject outgoing() {
        return only(FrameObject.Kind.OUTGOING);
    }

    public FrameObject dynamicFloor() {
        return only(FrameObject.Kind.DYNAMIC);
    }

    private FrameObject only(FrameObject.Kind kind) {
        FrameObject object = latestOfKind[kind.ordinal()];
        return object != null ? object : create(kind, 0, 1);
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
