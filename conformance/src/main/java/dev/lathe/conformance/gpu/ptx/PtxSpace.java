package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.GlobalMemory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A state space. Each has addresses of its own that are valid in no other, and a window among the generic addresses, so
 * that a missing or a needless {@code cvta} is a fault.
 */
enum PtxSpace {
    GLOBAL(0, GlobalMemory.addressOfRegion(0)),
    SHARED(0x7100_0000_0000L, 0x400),
    CONST(0x7200_0000_0000L, 0x10_0000),
    PARAM(0x7300_0000_0000L, 0x20_0000),
    LOCAL(0x7400_0000_0000L, 0x30_0000);

    private static final List<PtxSpace> WINDOWED = List.of(SHARED, CONST, PARAM, LOCAL);

    /** What {@code cvta} adds. */
    final long window;

    /** The address of the first variable. */
    final long start;

    PtxSpace(long window, long start) {
        this.window = window;
        this.start = start;
    }

    /** The space that a word like {@code shared} or {@code shared::cta} names, if any. */
    static @Nullable PtxSpace named(String word) {
        return switch (word) {
            case "global" -> GLOBAL;
            case "shared", "shared::cta" -> SHARED;
            case "const" -> CONST;
            case "param", "param::entry", "param::func" -> PARAM;
            case "local" -> LOCAL;
            default -> null;
        };
    }

    static PtxSpace ofGeneric(long address) {
        for (PtxSpace space : WINDOWED) {
            if (address >>> 32 == space.window >>> 32) {
                return space;
            }
        }
        return GLOBAL;
    }
}
