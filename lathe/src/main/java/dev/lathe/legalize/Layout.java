package dev.lathe.legalize;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Legality;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a type are held. Their parts may have illegal types too, and then have parts of their own.
 *
 * @param part the type of each part
 */
record Layout(Kind kind, MachineType part, int count) {
    enum Kind {
        /** In one register of the type itself. */
        LEGAL,
        /**
         * In the low bits of a wider integer, or of wider lanes: its <i>carrier</i>. A vector of booleans may have any
         * carrier, so that it keeps the lanes of the comparison that made it.
         */
        WIDENED,
        /** An integer as several words, lowest first. */
        WORDS,
        /** Floats as the integers that hold their bits. */
        BITS,
        /** A vector as legal vectors of the same lanes. The last may have lanes to spare, which are undefined. */
        PIECES,
        /** A vector as one scalar for each lane. */
        LANES
    }

    static Layout of(MachineType type, Legality legality) {
        if (legality.isLegal(type)) {
            return new Layout(Kind.LEGAL, type, 1);
        }
        if (type.isVector()) {
            return ofVector(type, legality);
        }
        if (type.isFloat()) {
            return new Layout(Kind.BITS, type.asInteger(), 1);
        }
        MachineType word = legality.wordType();
        if (type.bits() < word.bits()) {
            return new Layout(Kind.WIDENED, widerInteger(type, legality), 1);
        }
        int words = Math.ceilDiv(type.bits(), word.bits());
        return words * word.bits() == type.bits()
                ? new Layout(Kind.WORDS, word, words)
                : new Layout(Kind.WIDENED, MachineType.integer(words * word.bits()), 1);
    }

    /** The narrowest legal integer that is wider than a scalar, which must be narrower than a word. */
    static MachineType widerInteger(MachineType type, Legality legality) {
        int bits = Math.max(Integer.highestOneBit(type.bits()) * 2, Byte.SIZE);
        while (bits < legality.wordType().bits() && !legality.isLegal(MachineType.integer(bits))) {
            bits *= 2;
        }
        return MachineType.integer(bits);
    }

    private static Layout ofVector(MachineType type, Legality legality) {
        if (type.lanes() > 1) {
            MachineType piece = pieceFor(type, legality);
            if (piece != null) {
                return new Layout(Kind.PIECES, piece, Math.ceilDiv(type.lanes(), piece.lanes()));
            }
            if (type.isFloat() && type.scalarBits() == Short.SIZE && pieceFor(type.asInteger(), legality) != null) {
                return new Layout(Kind.BITS, type.asInteger(), 1);
            }
            MachineType carrier = type.isInteger() ? carrierFor(type, legality) : null;
            if (carrier != null) {
                return new Layout(Kind.WIDENED, carrier, 1);
            }
        }
        return new Layout(Kind.LANES, type.scalar(), type.lanes());
    }

    /** The shortest legal vector that holds all the lanes, or else the longest. */
    private static @Nullable MachineType pieceFor(MachineType type, Legality legality) {
        MachineType best = null;
        for (MachineType candidate : legality.registerTypes()) {
            if (candidate.isVector()
                    && candidate.scalar() == type.scalar()
                    && (best == null || fitsBetter(candidate.lanes(), best.lanes(), type.lanes()))) {
                best = candidate;
            }
        }
        return best;
    }

    private static boolean fitsBetter(int candidate, int best, int wanted) {
        return best < wanted ? candidate > best : candidate >= wanted && candidate < best;
    }

    /** The narrowest lanes that vectors have; for booleans, the narrowest that leave no register half empty. */
    private static @Nullable MachineType carrierFor(MachineType type, Legality legality) {
        MachineType carrier = null;
        for (int bits = Byte.SIZE; bits <= Long.SIZE; bits *= 2) {
            MachineType candidate = type.withScalar(MachineType.integer(bits));
            MachineType piece = bits > type.scalarBits() ? pieceFor(candidate, legality) : null;
            if (piece != null) {
                carrier = candidate;
                if (type.scalarBits() > 1 || type.lanes() * 2 > piece.lanes()) {
                    break;
                }
            }
        }
        return carrier;
    }
}
