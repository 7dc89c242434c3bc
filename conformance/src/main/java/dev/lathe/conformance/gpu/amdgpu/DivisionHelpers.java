package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.ElementType;
import java.math.BigDecimal;
import java.util.stream.DoubleStream;

/**
 * The three instructions around the iteration of a correctly rounded division. The first scales the operands so that
 * nothing in between is subnormal, the second scales the quotient back, and the third settles the special cases.
 *
 * @param power the exponent of the factor
 * @param hugeGap the difference of exponents from which a quotient is near overflow
 * @param tinyExponent the exponent of a dividend whose remainder would be subnormal
 */
record DivisionHelpers(ElementType type, int power, int hugeGap, int tinyExponent, double smallestNormal) {
    static DivisionHelpers of(ElementType type) {
        return type == ElementType.F64
                ? new DivisionHelpers(type, 128, 768, 53 - 1023, Double.MIN_NORMAL)
                : new DivisionHelpers(type, 64, 96, 23 - 127, Float.MIN_NORMAL);
    }

    private int exponent(long value) {
        return Math.max(Math.getExponent(type.toDouble(value)), Math.getExponent(smallestNormal) - 1);
    }

    private boolean isQuotientHuge(long divisor, long dividend) {
        return exponent(dividend) - exponent(divisor) >= hugeGap;
    }

    private boolean isQuotientTiny(long divisor, long dividend) {
        return Math.abs(type.toDouble(dividend) / type.toDouble(divisor)) < smallestNormal;
    }

    /** Whether only one of the operands is scaled, so that the quotient must be scaled back. */
    boolean scalesQuotient(long divisor, long dividend) {
        return isQuotientHuge(divisor, dividend) || isQuotientTiny(divisor, dividend);
    }

    /** Scales a value that is the divisor or the dividend. */
    long scale(long value, long divisor, long dividend) {
        if (type.toDouble(divisor) == 0 || type.toDouble(dividend) == 0) {
            return type.fromDouble(Double.NaN);
        }
        return type.fromDouble(Math.scalb(type.toDouble(value), power * direction(value, divisor, dividend)));
    }

    private int direction(long value, long divisor, long dividend) {
        boolean isReciprocalTiny = Math.abs(1 / type.toDouble(divisor)) < smallestNormal;
        if (isQuotientHuge(divisor, dividend)) {
            return value == divisor ? 1 : 0;
        }
        if (isQuotientTiny(divisor, dividend)) {
            return isReciprocalTiny ? (value == divisor ? -1 : 0) : (value == dividend ? 1 : 0);
        }
        if (isReciprocalTiny) {
            return -1;
        }
        return type.isSubnormal(divisor) || exponent(dividend) <= tinyExponent ? 1 : 0;
    }

    /** The last step of the iteration, scaled back and rounded once. The size of the estimate tells which way. */
    long scaledMultiplyAdd(long a, long b, long estimate) {
        if (!DoubleStream.of(type.toDouble(a), type.toDouble(b), type.toDouble(estimate))
                .allMatch(Double::isFinite)) {
            return type.fusedMultiplyAdd(a, b, estimate);
        }
        BigDecimal factor = new BigDecimal(Math.scalb(1.0, exponent(estimate) > 0 ? power : -power));
        BigDecimal result =
                exactly(a).multiply(exactly(b)).add(exactly(estimate)).multiply(factor);
        return type.fromDouble(type == ElementType.F64 ? result.doubleValue() : (double) result.floatValue());
    }

    private BigDecimal exactly(long value) {
        return new BigDecimal(type.toDouble(value));
    }

    long fixUp(long estimate, long divisor, long dividend) {
        double numerator = type.toDouble(dividend);
        double denominator = type.toDouble(divisor);
        long exact = type.fromDouble(numerator / denominator);
        double rounded = type.toDouble(exact);
        // With a zero, an infinity or a NaN among the three, the operands alone decide.
        if (rounded == 0 || !Double.isFinite(rounded)) {
            return exact;
        }
        return (estimate & ~type.signBit()) | (exact & type.signBit());
    }
}
