package dev.lathe.frame;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineFunction;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Gives every object that is used its offset from the bottom of the frame.
 *
 * <p>Under a stack protector, the more exposed an object is, the nearer it lies to the canary at the top. Otherwise,
 * the objects with the most references for their size lie at the end of the frame that short displacements reach.
 */
final class SlotPlacement {
    /** Far beyond any real stack, and far from overflow. */
    private static final long SIZE_LIMIT = 1L << 47;

    /** The room of one object, or of several that are never alive together. */
    private static final class Slot implements Comparable<Slot> {
        final List<FrameObject> objects;
        long size = 1;
        long alignment = 1;
        int exposure;
        float rank;

        Slot(List<FrameObject> objects) {
            this.objects = objects;
        }

        @Override
        public int compareTo(Slot other) {
            return exposure != other.exposure ? exposure - other.exposure : Float.compare(rank, other.rank);
        }
    }

    private final MachineFunction function;
    private final FrameUsage usage;
    private final boolean fromTop;
    private final List<Slot> slots = new ArrayList<>();
    private long size;
    private long alignment = 1;

    SlotPlacement(PassContext context, FrameUsage usage) {
        this(
                context,
                usage,
                !usage.referrers().isEmpty() && context.target().frames().addressesFromTop(context),
                context.target().frames().stackAlignment());
    }

    SlotPlacement(PassContext context, FrameUsage usage, boolean fromTop, int stackAlignment) {
        this.function = context.function();
        this.usage = usage;
        this.fromTop = fromTop;
        reserveOutgoing(stackAlignment);
        makeSlots(context.optimizes() ? SlotSharing.groups(function, usage) : List.of());
        Collections.sort(slots);
        for (Slot slot : slots) {
            place(slot);
        }
    }

    long size() {
        return size;
    }

    long alignment() {
        return alignment;
    }

    private void reserveOutgoing(int stackAlignment) {
        for (FrameObject object : function.frame().objects()) {
            if (object.kind() == FrameObject.Kind.OUTGOING) {
                size = Math.max(size, object.offset() + object.size());
                alignment = Math.max(alignment, object.alignment());
            }
        }
        if (function.frame().needs(Frame.Need.DYNAMIC_SIZE)) {
            size = Bits.alignUp(size, Math.max(alignment, stackAlignment));
            for (FrameObject object : function.frame().objects()) {
                if (object.kind() == FrameObject.Kind.DYNAMIC) {
                    object.setOffset(size);
                }
            }
        }
    }

    private void makeSlots(List<List<FrameObject>> groups) {
        BitSet grouped = new BitSet();
        for (List<FrameObject> group : groups) {
            addSlot(group);
            for (FrameObject object : group) {
                grouped.set(object.id());
            }
        }
        for (FrameObject object : function.frame().objects()) {
            boolean isOwn = object.kind() == FrameObject.Kind.LOCAL || object.kind() == FrameObject.Kind.SPILL;
            if (isOwn && usage.referenceCount(object) > 0 && !grouped.get(object.id())) {
                addSlot(List.of(object));
            }
        }
    }

    private void addSlot(List<FrameObject> objects) {
        Slot slot = new Slot(objects);
        long references = 0;
        for (FrameObject object : objects) {
            slot.size = Math.max(slot.size, object.size());
            slot.alignment = Math.max(slot.alignment, object.alignment());
            slot.exposure = Math.max(slot.exposure, object.exposure().ordinal());
            references += usage.referenceCount(object);
        }
        float density = (float) references / slot.size;
        slot.rank = fromTop ? density : -density;
        slots.add(slot);
    }

    private void place(Slot slot) {
        if (slot.size > SIZE_LIMIT - size) {
            throw new UnsupportedInputException(null, "the stack frame of @" + function.name() + " is too large");
        }
        long offset = Bits.alignUp(size, slot.alignment);
        for (FrameObject object : slot.objects) {
            object.setOffset(offset);
        }
        size = offset + slot.size;
        alignment = Math.max(alignment, slot.alignment);
    }
}
