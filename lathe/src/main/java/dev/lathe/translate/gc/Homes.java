package dev.lathe.translate.gc;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;

/** Makes and accesses the stack slots in which a collector finds references. */
public final class Homes {
    /** Where the collected heap is, as {@code gc "statepoint-example"} defines. */
    public static final int HEAP_SPACE = 1;

    private final Builder builder;
    private final MachineType addressType;

    public Homes(Builder builder, MachineType addressType) {
        this.builder = builder;
        this.addressType = addressType;
    }

    public static boolean isReference(MachineType type) {
        return type.isPointer() && type.addressSpace() == HEAP_SPACE;
    }

    /** The address of a new slot. */
    public int create(MachineType type) {
        FrameObject slot = builder.function()
                .frame()
                .create(FrameObject.Kind.LOCAL, type.bytes(), type.scalar().bytes());
        return addressOf(slot, 0);
    }

    int addressOf(FrameObject object, long offset) {
        return builder.frameAddress(addressType, object, offset);
    }

    /** At the builder's position, as is {@link #load}. */
    public void store(int value, int home) {
        builder.store(value, home, accessTo(builder.type(value)));
    }

    public int load(MachineType type, int home) {
        return builder.load(type, home, accessTo(type));
    }

    private static MemoryAccess accessTo(MachineType type) {
        return MemoryAccess.of(type.bytes(), type.scalar().bytes());
    }
}
