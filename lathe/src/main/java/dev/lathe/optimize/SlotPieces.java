package dev.lathe.optimize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.target.Legality;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Slot} is cut into pieces that each become one variable. Every access starts and ends at a cut, or
 * reaches one lane of a vector. A piece has the type of an access that fits it exactly, or else is an integer.
 */
final class SlotPieces {
    /** More pieces than this would only be spilled again, one by one. */
    private static final int MOST_PIECES = 64;
    /** Nor is a block copy worth more loads and stores than this. */
    private static final int MOST_PIECES_PER_COPY = 16;

    record Piece(long offset, int size, MachineType type) {}

    private final Slot slot;
    private final Legality legality;
    /** By offset. A piece that no access covers is absent. */
    private final NavigableMap<Long, Piece> pieces = new TreeMap<>();

    private final TreeSet<Long> cuts = new TreeSet<>();

    private SlotPieces(Slot slot, Legality legality) {
        this.slot = slot;
        this.legality = legality;
    }

    /** Null if the slot is better left in memory. */
    static @Nullable SlotPieces of(Slot slot, Legality legality) {
        SlotPieces result = new SlotPieces(slot, legality);
        List<Instruction> accesses = slot.accesses();
        result.keepVectorsWhole(accesses);
        accesses.removeIf(access -> result.vectorAround(access) != null);
        for (Instruction access : accesses) {
            result.cuts.add(slot.offsetOf(access));
            result.cuts.add(slot.offsetOf(access) + slot.sizeOf(access));
        }
        if (result.cuts.size() > 2 * MOST_PIECES) {
            return null;
        }
        accesses.forEach(result::adoptType);
        for (Instruction access : accesses) {
            if (!result.fillGaps(access) || !result.suits(access)) {
                return null;
            }
        }
        return result.pieces.size() <= MOST_PIECES ? result : null;
    }

    /** What is both stored and loaded as one vector would be slow to take apart and put together again. */
    private void keepVectorsWhole(List<Instruction> accesses) {
        Set<Long> tried = new HashSet<>();
        for (Instruction store : accesses) {
            boolean isVector =
                    store.operation() == Operation.STORE && store.type(0).isVector() && legality.isLegal(store.type(0));
            if (isVector && tried.size() < MOST_PIECES && tried.add(slot.offsetOf(store))) {
                Piece vector = new Piece(slot.offsetOf(store), store.access().size(), store.type(0));
                if (canStayWhole(vector, accesses)) {
                    pieces.put(vector.offset, vector);
                }
            }
        }
    }

    private boolean canStayWhole(Piece vector, List<Instruction> accesses) {
        boolean isLoadedWhole = false;
        for (Instruction access : accesses) {
            long start = slot.offsetOf(access) - vector.offset;
            long end = start + slot.sizeOf(access);
            boolean cutsInto = start < vector.size && end > 0 && (start > 0 || end < vector.size);
            if (cutsInto && !isLane(access, vector)) {
                return false;
            }
            isLoadedWhole |= access.operation() == Operation.LOAD && start == 0 && end == vector.size;
        }
        return isLoadedWhole;
    }

    private boolean isLane(Instruction access, Piece vector) {
        long start = slot.offsetOf(access) - vector.offset;
        long size = slot.sizeOf(access);
        return Motion.isLoadOrStore(access)
                && vector.type.isVector()
                && !access.type(0).isVector()
                && access.type(0).bits() == size * Byte.SIZE
                && size < vector.size
                && vector.size % size == 0
                && start >= 0
                && start < vector.size
                && start % size == 0;
    }

    /** The piece of which an access reaches only one lane, if it is such an access. */
    @Nullable
    Piece vectorAround(Instruction access) {
        Map.Entry<Long, Piece> entry = Motion.isLoadOrStore(access) ? pieces.floorEntry(slot.offsetOf(access)) : null;
        return entry != null && isLane(access, entry.getValue()) ? entry.getValue() : null;
    }

    /** Integers give way, since they are what a copy of any other type turns into. */
    private void adoptType(Instruction access) {
        long offset = slot.offsetOf(access);
        if (Motion.isLoadOrStore(access) && Objects.equals(cuts.higher(offset), offset + slot.sizeOf(access))) {
            Piece known = pieces.get(offset);
            if (known == null || (known.type.isInteger() && !known.type.isVector())) {
                pieces.put(offset, new Piece(offset, access.access().size(), access.type(0)));
            }
        }
    }

    private boolean fillGaps(Instruction access) {
        long offset = slot.offsetOf(access);
        long end = offset + slot.sizeOf(access);
        int most = Motion.isLoadOrStore(access) || access.operation() == Operation.MEMORY_SET
                ? MOST_PIECES
                : MOST_PIECES_PER_COPY;
        for (int count = 0; offset < end; count++) {
            if (count == most) {
                return false;
            }
            Piece piece = pieces.get(offset);
            if (piece == null) {
                long room = Math.min(
                        Objects.requireNonNull(cuts.higher(offset)) - offset,
                        legality.wordType().bytes());
                int size = (int) Long.highestOneBit(room);
                piece = new Piece(offset, size, MachineType.integer(size * Byte.SIZE));
                pieces.put(offset, piece);
            }
            offset += piece.size;
        }
        return true;
    }

    /** Whether the value of an access can be put together from its pieces, and taken apart. */
    private boolean suits(Instruction access) {
        Collection<Piece> covered = coveredBy(access);
        MachineType type = Motion.isLoadOrStore(access) ? access.type(0) : null;
        for (Piece piece : covered) {
            boolean isSame = piece.type == type && covered.size() == 1;
            boolean fillsBytes =
                    piece.type.bits() == piece.size * Byte.SIZE && piece.type.scalarBits() % Byte.SIZE == 0;
            if (!isSame
                    && (!fillsBytes
                            || (type != null
                                    && !canCompose(type, access.access().size(), piece, covered.size())))) {
                return false;
            }
        }
        return true;
    }

    private boolean canCompose(MachineType type, int size, Piece piece, int count) {
        if (type.bits() != size * Byte.SIZE || type.scalarBits() % Byte.SIZE != 0) {
            return false;
        }
        return count == 1
                || size <= legality.wordType().bytes()
                || (type.isVector() && piece.size * count == size && piece.size <= Long.BYTES);
    }

    Collection<Piece> coveredBy(Instruction access) {
        long offset = slot.offsetOf(access);
        return pieces.subMap(offset, offset + slot.sizeOf(access)).values();
    }

    MachineType laneIndexType() {
        return legality.addressType();
    }

    Collection<Piece> all() {
        return pieces.values();
    }
}
