package dev.lathe.target;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import java.util.List;

/**
 * A machine that runs one function in many threads at once. The threads of a <i>wave</i> share their instructions, and
 * those of a <i>group</i> share memory and barriers. It has the {@link AddressSpace}s, and no runtime library.
 */
public interface GpuTarget extends Target {
    /** The convention of a kernel that is meant for every GPU. */
    String PORTABLE_KERNEL = "spir_kernel";

    /** How the results of an instruction compare between the threads of a wave that run it together. */
    enum Divergence {
        /** They are equal if the operands are. */
        LIKE_OPERANDS,
        /** They are equal whatever the operands. */
        NEVER,
        /** They may differ whatever the operands. */
        ALWAYS
    }

    /** Whether a function of this convention is one that the host launches. */
    static boolean isKernel(String convention) {
        return switch (convention) {
            case PORTABLE_KERNEL, "ptx_kernel", "amdgpu_kernel" -> true;
            default -> false;
        };
    }

    /** The reason for refusing what other machines do by a call. */
    static String lacksRoutine(String name) {
        return name.startsWith("_Unwind_")
                ? "a GPU has no exceptions"
                : "this needs the routine '" + name + "', and a GPU has no runtime library";
    }

    static boolean isKernel(MachineFunction function) {
        return isKernel(function.header().convention());
    }

    /**
     * Whether one of the vendor's intrinsics only computes, within its own thread. Every other one is {@link
     * InstructionFlags#PINNED}, whatever its declaration says. That is what keeps a barrier, a shuffle or a ballot under
     * the same branches: no pass moves, merges or copies a pinned intrinsic.
     */
    boolean isPure(String intrinsic);

    /** The attribute by which a kernel promises that its groups have at most so many threads. */
    Attributes.Attribute groupLimit(int threads);

    /** Asked about intrinsics, the machine's own instructions, and the parameters of a kernel. */
    Divergence divergenceOf(Instruction instruction);

    /** Builds the meaning of a portable intrinsic, and gives its result or {@link Operand#NO_REGISTER}. */
    int expand(PortableIntrinsic intrinsic, Builder builder, int[] arguments);

    /** Builds the pointer of another address space that points to the same place. Both types are scalar. */
    int castAddress(Builder builder, int pointer, MachineType type);

    /** How many bytes one instruction can load or store at an address of this space and alignment. */
    int widestAccess(int addressSpace, long alignment);

    /**
     * Passes that see the pointers and the abstract calls of generic instructions, and no casts between address spaces.
     * A {@link VirtualTarget} lowers all its calls here.
     */
    List<Pass> beforeCallLowering();

    /** This machine with what it must know of a whole module before any function is compiled. */
    default GpuTarget forModule(IrModule module) {
        return this;
    }

    /** Passes that run straight after selection. */
    default List<Pass> afterSelection() {
        return List.of();
    }
}
