package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.KernelLaunch;

/** What a kernel's descriptor asks of the hardware. */
record LoadedKernel(LoadedCodeObject object, MetadataMap metadata, long descriptor) {
    /** What the runtime adds to the scratch of a kernel that cannot know how much it needs. */
    private static final int DYNAMIC_STACK = 8192;

    private static final int RSRC3 = 44;
    private static final int RSRC1 = 48;
    private static final int RSRC2 = 52;
    private static final int PROPERTIES = 56;

    private int field(int offset, int low, int width) {
        return (int) ((object.image.load(descriptor + offset, 4) >> low) & ((1L << width) - 1));
    }

    IsaFamily family() {
        return object.family;
    }

    long entry() {
        return descriptor + object.image.load(descriptor + 16, 8);
    }

    int waveSize() {
        return field(PROPERTIES, 10, 1) == 1 ? 32 : 64;
    }

    int sharedSize() {
        return field(0, 0, 32);
    }

    int scratchSize() {
        return field(RSRC2, 0, 1) == 0 ? 0 : field(4, 0, 32) + field(PROPERTIES, 11, 1) * DYNAMIC_STACK;
    }

    /** On CDNA 3 the last six of the registers that the descriptor counts are the hardware's. */
    int scalarRegisters() {
        return family().pick(Math.min(102, (field(RSRC1, 6, 4) + 1) * 8 - 6), 106);
    }

    private int vectorAndAccumulationRegisters() {
        return (field(RSRC1, 0, 6) + 1) * (family() == IsaFamily.RDNA3 && waveSize() == 64 ? 4 : 8);
    }

    int vectorRegisters() {
        return Math.min(vectorAndAccumulationRegisters(), family().pick((field(RSRC3, 0, 6) + 1) * 4, 256));
    }

    int accumulationRegisters() {
        return vectorAndAccumulationRegisters() - vectorRegisters();
    }

    /** Whether the waves of a group may have different first-level caches. */
    boolean spansComputeUnits() {
        return family().pick(field(RSRC3, 16, 1), field(RSRC1, 29, 1)) == 1;
    }

    /** Whether the user register that this bit of the properties stands for is wanted. */
    boolean wantsUserInput(int bit) {
        return field(PROPERTIES, bit, 1) == 1;
    }

    int userRegisters() {
        return field(RSRC2, 1, 5);
    }

    boolean wantsGroupId(int axis) {
        return field(RSRC2, 7 + axis, 1) == 1;
    }

    boolean wantsThreadId(int axis) {
        return axis <= field(RSRC2, 11, 2);
    }

    /** Refuses what the runtime would, and the modes that are not simulated. */
    void check(KernelLaunch launch, int expectedWaveSize) {
        require(waveSize() == expectedWaveSize, "the descriptor asks for the other wave size");
        require(waveSize() == metadata.number(".wavefront_size"), "the metadata has the other wave size");
        require(descriptor % 64 == 0 && entry() % 256 == 0, "the descriptor or the code is not aligned");
        require(launch.group().count() <= metadata.number(".max_flat_workgroup_size"), "the group is too large");
        require(sharedSize() == metadata.number(".group_segment_fixed_size"), "the metadata has another size of LDS");
        require(
                field(4, 0, 32) == metadata.number(".private_segment_fixed_size"),
                "the metadata has another scratch size");
        require(field(RSRC1, 12, 8) == 0xf0, "only rounding to nearest, with subnormals, is simulated");
        require(field(PROPERTIES, 16, 7) == 0, "preloaded arguments are not simulated");
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new DeviceFault(complaint);
        }
    }
}
