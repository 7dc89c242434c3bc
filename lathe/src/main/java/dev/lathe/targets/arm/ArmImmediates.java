package dev.lathe.targets.arm;

/** The constants that instructions can hold: a byte, rotated by an even amount. */
final class ArmImmediates {
    static final int NONE = -1;

    private static final int ROTATIONS = 16;
    private static final int BYTE = 0xFF;

    private ArmImmediates() {}

    /** The twelve bits that stand for a value, or {@link #NONE}. */
    static int encode(int value) {
        for (int rotation = 0; rotation < ROTATIONS; rotation++) {
            int rotated = Integer.rotateLeft(value, 2 * rotation);
            if ((rotated & ~BYTE) == 0) {
                return rotation << Byte.SIZE | rotated;
            }
        }
        return NONE;
    }

    static boolean fits(int value) {
        return Integer.bitCount(value) <= Byte.SIZE && encode(value) != NONE;
    }

    /** As many of the lowest ones as one instruction can hold. */
    static int lowestPart(int value) {
        return fits(value) ? value : value & (BYTE << (Integer.numberOfTrailingZeros(value) & ~1));
    }

    /** Whether adding a value in two parts saves an instruction over putting it in a register. */
    static boolean isBetterInTwo(int value) {
        return !fits(value) && !fits(~value) && value >>> Short.SIZE != 0 && fits(value - lowestPart(value));
    }

    /** Whether the ones of a value are all next to each other. */
    static boolean isRun(int value) {
        return value != 0 && ((value + Integer.lowestOneBit(value)) & value) == 0;
    }
}
