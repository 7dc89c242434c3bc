package dev.lathe.object;

import dev.lathe.support.ByteList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds {@code .eh_frame}: an entry for each routine, after a common entry for each personality. */
final class UnwindSection {
    private static final Section SECTION = Section.of(".eh_frame", Section.Type.PROGBITS, Section.ALLOCATE);
    private static final int ADDRESS_ENCODING = PointerEncoding.RELATIVE | PointerEncoding.SIGNED_4;
    private static final int VERSION = 1;
    private static final int FIELD = Integer.BYTES;

    private final Architecture architecture;
    private final Piece piece = new Piece(SECTION);
    private final ByteList bytes = piece.contents;

    /** The offset of the common entry for each {@link #signature}. */
    private final Map<String, Integer> commonEntries = new HashMap<>();

    UnwindSection(Architecture architecture) {
        this.architecture = architecture;
        piece.alignment = architecture.pointerSize();
    }

    boolean isEmpty() {
        return piece.isEmpty();
    }

    void add(FrameRecord frame) {
        String signature = signature(frame);
        Integer common = commonEntries.get(signature);
        if (common == null) {
            common = bytes.size();
            commonEntries.put(signature, common);
            addCommonEntry(frame);
        }
        int start = open();
        bytes.add(bytes.size() - common, FIELD);
        add(new FrameRecord.Pointer(ADDRESS_ENCODING, frame.start));
        bytes.add(frame.end.offset() - frame.start.offset(), FIELD);
        bytes.add(sizeOf(frame.exceptionTable));
        if (frame.exceptionTable != null) {
            add(frame.exceptionTable);
        }
        bytes.add(frame.program, 0, frame.program.size());
        close(start);
    }

    Piece finish() {
        piece.layOut();
        piece.seal(architecture);
        return piece;
    }

    /** Equal for frames that can share a common entry. */
    private static String signature(FrameRecord frame) {
        FrameRecord.Pointer personality = frame.personality;
        FrameRecord.Pointer table = frame.exceptionTable;
        if (personality == null && table == null) {
            return frame.signalFrame ? "S" : "";
        }
        return augmentation(frame)
                + (table == null ? "" : " " + table.encoding())
                + (personality == null
                        ? ""
                        : " " + personality.encoding() + " "
                                + personality.symbol().symbol.name());
    }

    private static String augmentation(FrameRecord frame) {
        return "z" + (frame.personality != null ? "P" : "") + (frame.exceptionTable != null ? "L" : "") + "R"
                + (frame.signalFrame ? "S" : "");
    }

    private void addCommonEntry(FrameRecord frame) {
        FrameConvention convention = architecture.frameConvention();
        FrameRecord.Pointer personality = frame.personality;
        FrameRecord.Pointer table = frame.exceptionTable;
        int start = open();
        bytes.add(0, FIELD);
        bytes.add(VERSION);
        bytes.add(augmentation(frame));
        bytes.add(0);
        bytes.addLeb(convention.codeUnit(), false);
        bytes.addLeb(convention.dataUnit(), true);
        bytes.add(convention.returnAddress());
        bytes.add((personality != null ? 1 + sizeOf(personality) : 0) + (table != null ? 1 : 0) + 1);
        if (personality != null) {
            bytes.add(personality.encoding());
            add(personality);
        }
        if (table != null) {
            bytes.add(table.encoding());
        }
        bytes.add(ADDRESS_ENCODING);
        FrameRecord.addEntryState(bytes, convention);
        close(start);
    }

    private int sizeOf(FrameRecord.@Nullable Pointer pointer) {
        return pointer == null ? 0 : PointerEncoding.size(pointer.encoding(), architecture.pointerSize());
    }

    private void add(FrameRecord.Pointer pointer) {
        boolean relative = (pointer.encoding() & PointerEncoding.RELATIVE) != 0;
        FixupKind kind = architecture.dataFixup(sizeOf(pointer), SymbolModifier.NONE, relative);
        if (kind == null) {
            throw PointerEncoding.unsupported(pointer.encoding());
        }
        piece.add(new Fixup(kind, new Term(pointer.symbol(), SymbolModifier.NONE, null, 0)));
    }

    /** Starts an entry with room for its length. */
    private int open() {
        bytes.add(0, FIELD);
        return bytes.size();
    }

    private void close(int start) {
        bytes.addRepeated(0, -bytes.size() & (FIELD - 1));
        bytes.set(start - FIELD, bytes.size() - start, FIELD);
    }
}
