package dev.lathe.jit;

import dev.lathe.support.Bits;
import java.lang.foreign.MemorySegment;

/** One reservation of whole pages. They start writable, and no page is ever writable and executable at once. */
final class Pages {
    static final long SIZE = (int) Natives.call(Natives.inC("getpagesize"));

    private static final long MAP = Natives.inC("mmap");
    private static final long UNMAP = Natives.inC("munmap");
    private static final long PROTECT = Natives.inC("mprotect");
    private static final long REMAP = Natives.inC("mremap");

    private static final int READ = 1;
    private static final int WRITE = 2;
    private static final int EXECUTE = 4;
    private static final int PRIVATE_AND_ANONYMOUS = 0x22;
    private static final int MOVE_TO_FIXED_ADDRESS = 3;

    private final long mapped;
    private final long mappedSize;
    private final MemorySegment memory;

    Pages(long size, long alignment) {
        mappedSize = size + alignment - SIZE;
        mapped = Natives.call(MAP, 0, mappedSize, READ | WRITE, PRIVATE_AND_ANONYMOUS, -1, 0);
        if (mapped == -1) {
            throw new LoadException("the system has no " + mappedSize + " bytes of memory left to map");
        }
        memory = Natives.at(Bits.alignUp(mapped, alignment), size);
    }

    long address() {
        return memory.address();
    }

    MemorySegment memory() {
        return memory;
    }

    void makeExecutable(long size) {
        SystemLibraries.clearInstructionCache(address(), size);
        protect(0, size, READ | EXECUTE);
    }

    void makeReadOnly(long start, long end) {
        protect(start, end, READ);
    }

    private void protect(long start, long end, int access) {
        if (end > start && (int) Natives.call(PROTECT, address() + start, end - start, access) != 0) {
            throw new LoadException("the system refuses to change the protection of memory");
        }
    }

    /** Changes code by putting changed copies in the place of its pages, which other threads see all at once. */
    void replaceCode(long offset, byte[] bytes) {
        long start = offset & -SIZE;
        long size = Bits.alignUp(offset + bytes.length, SIZE) - start;
        Pages copy = new Pages(size, SIZE);
        copy.memory.copyFrom(memory.asSlice(start, size));
        copy.memory.asSlice(offset - start).copyFrom(MemorySegment.ofArray(bytes));
        copy.makeExecutable(size);
        if (Natives.call(REMAP, copy.address(), size, size, MOVE_TO_FIXED_ADDRESS, address() + start) == -1) {
            copy.free();
            throw new IllegalStateException("the system refuses to replace the pages of code");
        }
        SystemLibraries.clearInstructionCache(address() + start, size);
    }

    void free() {
        Natives.call(UNMAP, mapped, mappedSize);
    }
}
