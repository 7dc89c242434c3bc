package dev.lathe.ir;

import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Sizes, alignments and field offsets of types, in bytes unless a name says bits. Safe to share between threads. */
public final class DataLayout {
    private record StructLayout(List<Long> offsets, long size, long alignment) {}

    private final String text;
    private final NavigableMap<Integer, Long> integerAlignments = new TreeMap<>(Map.of(8, 1L, 16, 2L, 32, 4L, 64, 4L));
    /** The alignments stated for floats, vectors and pointers, under keys such as {@code f80} and {@code p0}. */
    private final Map<String, Long> alignments = new HashMap<>(Map.of("p0", 8L));

    private final Map<Integer, Integer> pointerWidths = new HashMap<>(Map.of(0, 64));
    private final Map<StructType, StructLayout> structs = new ConcurrentHashMap<>();

    /** Parses a {@code target datalayout} string; a malformed one is an {@link IllegalArgumentException}. */
    public DataLayout(String text) {
        this.text = text;
        for (String entry : text.split("-", -1)) {
            if (!entry.isEmpty() && "ifvp".indexOf(entry.charAt(0)) >= 0) {
                parseTypeEntry(entry.charAt(0), entry.substring(1).split(":", -1));
            }
        }
    }

    private void parseTypeEntry(char kind, String[] fields) {
        if (fields.length < (kind == 'p' ? 3 : 2)) {
            throw new IllegalArgumentException("an entry of the data layout lacks its alignment");
        }
        int key = fields[0].isEmpty() ? 0 : Integer.parseInt(fields[0]);
        long alignment = Integer.parseInt(fields[kind == 'p' ? 2 : 1]) / Byte.SIZE;
        if (!Bits.isPowerOfTwo(alignment)) {
            throw new IllegalArgumentException("an alignment of the data layout is not a power of two");
        }
        if (kind == 'i') {
            integerAlignments.put(key, alignment);
            return;
        }
        alignments.put(String.valueOf(kind) + key, alignment);
        if (kind == 'p') {
            pointerWidths.put(key, Integer.parseInt(fields[1]));
        }
    }

    public String text() {
        return text;
    }

    public int pointerBits(int addressSpace) {
        Integer bits = pointerWidths.get(addressSpace);
        return bits != null ? bits : pointerBits(0);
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
        } else if (type instanceof ArrayType array) {
            return allocationSize(array.element()) * array.length() * Byte.SIZE;
        }
        return layoutOf((StructType) type).size() * Byte.SIZE;
    }

    /** The bytes that a store of this type may overwrite. */
    public long storeSize(IrType type) {
        return Math.ceilDiv(sizeInBits(type), Byte.SIZE);
    }

    /** The distance between neighbours in an array. */
    public long allocationSize(IrType type) {
        return Bits.alignUp(storeSize(type), alignment(type));
    }

    public long alignment(IrType type) {
        if (type instanceof IntegerType integer) {
            Map.Entry<Integer, Long> entry = integerAlignments.ceilingEntry(integer.bits());
            return (entry != null ? entry : integerAlignments.lastEntry()).getValue();
        } else if (type instanceof PointerType pointer) {
            Long stated = alignments.get(pointer.addressSpace() == 0 ? "p0" : "p" + pointer.addressSpace());
            return stated != null ? stated : alignment(PointerType.DEFAULT);
        } else if (type instanceof ArrayType array) {
            return alignment(array.element());
        } else if (type instanceof StructType struct) {
            return layoutOf(struct).alignment();
        }
        Long stated = alignments.get((type instanceof VectorType ? "v" : "f") + sizeInBits(type));
        return stated != null ? stated : 1L << Bits.ceilingLog2(storeSize(type));
    }

    public long fieldOffset(StructType struct, int field) {
        return layoutOf(struct).offsets().get(field);
    }

    private StructLayout layoutOf(StructType struct) {
        StructLayout layout = structs.get(struct);
        if (layout == null) {
            layout = layOut(struct);
            structs.put(struct, layout);
        }
        return layout;
    }

    private StructLayout layOut(StructType struct) {
        List<Long> offsets = new ArrayList<>();
        long size = 0;
        long alignment = 1;
        for (IrType field : struct.fields()) {
            long fieldAlignment = struct.packed() ? 1 : alignment(field);
            size = Bits.alignUp(size, fieldAlignment);
            offsets.add(size);
            size += allocationSize(field);
            alignment = Math.max(alignment, fieldAlignment);
        }
        return new StructLayout(offsets, Bits.alignUp(size, alignment), alignment);
    }
}
