package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.ir.Ordering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.Scope;
import dev.lathe.target.AddressSpace;

/**
 * Makes atomic and volatile accesses and fences mean what they say, by cache bits, waits and cache control.
 *
 * <p>The waves of a group share one vector cache on gfx942, which serves them in order. On gfx11 they may be spread over
 * two. A release waits until earlier accesses have reached the cache that the scope shares, and an acquire then drops
 * what the nearer caches hold.
 */
final class MemoryOrdering {
    /** {@code sc0} on gfx942 and {@code glc} on gfx11. On an update it asks for the old value. */
    static final int FIRST_BIT = 1;

    /** {@code sc1} on gfx942 and {@code dlc} on gfx11. */
    static final int SECOND_BIT = 2;

    private final Builder builder;
    private final Chip chip;

    MemoryOrdering(Builder builder, Chip chip) {
        this.builder = builder;
        this.chip = chip;
    }

    int cacheBits(Instruction instruction, boolean hasResult) {
        MemoryAccess access = instruction.access();
        Scope scope = Scope.named(access.scope());
        if (instruction.has(Property.SIDE_EFFECTS)) {
            return (hasResult ? FIRST_BIT : 0) | (scope == Scope.SYSTEM && !chip.isGfx11() ? SECOND_BIT : 0);
        } else if (access.ordering() == Ordering.NOT_ATOMIC) {
            return !access.isVolatile() ? 0 : chip.isGfx11() && !hasResult ? SECOND_BIT : FIRST_BIT | SECOND_BIT;
        } else if (chip.isGfx11()) {
            return hasResult && spansWaves(scope) ? FIRST_BIT : 0;
        }
        return bitsOf(scope);
    }

    private static int bitsOf(Scope scope) {
        return switch (scope) {
            case THREAD, WAVE -> 0;
            case GROUP -> FIRST_BIT;
            case CLUSTER, DEVICE -> SECOND_BIT;
            case SYSTEM -> FIRST_BIT | SECOND_BIT;
        };
    }

    private static boolean spansWaves(Scope scope) {
        return scope != Scope.THREAD && scope != Scope.WAVE;
    }

    private static boolean spansGroups(Scope scope) {
        return spansWaves(scope) && scope != Scope.GROUP;
    }

    private static boolean releases(Ordering ordering) {
        return ordering == Ordering.RELEASE || ordering == Ordering.ACQ_REL || ordering == Ordering.SEQ_CST;
    }

    private static boolean acquires(Ordering ordering) {
        return ordering == Ordering.ACQUIRE || ordering == Ordering.ACQ_REL || ordering == Ordering.SEQ_CST;
    }

    void fence(Ordering ordering, Scope scope) {
        if (releases(ordering)) {
            release(scope);
        }
        if (acquires(ordering)) {
            acquire(scope);
        }
    }

    void before(Instruction instruction) {
        MemoryAccess access = instruction.access();
        if (releases(access.ordering()) && instruction.has(Property.WRITES_MEMORY)) {
            release(Scope.named(access.scope()));
        } else if (access.ordering() == Ordering.SEQ_CST) {
            waitFor(Scope.named(access.scope()));
        }
    }

    void after(Instruction instruction) {
        MemoryAccess access = instruction.access();
        if (acquires(access.ordering()) && instruction.has(Property.READS_MEMORY)) {
            acquire(Scope.named(access.scope()));
        } else if (access.isVolatile() && access.addressSpace() != AddressSpace.SHARED) {
            waitFor(Scope.SYSTEM);
        }
    }

    private void release(Scope scope) {
        if (spansGroups(scope) && !chip.isGfx11()) {
            builder.emit(BUFFER_WBL2, Operand.immediate(bitsOf(scope)));
        }
        waitFor(scope);
    }

    private void acquire(Scope scope) {
        waitFor(scope);
        if (spansGroups(scope)) {
            builder.emit(
                    chip.isGfx11() ? BUFFER_GL1_INV : BUFFER_INV,
                    chip.isGfx11() ? new long[0] : new long[] {Operand.immediate(bitsOf(scope))});
        }
        if (spansWaves(scope) && chip.isGfx11()) {
            builder.emit(BUFFER_GL0_INV);
        }
    }

    private void waitFor(Scope scope) {
        if (spansWaves(scope)) {
            builder.emit(WAIT_FOR_MEMORY, Operand.immediate(chip.isGfx11() || spansGroups(scope) ? 1 : 0));
        } else {
            builder.emit(WAVE_BARRIER);
        }
    }
}
