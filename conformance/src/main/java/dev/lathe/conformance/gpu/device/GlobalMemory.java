package dev.lathe.conformance.gpu.device;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The memory that all threads of a launch share. Regions lie far apart, and each begins just below a multiple of 4 GiB,
 * so that an address whose carry was lost is a fault.
 */
public final class GlobalMemory {
    private static final int SPACING_BITS = 34;
    private static final long START = (1L << 32) - 256;

    private final List<MemoryRegion> regions = new ArrayList<>();
    private final List<byte[]> buffers = new ArrayList<>();
    private final Map<MemoryRegion, BitSet> written = new HashMap<>();

    /** Makes an array part of the memory. Every memory gives out the same addresses in the same order. */
    public MemoryRegion map(String name, byte[] bytes) {
        MemoryRegion region = new MemoryRegion(name, addressOfRegion(regions.size()), bytes);
        regions.add(region);
        return region;
    }

    /** Where the region that is mapped after so many others begins. */
    public static long addressOfRegion(int index) {
        return ((index + 1L) << SPACING_BITS) + START;
    }

    /** The bytes that a kernel receives for an argument. A buffer is mapped, and its address is passed. */
    public byte[] pass(LaunchArgument argument) {
        if (!argument.isBuffer()) {
            return argument.bytes();
        }
        MemoryRegion region = map("buffer " + buffers.size(), argument.bytes());
        buffers.add(region.bytes());
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(region.base())
                .array();
    }

    /** The contents of the buffers that were passed. */
    public List<byte[]> buffers() {
        return List.copyOf(buffers);
    }

    /** Records a store of the kernel's, if it went to this memory. */
    public void noteStore(MemoryRegion region, long address, int size) {
        if (address >= addressOfRegion(0)) {
            int offset = (int) (address - region.base());
            written.computeIfAbsent(region, _ -> new BitSet()).set(offset, offset + size);
        }
    }

    /** Checks a load through a cache that may never see what the kernel itself stored. */
    public void checkNonCoherentLoad(MemoryRegion region, long address, int size) {
        BitSet bytes = written.get(region);
        int offset = (int) (address - region.base());
        if (bytes != null && !bytes.get(offset, offset + size).isEmpty()) {
            throw new DeviceFault("a non-coherent load reads %#x, which the kernel wrote".formatted(address));
        }
    }

    /** The region in or near which an address lies. */
    public MemoryRegion regionOf(long address) {
        long index = (address >>> SPACING_BITS) - 1;
        if (index < 0 || index >= regions.size()) {
            throw new DeviceFault("%#x is no address in global memory".formatted(address));
        }
        return regions.get((int) index);
    }
}
