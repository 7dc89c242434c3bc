package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A wave: its registers, its lanes' scratch, and the loop that runs it. */
final class Wavefront {
    enum State {
        RUNNING,
        AT_BARRIER,
        ENDED
    }

    /** The flat addresses of LDS and of scratch begin here. */
    static final long SHARED_APERTURE = 1L << 48;

    static final long PRIVATE_APERTURE = 2 * SHARED_APERTURE;

    final WaveDispatch dispatch;
    final MemoryRegion shared;
    final WaitTracker waits;
    final int size;
    final int[] scalars = garbage(0, WaveRegisters.SCALAR_COUNT);
    boolean scc = true;

    /** The address of the next instruction. */
    long next;

    State state = State.RUNNING;

    private final String name;
    private final Consumer<DecodedInstruction> hazards;
    private final int[] @Nullable [] vectors = new int[WaveRegisters.COUNT][];
    private final @Nullable MemoryRegion[] scratch;

    Wavefront(WaveDispatch dispatch, MemoryRegion shared, String name) {
        this.dispatch = dispatch;
        this.shared = shared;
        this.name = name;
        LoadedKernel kernel = dispatch.kernel;
        size = kernel.waveSize();
        next = kernel.entry();
        scratch = new MemoryRegion[size];
        waits = new WaitTracker(kernel.family());
        hazards = kernel.family() == IsaFamily.CDNA3
                ? new Cdna3HazardChecker(kernel.object().allowsReplay)::check
                : new Rdna3HazardChecker(size)::check;
    }

    /** Differs from register to register and from lane to lane. */
    private static int[] garbage(int seed, int count) {
        int[] values = new int[count];
        Arrays.setAll(values, index -> (seed * 64 + index + 1) * 0x9e3779b1);
        return values;
    }

    /** The lanes of a vector register. */
    int[] lanes(int register) {
        int[] lanes = vectors[register];
        if (lanes == null) {
            lanes = garbage(register, size);
            vectors[register] = lanes;
        }
        return lanes;
    }

    MemoryRegion scratch(int lane) {
        MemoryRegion memory = scratch[lane];
        if (memory == null) {
            memory = MemoryRegion.uninitialized("scratch", 0, dispatch.kernel.scratchSize());
            scratch[lane] = memory;
        }
        return memory;
    }

    void setScalarPair(int first, long value) {
        scalars[first] = (int) value;
        scalars[first + 1] = (int) (value >> 32);
    }

    /** The lane mask in one scalar register or two. */
    long mask(int first) {
        return Integer.toUnsignedLong(scalars[first]) | (size == 64 ? (long) scalars[first + 1] << 32 : 0);
    }

    void forActiveLanes(IntConsumer action) {
        for (long left = mask(WaveRegisters.EXEC); left != 0; left &= left - 1) {
            action.accept(Long.numberOfTrailingZeros(left));
        }
    }

    /** Runs until a barrier or the end, or for at most so many instructions, and tells how many were no hints. */
    int run(int limit) {
        int count = 0;
        for (int steps = 0; steps < limit && state == State.RUNNING; steps++) {
            long address = next;
            String mnemonic = "the instruction";
            try {
                DecodedInstruction instruction = dispatch.decoder.instructionAt(address);
                mnemonic = instruction.name.shown();
                next += instruction.size;
                count += instruction.isHint ? 0 : 1;
                waits.check(instruction);
                hazards.accept(instruction);
                instruction.action.accept(this);
            } catch (DeviceFault fault) {
                throw fault.at("%s at %#x, %s".formatted(mnemonic, address - LoadedCodeObject.BASE, name));
            }
        }
        return count;
    }
}
