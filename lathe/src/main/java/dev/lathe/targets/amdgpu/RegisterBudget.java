package dev.lathe.targets.amdgpu;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.GpuTarget;

/**
 * How many registers of each bank a function may take. The waves of a group must all fit in a processor at once, and the
 * attribute {@code amdgpu-waves-per-eu} may ask for more waves than that; they share its vector registers.
 */
record RegisterBudget(int vectors, int scalars) {
    static final int LARGEST_GROUP = 1024;

    /** A group is spread over this many units, each with its own registers. */
    private static final int UNITS = 4;

    /** The least that leaves room for one instruction's operands, and for the fixed registers of a call. */
    private static final int LEAST_VECTORS = 16;

    private static final int LEAST_WITH_CALLS = 48;
    private static final int LEAST_SCALARS = 40;
    private static final int GFX9_SCALARS = 102;

    static RegisterBudget of(MachineFunction function, Chip chip) {
        Attributes attributes = function.attributes();
        int wavesInGroup = Math.ceilDiv(largestGroup(attributes), chip.waveSize());
        long waves = Math.max(Math.ceilDiv(wavesInGroup, UNITS), numberAt(attributes, "amdgpu-waves-per-eu", 0, 1));
        int available = chip.isGfx11() ? 1536 * 32 / chip.waveSize() : 512;
        int granule = chip.isGfx11() ? 24 * 32 / chip.waveSize() : 8;
        long vectors =
                Math.min(available / waves / granule * granule, numberAt(attributes, "amdgpu-num-vgpr", 0, available));
        int allScalars = chip.isGfx11() ? AmdgpuRegisters.SCALAR32.size() : GFX9_SCALARS;
        boolean followsConvention = !GpuTarget.isKernel(function) || AmdgpuFrameLowering.makesCalls(function);
        return new RegisterBudget(
                Math.clamp(
                        vectors, followsConvention ? LEAST_WITH_CALLS : LEAST_VECTORS, AmdgpuRegisters.VECTOR32.size()),
                Math.clamp(numberAt(attributes, "amdgpu-num-sgpr", 0, allScalars), LEAST_SCALARS, allScalars));
    }

    /** In threads. */
    static int largestGroup(Attributes attributes) {
        return (int) Math.min(numberAt(attributes, "amdgpu-flat-work-group-size", 1, LARGEST_GROUP), LARGEST_GROUP);
    }

    /** One of the numbers in an attribute such as {@code "64,256"}. Zero says nothing. */
    private static long numberAt(Attributes attributes, String name, int position, long otherwise) {
        String[] parts = attributes.value(name).split(",", -1);
        String text = position < parts.length ? parts[position].strip() : "";
        try {
            long number = text.isEmpty() ? 0 : Integer.parseUnsignedInt(text);
            return number <= 0 ? otherwise : number;
        } catch (NumberFormatException _) {
            throw new InvalidInputException(null, "the attribute '" + name + "' takes numbers, not '" + text + "'");
        }
    }

    /** The last one that survives a call. It is kept from the allocator, so that spilled scalars are sure of some lanes. */
    int spareVector() {
        int number = vectors - 1;
        while (vectors >= LEAST_WITH_CALLS && !AmdgpuCallingConventions.isPreserved(Banks.vector(number))) {
            number--;
        }
        return Banks.vector(number);
    }
}
