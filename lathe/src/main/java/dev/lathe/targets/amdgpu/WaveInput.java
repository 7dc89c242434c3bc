package dev.lathe.targets.amdgpu;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.target.AddressSpace;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the hardware puts in a kernel's registers, if its descriptor asks, in the order of those registers. A device
 * function finds each in a register of its own. Until selection they are intrinsics.
 */
enum WaveInput {
    DISPATCH_POINTER("llvm.amdgcn.dispatch.ptr", AmdgpuRegisters.S4_2),
    QUEUE_POINTER("llvm.amdgcn.queue.ptr", AmdgpuRegisters.S6_2),
    ARGUMENT_POINTER("llvm.amdgcn.kernarg.segment.ptr", Operand.NO_REGISTER),
    DISPATCH_ID("llvm.amdgcn.dispatch.id", AmdgpuRegisters.S10_2),
    GROUP_X("llvm.amdgcn.workgroup.id.x", AmdgpuRegisters.S12),
    GROUP_Y("llvm.amdgcn.workgroup.id.y", AmdgpuRegisters.S13),
    GROUP_Z("llvm.amdgcn.workgroup.id.z", AmdgpuRegisters.S14),
    /** All three are the same register, which has ten bits for each axis. */
    THREAD_X("llvm.amdgcn.workitem.id.x", AmdgpuRegisters.V31),
    THREAD_Y("llvm.amdgcn.workitem.id.y", AmdgpuRegisters.V31),
    THREAD_Z("llvm.amdgcn.workitem.id.z", AmdgpuRegisters.V31),
    /** The arguments that the runtime adds. A kernel finds them behind its own. */
    HIDDEN_POINTER("llvm.amdgcn.implicitarg.ptr", AmdgpuRegisters.S8_2);

    static final int THREAD_ID_BITS = 10;

    /** The intrinsic of the same name gives one axis, and this one the whole register. */
    private static final String PACKED = ".packed";

    private final String intrinsic;
    private final int functionRegister;

    WaveInput(String intrinsic, int functionRegister) {
        this.intrinsic = intrinsic;
        this.functionRegister = functionRegister;
    }

    static @Nullable WaveInput named(String name) {
        for (WaveInput input : values()) {
            if (name.startsWith(input.intrinsic) && (name.equals(input.intrinsic) || name.equals(input.asRegister()))) {
                return input;
            }
        }
        return null;
    }

    /** All that a function can be given. */
    static Set<WaveInput> ofFunctions() {
        return EnumSet.complementOf(EnumSet.of(ARGUMENT_POINTER));
    }

    /** The intrinsic that a front end calls. */
    String intrinsic() {
        return intrinsic;
    }

    /** The intrinsic that gives the whole register. */
    String asRegister() {
        return isThreadId() ? intrinsic + PACKED : intrinsic;
    }

    int functionRegister() {
        return functionRegister;
    }

    boolean isThreadId() {
        return this == THREAD_X || this == THREAD_Y || this == THREAD_Z;
    }

    boolean isGroupId() {
        return this == GROUP_X || this == GROUP_Y || this == GROUP_Z;
    }

    /** Only for an id. */
    int axis() {
        return compareTo(isThreadId() ? THREAD_X : GROUP_X);
    }

    MachineType type() {
        if (isThreadId() || isGroupId()) {
            return MachineType.I32;
        }
        return this == DISPATCH_ID ? MachineType.I64 : MachineType.pointer(AddressSpace.CONSTANT, Long.SIZE);
    }
}
