package dev.lathe.legalize;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.WideIntegers;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;

/** Draws values, most of them where arithmetic changes its behaviour. */
final class Boundaries {
    private static final int[] WIDTHS = {7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64, 113, 127, 128};

    private final Random random;

    Boundaries(Random random) {
        this.random = random;
    }

    BigInteger[] value(MachineType type) {
        BigInteger[] lanes = new BigInteger[type.lanes()];
        Arrays.setAll(lanes, _ -> type.isFloat() ? floating(type) : Reference.cut(integer(type.scalarBits()), type));
        return lanes;
    }

    private BigInteger integer(int width) {
        BigInteger nudge = BigInteger.valueOf(random.nextInt(3) - 1);
        int position = Math.min(WIDTHS[random.nextInt(WIDTHS.length)], width - 1);
        return switch (random.nextInt(9)) {
            case 0, 1 -> nudge;
            case 2 -> ONE.shiftLeft(width - 1).add(nudge);
            case 3 -> ONE.shiftLeft(position).add(nudge);
            case 4 -> ONE.shiftLeft(position).negate().add(nudge);
            // Just at or beside a tie, for a float whose precision is the distance between the two bits.
            case 5 ->
                ONE.setBit(position).shiftLeft(random.nextInt(width - position)).add(nudge);
            case 6 -> new BigInteger(1 + random.nextInt(width), random);
            default -> new BigInteger(width, random);
        };
    }

    private BigInteger floating(MachineType type) {
        ExactFloat format = new ExactFloat(type);
        int width = format.fractionWidth();
        int top = format.topExponent();
        int exponent = switch (random.nextInt(12)) {
            case 0, 1 -> 0;
            case 2 -> top;
            case 3 -> random.nextBoolean() ? 1 : top - 1;
            case 4 -> random.nextInt(top);
            case 5 -> top / 2 - 10 - random.nextInt(18);
            case 6, 7 -> top / 2 + WIDTHS[random.nextInt(WIDTHS.length)] - random.nextInt(2);
            case 8 -> top / 2 + random.nextInt(300);
            default -> top / 2 + random.nextInt(6) - 2;
        };
        BigInteger fraction = switch (random.nextInt(6)) {
            case 0, 1 -> ZERO;
            case 2 -> ONE.shiftLeft(width).subtract(ONE);
            case 3 -> new BigInteger(12, random).shiftLeft(width - 12).add(BigInteger.valueOf(random.nextInt(2)));
            case 4 -> ONE.shiftLeft(width - 1 - random.nextInt(3));
            default -> new BigInteger(width, random);
        };
        BigInteger bits = format.pack(
                random.nextBoolean(),
                Math.clamp(exponent, 0, exponent == top ? top : top - 1),
                WideIntegers.zeroExtend(fraction, width));
        // IR leaves much open about signalling NaNs.
        return format.isNan(bits) ? bits.setBit(width - 1) : bits;
    }

    /** Lanes below a limit. */
    BigInteger[] below(int limit, MachineType type) {
        BigInteger[] lanes = new BigInteger[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            int edge = Math.min(32 * random.nextInt(5), limit) - random.nextInt(2);
            BigInteger number =
                    BigInteger.valueOf(random.nextBoolean() ? random.nextInt(limit) : Math.floorMod(edge, limit));
            lanes[lane] = type.isFloat() ? new ExactFloat(type).ofInteger(number) : Reference.cut(number, type);
        }
        return lanes;
    }
}
