package dev.lathe.builder;

import dev.lathe.ir.Flags;

/** A promise about an instruction's operands that allows better code. If it is broken, the result is poison. */
public enum Flag {
    /** {@code nuw}: the result does not wrap around as an unsigned number. */
    NO_UNSIGNED_WRAP(Flags.NO_UNSIGNED_WRAP),
    /** {@code nsw}: the result does not wrap around as a signed number. */
    NO_SIGNED_WRAP(Flags.NO_SIGNED_WRAP),
    /** {@code exact}: a division or a right shift loses no set bit. */
    EXACT(Flags.EXACT),
    /** {@code nnan}: no operand or result is NaN. */
    NO_NANS(Flags.NO_NANS),
    /** {@code ninf}: no operand or result is infinite. */
    NO_INFINITIES(Flags.NO_INFINITIES),
    /** {@code nsz}: the sign of a zero does not matter. */
    NO_SIGNED_ZEROS(Flags.NO_SIGNED_ZEROS),
    /** {@code contract}: a product and a sum may be fused. */
    ALLOW_CONTRACTION(Flags.ALLOW_CONTRACTION),
    /** {@code fast}: all the liberties that IR allows with floats. */
    FAST_MATH(Flags.FAST_MATH);

    private final int bits;

    Flag(int bits) {
        this.bits = bits;
    }

    static int bitsOf(Flag... flags) {
        int all = 0;
        for (Flag flag : flags) {
            all |= flag.bits;
        }
        return all;
    }
}
