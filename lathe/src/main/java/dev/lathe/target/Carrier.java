package dev.lathe.target;

import dev.lathe.mir.MachineType;

/**
 * The shape in which a value crosses a call. The value is widened until it fills {@code count} pieces, lowest first,
 * and each piece travels in one register or stack slot. So an {@code i96} is two pieces of {@code i64}, a {@code <3 x
 * float>} is one of {@code v4f32}, and a {@code half} may be one of {@code f16} in the low bits of an {@code f32}.
 *
 * @param piece a scalar, if a vector is taken apart lane by lane
 * @param type a legal type that is at least as large as the piece
 * @param together whether the pieces take registers only if there are enough for all, and are aligned as one if not
 */
public record Carrier(Kind kind, MachineType piece, MachineType type, int count, boolean together) {
    /** What the rules of a {@link Convention} tell apart. */
    public enum Kind {
        INTEGER,
        /** Two integer pieces, which are aligned as one if the first is on the stack. */
        PAIR,
        /** A pair that also skips a register, if it must, to start in an even one. */
        EVEN_PAIR,
        HALF,
        /** A float of 16 bits with ones above it, so that its register holds a NaN for any wider format. */
        BOXED_HALF,
        FLOAT,
        /** A float of 64 bits, where those have other registers than narrower ones. */
        DOUBLE,
        /** An even number of those, in neighbouring registers of which the first is even. */
        DOUBLE_PAIRS,
        EXTENDED,
        QUAD,
        VECTOR,
        /** No rule gives it a register. */
        MEMORY
    }

    /** Pieces that are legal as they are, and that may be parted. */
    public static Carrier of(Kind kind, MachineType piece, int count) {
        return new Carrier(kind, piece, piece, count, false);
    }

    public Carrier keptTogether() {
        return new Carrier(kind, piece, type, count, true);
    }

    /** The carrier of a vector that is taken apart into lanes which this one carries. */
    public Carrier forLanes(int lanes) {
        return new Carrier(kind, piece, type, count * lanes, false);
    }
}
