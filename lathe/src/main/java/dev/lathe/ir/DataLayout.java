package dev.lathe.ir;

import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.support.Bits;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sizes, alignments and field offsets of types, in bytes unless a name says bits. Safe to share between threads. */
public final class DataLayout {
    /** Sizes stop growing here, so that those of absurd types do not overflow. */
    private static final long LARGEST_SIZE = 1L << 61;

    /** A structure remembers the layout that was last asked of it. */
    static final class StructLayout {
        private final DataLayout owner;
        private final long[] offsets;
        private final long size;
        private final long alignment;

        private StructLayout(DataLayout owner, long[] offsets, long size, long alignment) {
            this.owner = owner;
            this.offsets = offsets;
            this.size = size;
            this.alignment = alignment;
        }
    }

    /** What the layout says about one width or one address space. */
    private record Entry(int key, int bits, long alignment, long preferredAlignment) {}

    private final String text;
    // Each in ascending order of its key.
    private Entry[] integers = {natural(8), natural(16), natural(32), new Entry(64, 64, 4, 8)};
    private Entry[] floats = {};
    private Entry[] vectors = {};
    private Entry[] pointers = {new Entry(0, 64, 8, 8)};

    private long aggregateAlignment = 1;
    private long preferredAggregateAlignment = 8;
    private int stackAddressSpace;
    private int programAddressSpace;
    private int globalAddressSpace;

    /** Parses a {@code target datalayout} string; a malformed one is an {@link IllegalArgumentException}. */
    public DataLayout(String text) {
        this.text = text;
        if (!text.isEmpty()) {
            for (String entry : text.split("-", -1)) {
                parseEntry(entry);
            }
        }
    }

    private static Entry natural(int bits) {
        return new Entry(bits, bits, bits / Byte.SIZE, bits / Byte.SIZE);
    }

    private void parseEntry(String entry) {
        if (entry.isEmpty()) {
            throw new IllegalArgumentException("the data layout has an empty entry");
        }
        String[] fields = entry.substring(1).split(":", -1);
        switch (entry.charAt(0)) {
            case 'i' -> integers = with(integers, parseType(fields, 0));
            case 'f' -> floats = with(floats, parseType(fields, 0));
            case 'v' -> vectors = with(vectors, parseType(fields, 0));
            case 'p' -> pointers = with(pointers, parseType(fields, 1));
            case 'a' -> {
                aggregateAlignment = parseAlignment(fields, 1);
                preferredAggregateAlignment = parseAlignment(fields, fields.length > 2 ? 2 : 1);
            }
            case 'A' -> stackAddressSpace = parseNumber(fields[0]);
            case 'P' -> programAddressSpace = parseNumber(fields[0]);
            case 'G' -> globalAddressSpace = parseNumber(fields[0]);
            case 'e', 'E', 'm', 'n', 'S', 's', 'F' -> {}
            default -> throw new IllegalArgumentException("the data layout has an unknown entry '" + entry + "'");
        }
    }

    private static Entry parseType(String[] fields, int widthField) {
        long alignment = parseAlignment(fields, widthField + 1);
        long preferred = fields.length > widthField + 2 ? parseAlignment(fields, widthField + 2) : alignment;
        int bits = parseNumber(fields[widthField]);
        if (bits == 0 || bits > Limits.INTEGER_BITS) {
            throw new IllegalArgumentException("a width in the data layout is out of range");
        }
        return new Entry(parseNumber(fields[0]), bits, alignment, preferred);
    }

    private static long parseAlignment(String[] fields, int index) {
        if (index >= fields.length) {
            throw new IllegalArgumentException("an entry of the data layout lacks its alignment");
        }
        int bits = parseNumber(fields[index]);
        if (bits != 0 && (bits < Byte.SIZE || !Bits.isPowerOfTwo(bits))) {
            throw new IllegalArgumentException("an alignment of the data layout is not a power of two");
        }
        return Math.max(bits / Byte.SIZE, 1);
    }

    private static int parseNumber(String digits) {
        int number = 0;
        for (int index = 0; index < digits.length(); index++) {
            int digit = digits.charAt(index) - '0';
            number = number * 10 + digit;
            if (digit < 0 || digit > 9 || number > Limits.ADDRESS_SPACE) {
                throw new IllegalArgumentException("the data layout has a bad number '" + digits + "'");
            }
        }
        return number;
    }

    private static Entry[] with(Entry[] entries, Entry added) {
        SortedMap<Integer, Entry> byKey = new TreeMap<>();
        for (Entry entry : entries) {
            byKey.put(entry.key(), entry);
        }
        byKey.put(added.key(), added);
        return byKey.values().toArray(new Entry[0]);
    }

    public String text() {
        return text;
    }

    public int stackAddressSpace() {
        return stackAddressSpace;
    }

    public int programAddressSpace() {
        return programAddressSpace;
    }

    public int globalAddressSpace() {
        return globalAddressSpace;
    }

    public int pointerBits(int addressSpace) {
        return pointerEntry(addressSpace).bits();
    }

    public long sizeInBits(IrType type) {
        if (type instanceof IntegerType integer) {
            return integer.bits();
        } else if (type instanceof PointerType pointer) {
            return pointerBits(pointer.addressSpace());
        } else if (type instanceof FloatType format) {
            return format.bits();
        } else if (type instanceof VectorType vector) {
            return sizeInBits(vector.element()) * vector.lanes();
        }
        return Math.min(storeSize(type), Long.MAX_VALUE / Byte.SIZE) * Byte.SIZE;
    }

    /** The bytes that a store of this type may overwrite. */
    public long storeSize(IrType type) {
        if (type instanceof StructType struct) {
            return layoutOf(struct).size;
        } else if (type instanceof ArrayType array) {
            long stride = allocationSize(array.element());
            return stride != 0 && array.length() > LARGEST_SIZE / stride ? LARGEST_SIZE : stride * array.length();
        }
        return (sizeInBits(type) + Byte.SIZE - 1) >> 3;
    }

    /** The distance between neighbours in an array. */
    public long allocationSize(IrType type) {
        return type instanceof ArrayType ? storeSize(type) : Bits.alignUp(storeSize(type), alignment(type));
    }

    /** The alignment that the ABI demands. */
    public long alignment(IrType type) {
        if (type instanceof ArrayType array) {
            return alignment(array.element());
        } else if (type instanceof StructType struct) {
            return struct.packed() ? 1 : Math.max(layoutOf(struct).alignment, aggregateAlignment);
        }
        Entry entry = entryOf(type);
        return entry != null ? entry.alignment() : 1L << Bits.ceilingLog2(storeSize(type));
    }

    /** The alignment of a variable that states none. */
    public long preferredAlignment(IrType type) {
        if (type instanceof ArrayType array) {
            return preferredAlignment(array.element());
        } else if (type instanceof StructType struct) {
            return Math.max(layoutOf(struct).alignment, preferredAggregateAlignment);
        }
        Entry entry = entryOf(type);
        return entry != null ? entry.preferredAlignment() : alignment(type);
    }

    public long fieldOffset(StructType struct, int field) {
        return layoutOf(struct).offsets[field];
    }

    private @Nullable Entry entryOf(IrType type) {
        if (type instanceof IntegerType integer) {
            for (Entry entry : integers) {
                if (entry.key() >= integer.bits()) {
                    return entry;
                }
            }
            return integers[integers.length - 1];
        } else if (type instanceof PointerType pointer) {
            return pointerEntry(pointer.addressSpace());
        }
        return find(type instanceof VectorType ? vectors : floats, sizeInBits(type));
    }

    private Entry pointerEntry(int addressSpace) {
        Entry entry = addressSpace == 0 ? null : find(pointers, addressSpace);
        return entry != null ? entry : pointers[0];
    }

    private static @Nullable Entry find(Entry[] entries, long key) {
        for (Entry entry : entries) {
            if (entry.key() == key) {
                return entry;
            }
        }
        return null;
    }

    private StructLayout layoutOf(StructType struct) {
        StructLayout layout = struct.layout;
        if (layout == null || layout.owner != this) {
            layout = layOut(struct);
            struct.layout = layout;
        }
        return layout;
    }

    private StructLayout layOut(StructType struct) {
        long[] offsets = new long[struct.fields().size()];
        long size = 0;
        long alignment = 1;
        for (int index = 0; index < offsets.length; index++) {
            IrType field = struct.fields().get(index);
            long fieldAlignment = struct.packed() ? 1 : alignment(field);
            offsets[index] = Bits.alignUp(size, fieldAlignment);
            size = Math.min(offsets[index] + allocationSize(field), LARGEST_SIZE);
            alignment = Math.max(alignment, fieldAlignment);
        }
        return new StructLayout(this, offsets, Bits.alignUp(size, alignment), alignment);
    }
}
