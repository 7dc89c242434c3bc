package dev.lathe.object.dwarf;

import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Bytes of a debug section, with holes for what only the whole file, the assembler or the linker can tell. */
public final class DebugBytes {
    private enum Kind {
        /** A field, whose zeros are among the bytes. No other kind has any there. */
        FIELD,
        LEB128,
        LABEL,
        FILE
    }

    /** Its value is an {@link Expression}, a {@link Symbol} or a {@link SourceFile}, as the kind demands. */
    private record Hole(int position, Kind kind, int size, Object value) {}

    private final ByteList bytes;
    private final List<Hole> holes = new ArrayList<>(0);
    private boolean hasFixedSize = true;
    private boolean holesAreInOrder = true;

    public DebugBytes() {
        this(8);
    }

    public DebugBytes(int capacity) {
        bytes = new ByteList(capacity);
    }

    /** Without the holes whose size is not known. */
    public int size() {
        return bytes.size();
    }

    boolean hasFixedSize() {
        return hasFixedSize;
    }

    public DebugBytes add(int value) {
        bytes.add(value);
        return this;
    }

    public DebugBytes add(long value, int size) {
        bytes.add(value, size);
        return this;
    }

    public DebugBytes addUnsigned(long value) {
        bytes.addLeb(value, false);
        return this;
    }

    public DebugBytes addSigned(long value) {
        bytes.addLeb(value, true);
        return this;
    }

    /** Adds a string up to its first zero byte, and that byte. */
    void addString(String text) {
        int end = text.indexOf('\0');
        bytes.add(end < 0 ? text : text.substring(0, end));
        bytes.add(0);
    }

    public DebugBytes add(Expression value, int size) {
        if (value.isConstant()) {
            return add(value.addend(), size);
        }
        holes.add(new Hole(size(), Kind.FIELD, size, value));
        return add(0, size);
    }

    void addUnsigned(Expression value) {
        if (value.isConstant()) {
            addUnsigned(value.addend());
        } else {
            addUnsized(Kind.LEB128, value);
        }
    }

    /** Adds the number of a file in LEB128. */
    void addFile(SourceFile file) {
        addUnsized(Kind.FILE, file);
    }

    private void addUnsized(Kind kind, Object value) {
        holes.add(new Hole(size(), kind, 0, value));
        hasFixedSize = false;
    }

    void define(Symbol label) {
        holes.add(new Hole(size(), Kind.LABEL, 0, label));
    }

    public DebugBytes add(DebugBytes other) {
        for (int index = 0; index < other.holes.size(); index++) {
            Hole hole = other.holes.get(index);
            holes.add(new Hole(size() + hole.position, hole.kind, hole.size, hole.value));
        }
        bytes.add(other.bytes, 0, other.size());
        hasFixedSize &= other.hasFixedSize;
        holesAreInOrder &= other.holesAreInOrder;
        return this;
    }

    /** Adds an expression of DWARF's stack machine after its length. */
    public DebugBytes addBlock(DebugBytes expression) {
        return addUnsigned(expression.size()).add(expression);
    }

    void set(int position, long value, int size) {
        bytes.set(position, value, size);
    }

    /** Makes a field of bytes that were added as zeros. */
    void set(int position, Expression value, int size) {
        holes.add(new Hole(position, Kind.FIELD, size, value));
        holesAreInOrder = false;
    }

    /** Whether the two are the same expression. */
    public boolean isSameAs(DebugBytes other) {
        return size() == other.size()
                && Arrays.equals(bytes.toArray(), other.bytes.toArray())
                && holes.equals(other.holes);
    }

    /** Gives each file that is mentioned its number. */
    void enterFiles(FileTable files) {
        for (Hole hole : holes) {
            if (hole.kind == Kind.FILE) {
                files.numberOf((SourceFile) hole.value);
            }
        }
    }

    void writeTo(Output output, @Nullable FileTable files) {
        if (!holesAreInOrder) {
            holes.sort(Comparator.comparingInt(Hole::position));
        }
        byte[] all = bytes.toArray();
        int written = 0;
        for (Hole hole : holes) {
            output.bytes(all, written, hole.position);
            written = hole.position + hole.size;
            switch (hole.kind) {
                case FIELD -> output.value((Expression) hole.value, hole.size);
                case LEB128 -> output.leb128((Expression) hole.value, false);
                case LABEL -> output.define((Symbol) hole.value);
                case FILE ->
                    output.leb128(
                            Expression.of(Objects.requireNonNull(files).numberOf((SourceFile) hole.value)), false);
            }
        }
        output.bytes(all, written, all.length);
    }
}
