package dev.lathe.jit;

import dev.lathe.emit.StackMapSection;
import dev.lathe.object.ImageSection;
import dev.lathe.object.memory.ImageLayout;
import dev.lathe.stackmap.StackMaps;
import dev.lathe.support.Bits;
import dev.lathe.target.StackMapSupport;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The stack maps of a loaded module, and the rewriting of its patchpoints. */
final class Patchpoints {
    /** Two addresses that differ in every bit, to tell which bytes of a call do not depend on its target. */
    private static final long ONE_ADDRESS = 0x5555_5555_5555_5555L;

    private static final long OTHER_ADDRESS = ~ONE_ADDRESS;

    private record Area(long offset, int size) {}

    private final Pages pages;
    private final StackMapSupport machine;
    private final StackMaps maps;
    private final int[] reservedBytes;

    Patchpoints(ImageLayout layout, Pages pages, StackMapSupport machine) {
        this.pages = pages;
        this.machine = machine;
        MemorySegment contents = MemorySegment.NULL;
        for (ImageSection section : layout.image().sections()) {
            if (section.description().name().equals(StackMapSection.NAME)) {
                contents = pages.memory().asSlice(layout.offsetOf(section), section.size());
            }
        }
        maps = StackMaps.parse(contents.asByteBuffer());
        reservedBytes = StackMapSection.reservedBytes(layout.image());
    }

    StackMaps maps() {
        return maps;
    }

    /**
     * Changes only the address within a call. Every instruction keeps its place, so a thread that is stopped inside the
     * sequence, or that will return into it, goes on rightly.
     */
    synchronized void redirect(long id, long target) {
        List<Area> areas = areasOf(id);
        if (target == 0 || !areas.stream().allMatch(this::holdsCall)) {
            throw new IllegalArgumentException(
                    "patchpoint " + id + " must call a constant address, before and after; use patch");
        }
        areas.forEach(area -> pages.replaceCode(area.offset(), machine.patch(target, area.size())));
    }

    /** The caller makes sure that no thread is in the module. */
    synchronized void replace(long id, byte[] code) {
        List<Area> areas = areasOf(id);
        if (areas.stream().anyMatch(area -> area.size() < code.length)) {
            throw new IllegalArgumentException(code.length + " bytes do not fit in patchpoint " + id);
        }
        for (Area area : areas) {
            byte[] padded = ByteBuffer.allocate(area.size())
                    .put(code)
                    .put(machine.patch(0, area.size() - code.length))
                    .array();
            pages.replaceCode(area.offset(), padded);
        }
    }

    private List<Area> areasOf(long id) {
        List<Area> areas = new ArrayList<>();
        for (int index = 0; index < reservedBytes.length; index++) {
            StackMaps.Site site = maps.sites().get(index);
            if (site.id() == id && reservedBytes[index] > 0) {
                areas.add(new Area(site.address() - pages.address(), reservedBytes[index]));
            }
        }
        if (areas.isEmpty()) {
            throw new IllegalArgumentException("the module has no patchpoint " + id);
        }
        return areas;
    }

    private boolean holdsCall(Area area) {
        byte[] present = pages.memory().asSlice(area.offset(), area.size()).toArray(ValueLayout.JAVA_BYTE);
        byte[] one = machine.patch(Bits.zeroExtend(ONE_ADDRESS, machine.addressBits()), area.size());
        byte[] other = machine.patch(Bits.zeroExtend(OTHER_ADDRESS, machine.addressBits()), area.size());
        return IntStream.range(0, present.length)
                .allMatch(index -> ((present[index] ^ one[index]) & ~(one[index] ^ other[index])) == 0);
    }
}
