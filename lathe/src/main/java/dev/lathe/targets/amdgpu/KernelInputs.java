package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Attachment;
import java.util.Set;

/**
 * The {@link WaveInput}s that a kernel asks for, and where they arrive. It is attached to the kernel's parameters.
 *
 * @param bits one for each, by its ordinal
 */
public record KernelInputs(int bits) implements Attachment {
    /** In waves of 32 lanes, gfx1100 fails to initialize fewer scalar registers than this. */
    private static final int LEAST_GFX1100_SCALARS = 16;

    @SuppressWarnings("EnumOrdinal") // Stored machine IR holds the bits.
    static KernelInputs of(Set<WaveInput> inputs) {
        int bits = 0;
        for (WaveInput input : inputs) {
            bits |= 1 << input.ordinal();
        }
        return new KernelInputs(bits);
    }

    @SuppressWarnings("EnumOrdinal")
    boolean has(WaveInput input) {
        return (bits >> input.ordinal() & 1) != 0;
    }

    /** The highest axis whose thread id the hardware must set. */
    int lastThreadAxis() {
        return has(WaveInput.THREAD_Z) ? 2 : has(WaveInput.THREAD_Y) ? 1 : 0;
    }

    /** How many scalar registers precede those of the group's position. */
    int userScalars(Chip chip) {
        boolean isPadded = chip.isGfx11() && chip.isWave32();
        return isPadded
                ? LEAST_GFX1100_SCALARS - count(WaveInput.GROUP_X, WaveInput.THREAD_X)
                : 2 * count(WaveInput.DISPATCH_POINTER, WaveInput.GROUP_X);
    }

    int allScalars(Chip chip) {
        return userScalars(chip) + count(WaveInput.GROUP_X, WaveInput.THREAD_X);
    }

    int registerOf(WaveInput input, Chip chip) {
        if (input.isThreadId()) {
            return AmdgpuRegisters.V0;
        }
        return input.isGroupId()
                ? Banks.scalar(userScalars(chip) + count(WaveInput.GROUP_X, input))
                : Banks.scalarPair(2 * count(WaveInput.DISPATCH_POINTER, input));
    }

    private int count(WaveInput from, WaveInput before) {
        int count = 0;
        for (WaveInput input : WaveInput.values()) {
            count += input.compareTo(from) >= 0 && input.compareTo(before) < 0 && has(input) ? 1 : 0;
        }
        return count;
    }
}
