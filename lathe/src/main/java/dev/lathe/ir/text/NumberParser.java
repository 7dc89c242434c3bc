package dev.lathe.ir.text;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.Limits;
import dev.lathe.support.Bits;
import java.math.BigInteger;
import java.util.HexFormat;

/** Turns the long and the floating-point literals into constants. Its diagnostics have no position. */
final class NumberParser {
    private static final int DOUBLE_FRACTION_BITS = 52;
    private static final int DIGITS_IN_HALF_OF_FP128 = 16;

    private NumberParser() {}

    /** A decimal integer, or one of the form {@code u0x1F} or {@code s0x1F}. */
    static Constant integer(IntegerType type, String text) {
        Limits.check(text.length(), Limits.INTEGER_BITS / 3, "the length of the number");
        if (!text.startsWith("0x", 1)) {
            return Constants.scalar(type, new BigInteger(text));
        }
        BigInteger value = hexadecimal(text.substring("u0x".length()));
        boolean negative = text.charAt(0) == 's' && value.signum() != 0;
        return Constants.scalar(type, negative ? value.subtract(BigInteger.ONE.shiftLeft(value.bitLength())) : value);
    }

    static Constant floatingPoint(FloatType format, String text) {
        if (!text.startsWith("0x") || text.length() == 2) {
            return fromDouble(format, Double.doubleToRawLongBits(decimal(text)));
        }
        int marked = "HR..KL".indexOf(text.charAt(2));
        if (marked < 0) {
            BigInteger bits = hexadecimal(text.substring(2));
            return bits.bitLength() <= Long.SIZE ? fromDouble(format, bits.longValue()) : fail(format);
        }
        String digits = text.substring(3);
        if (marked != format.ordinal() || digits.length() > format.bits() / 4) {
            return fail(format);
        }
        if (format == FloatType.FP128 && digits.length() > DIGITS_IN_HALF_OF_FP128) {
            // The low half is written first.
            BigInteger high = hexadecimal(digits.substring(DIGITS_IN_HALF_OF_FP128));
            BigInteger low = hexadecimal(digits.substring(0, DIGITS_IN_HALF_OF_FP128));
            return Constants.scalar(format, high.shiftLeft(Long.SIZE).or(low));
        }
        return Constants.scalar(format, hexadecimal(digits));
    }

    private static double decimal(String text) {
        char last = text.charAt(text.length() - 1);
        try {
            if (text.indexOf('.') > 0 && text.indexOf('x') < 0 && (last == '.' || Character.isDigit(last))) {
                return Double.parseDouble(text);
            }
        } catch (NumberFormatException malformed) {
            throw malformedNumber();
        }
        throw malformedNumber();
    }

    private static BigInteger hexadecimal(String digits) {
        if (digits.isEmpty() || digits.length() > Limits.INTEGER_BITS / 4) {
            throw malformedNumber();
        }
        for (int index = 0; index < digits.length(); index++) {
            if (!HexFormat.isHexDigit(digits.charAt(index))) {
                throw malformedNumber();
            }
        }
        return new BigInteger(digits, 16);
    }

    /** The narrower formats are written as the double of the same value, which they must hold exactly. */
    private static Constant fromDouble(FloatType format, long bits) {
        if (format == FloatType.DOUBLE) {
            return Constants.floatBits(format, bits);
        } else if (format.bits() > Double.SIZE) {
            return fail(format);
        }
        int fractionBits = format.bits() - format.exponentBits() - 1;
        int bias = (1 << (format.exponentBits() - 1)) - 1;
        double magnitude = Math.abs(Double.longBitsToDouble(bits));
        long narrow;
        if (Double.isFinite(magnitude)) {
            int exponent = Math.max(Math.getExponent(magnitude), 1 - bias);
            double significand = Math.scalb(magnitude, fractionBits - exponent);
            if (exponent > bias || significand != Math.rint(significand)) {
                return fail(format);
            }
            // The leading bit of a normal number carries into the exponent.
            narrow = ((long) (exponent + bias - 1) << fractionBits) + (long) significand;
        } else {
            int dropped = DOUBLE_FRACTION_BITS - fractionBits;
            if ((bits & Bits.mask(dropped)) != 0) {
                return fail(format);
            }
            narrow = bits >>> dropped & Bits.mask(format.bits() - 1);
        }
        return Constants.floatBits(format, bits < 0 ? narrow | 1L << (format.bits() - 1) : narrow);
    }

    private static Constant fail(FloatType format) {
        throw new InvalidInputException(null, "this number is not a value of type '" + format + "'");
    }

    private static InvalidInputException malformedNumber() {
        return new InvalidInputException(null, "malformed number");
    }
}
