package dev.lathe.stackmap;

import dev.lathe.stackmap.StackMaps.CompiledFunction;
import dev.lathe.stackmap.StackMaps.LiveOut;
import dev.lathe.stackmap.StackMaps.Location;
import dev.lathe.stackmap.StackMaps.Site;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Reads a section once, from start to end. It trusts no count: memory grows only with the bytes that were read. */
final class StackMapParser {
    private static final int VERSION = 3;
    private static final int ALIGNMENT = 8;
    private static final long VARYING_SIZE = -1;

    private record Heading(long address, OptionalLong stackSize, long siteCount) {}

    private final ByteBuffer bytes;
    private final List<Long> constants = new ArrayList<>();

    StackMapParser(ByteBuffer section) {
        bytes = section.slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    List<CompiledFunction> parse() {
        List<CompiledFunction> functions = new ArrayList<>();
        while (bytes.hasRemaining()) {
            for (Heading heading : readTables()) {
                List<Site> sites = new ArrayList<>();
                for (long index = 0; index < heading.siteCount(); index++) {
                    sites.add(readSite(heading));
                }
                functions.add(new CompiledFunction(heading.address(), heading.stackSize(), sites));
            }
        }
        return functions;
    }

    /** Reads what precedes the records of one object's map. */
    private List<Heading> readTables() {
        long version = read(1);
        if (version != VERSION) {
            throw malformed("the version is " + version + ", not " + VERSION);
        }
        read(3);
        long functionCount = read(4);
        long constantCount = read(4);
        long sitesLeft = read(4);
        List<Heading> headings = new ArrayList<>();
        for (long index = 0; index < functionCount; index++) {
            long address = read(8);
            long size = read(8);
            long siteCount = read(8);
            if (Long.compareUnsigned(siteCount, sitesLeft) > 0) {
                throw malformed("the functions have more records than the header counts");
            }
            sitesLeft -= siteCount;
            headings.add(new Heading(
                    address, size == VARYING_SIZE ? OptionalLong.empty() : OptionalLong.of(size), siteCount));
        }
        if (sitesLeft != 0) {
            throw malformed("the functions have fewer records than the header counts");
        }
        constants.clear();
        for (long index = 0; index < constantCount; index++) {
            constants.add(read(8));
        }
        return headings;
    }

    private Site readSite(Heading function) {
        long id = read(8);
        long address = function.address() + read(4);
        List<Location> locations = new ArrayList<>();
        for (int left = readCount(); left > 0; left--) {
            locations.add(readLocation());
        }
        skipPadding();
        List<LiveOut> liveOuts = new ArrayList<>();
        for (int left = readCount(); left > 0; left--) {
            int register = (int) read(2);
            read(1);
            liveOuts.add(new LiveOut(register, (int) read(1)));
        }
        skipPadding();
        return new Site(id, address, function.stackSize(), locations, liveOuts);
    }

    private Location readLocation() {
        int kind = (int) read(1);
        read(1);
        int size = (int) read(2);
        int register = (int) read(2);
        read(2);
        int number = (int) read(4);
        return switch (kind) {
            case 1 -> new Location.Register(register, size);
            case 2 -> new Location.Direct(register, number);
            case 3 -> new Location.Indirect(register, number, size);
            case 4 -> new Location.Constant(number);
            case 5 -> new Location.Constant(constant(number));
            default -> throw malformed("a location is of the unknown kind " + kind);
        };
    }

    private long constant(int index) {
        if (index < 0 || index >= constants.size()) {
            throw malformed("a location names constant " + index + " of " + constants.size());
        }
        return constants.get(index);
    }

    /** Two reserved bytes come first. */
    private int readCount() {
        read(2);
        return (int) read(2);
    }

    private void skipPadding() {
        read(Math.floorMod(-bytes.position(), ALIGNMENT));
    }

    /** An unsigned number of up to eight bytes. */
    private long read(int size) {
        if (bytes.remaining() < size) {
            throw malformed("it ends too early");
        }
        long value = 0;
        for (int index = 0; index < size; index++) {
            value |= Byte.toUnsignedLong(bytes.get()) << (index * Byte.SIZE);
        }
        return value;
    }

    private IllegalArgumentException malformed(String reason) {
        return new IllegalArgumentException("malformed stack map section, at byte " + bytes.position() + ": " + reason);
    }
}
