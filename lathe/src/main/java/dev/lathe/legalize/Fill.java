package dev.lathe.legalize;

import dev.lathe.ir.Flags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/**
 * What the bits of a carrier hold above its value. A value may have both fills at once. They are the flags of a
 * truncation that says the same about the bits that it drops.
 */
final class Fill {
    static final int ANY = 0;
    static final int ZEROS = Flags.NO_UNSIGNED_WRAP;
    static final int SIGN = Flags.NO_SIGNED_WRAP;
    static final int BOTH = ZEROS | SIGN;

    private Fill() {}

    /** The fill of a boolean once it is legal. */
    static int ofBoolean(MachineType type) {
        return type.isVector() ? SIGN : ZEROS;
    }

    static int of(Operation extension) {
        return switch (extension) {
            case ZERO_EXTEND, ZERO_EXTENDING_LOAD -> ZEROS;
            case SIGN_EXTEND, SIGN_EXTENDING_LOAD -> SIGN;
            default -> ANY;
        };
    }

    /** The extension that makes a fill. */
    static Operation extension(int fill) {
        if (fill == ANY) {
            return Operation.ANY_EXTEND;
        }
        return fill == SIGN ? Operation.SIGN_EXTEND : Operation.ZERO_EXTEND;
    }
}
