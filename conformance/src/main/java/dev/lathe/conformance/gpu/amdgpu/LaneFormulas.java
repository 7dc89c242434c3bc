package dev.lathe.conformance.gpu.amdgpu;

import static dev.lathe.conformance.gpu.amdgpu.LaneFormula.uniform;
import static dev.lathe.conformance.gpu.device.ElementType.F16;
import static dev.lathe.conformance.gpu.device.ElementType.F32;
import static dev.lathe.conformance.gpu.device.ElementType.F64;
import static dev.lathe.conformance.gpu.device.ElementType.I16;
import static dev.lathe.conformance.gpu.device.ElementType.I32;
import static dev.lathe.conformance.gpu.device.ElementType.U16;
import static dev.lathe.conformance.gpu.device.ElementType.U32;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** The arithmetic of the vector unit, by the stem of an instruction's name. */
final class LaneFormulas {
    private LaneFormulas() {}

    static LaneFormula of(OpcodeName name, DecodedInstruction instruction) {
        ElementType type = name.type();
        ElementType result = name.resultType();
        return switch (name.stem()) {
            case "min" -> uniform(type, 2, (a, b, _) -> type.min(a, b));
            case "max" -> uniform(type, 2, (a, b, _) -> type.max(a, b));
            case "min3" -> uniform(type, 3, (a, b, c) -> type.min(type.min(a, b), c));
            case "max3" -> uniform(type, 3, (a, b, c) -> type.max(type.max(a, b), c));
            case "minmax" -> uniform(type, 3, (a, b, c) -> type.max(type.min(a, b), c));
            case "maxmin" -> uniform(type, 3, (a, b, c) -> type.min(type.max(a, b), c));
            case "med3" -> uniform(type, 3, (a, b, c) -> median(type, a, b, c));
            case "cvt" -> new LaneFormula(result, List.of(type), (a, _, _) -> convert(result, type, a));
            case "cvt_f32_ubyte0", "cvt_f32_ubyte1", "cvt_f32_ubyte2", "cvt_f32_ubyte3" -> {
                int shift = 8 * (name.stem().charAt(name.stem().length() - 1) - '0');
                yield new LaneFormula(F32, List.of(U32), (a, _, _) -> F32.fromDouble((double) ((a >> shift) & 255)));
            }
            case "pack" -> new LaneFormula(U32, List.of(F16, F16), (a, b, _) -> a | (b << 16));
            default -> type.isFloat() ? onFloats(name, instruction) : onIntegers(name, instruction);
        };
    }

    private static long median(ElementType type, long a, long b, long c) {
        boolean hasNan = type.outcome(a, b) == ElementType.UNORDERED || type.outcome(c, c) == ElementType.UNORDERED;
        return hasNan ? type.min(type.min(a, b), c) : type.max(type.min(a, b), type.min(type.max(a, b), c));
    }

    private static long convert(ElementType to, ElementType from, long value) {
        if (from.isFloat()) {
            return to.fromDouble(from.toDouble(value));
        }
        return to.isFloat() ? to.fromInteger(from, value) : value;
    }

    private static LaneFormula onIntegers(OpcodeName name, DecodedInstruction instruction) {
        ElementType type = name.type();
        ElementType result = name.resultType();
        return switch (name.stem()) {
            case "mov" -> uniform(type, 1, (a, _, _) -> a);
            case "add", "add_nc" -> uniform(type, 2, (a, b, _) -> a + b);
            case "sub", "sub_nc" -> uniform(type, 2, (a, b, _) -> a - b);
            case "subrev_nc" -> uniform(type, 2, (a, b, _) -> b - a);
            case "add3" -> uniform(type, 3, (a, b, c) -> a + b + c);
            case "mul_lo" -> uniform(type, 2, (a, b, _) -> a * b);
            case "mul_hi" -> uniform(type, 2, (a, b, _) -> type.multiplyHigh(a, b));
            case "mad", "mad_legacy" -> new LaneFormula(result, List.of(type, type, result), (a, b, c) -> a * b + c);
            case "mul_u32_u24" -> uniform(U32, 2, (a, b, _) -> product24(U32, a, b));
            case "mul_i32_i24" -> uniform(I32, 2, (a, b, _) -> product24(I32, a, b));
            case "mul_hi_u32_u24" -> uniform(U32, 2, (a, b, _) -> product24(U32, a, b) >> 32);
            case "mul_hi_i32_i24" -> uniform(I32, 2, (a, b, _) -> product24(I32, a, b) >> 32);
            case "mad_u32_u24" -> uniform(U32, 3, (a, b, c) -> product24(U32, a, b) + c);
            case "mad_i32_i24" -> uniform(I32, 3, (a, b, c) -> product24(I32, a, b) + c);
            case "xad" -> uniform(type, 3, (a, b, c) -> (a ^ b) + c);
            case "lshl_add" ->
                new LaneFormula(type, List.of(type, U32, type), (a, b, c) -> shiftForSum(type, a, b) + c);
            case "add_lshl" -> uniform(type, 3, (a, b, c) -> (a + b) << (c & 31));
            default -> onBits(name, instruction);
        };
    }

    private static long product24(ElementType type, long a, long b) {
        return type.extractField(a, 0, 24) * type.extractField(b, 0, 24);
    }

    private static long shiftForSum(ElementType type, long value, long distance) {
        if (type.bits() == 64 && (distance & 7) > 4) {
            throw new DeviceFault("the shift of a 64-bit sum is at most 4");
        }
        return value << (distance & (type.bits() == 64 ? 7 : 31));
    }

    private static LaneFormula onBits(OpcodeName name, DecodedInstruction instruction) {
        ElementType type = name.type();
        int distanceMask = type.bits() - 1;
        List<ElementType> shifted = List.of(type.bits() == 16 ? U16 : U32, type);
        return switch (name.stem()) {
            case "not" -> uniform(type, 1, (a, _, _) -> ~a);
            case "and" -> uniform(type, 2, (a, b, _) -> a & b);
            case "or" -> uniform(type, 2, (a, b, _) -> a | b);
            case "xor" -> uniform(type, 2, (a, b, _) -> a ^ b);
            case "xnor" -> uniform(type, 2, (a, b, _) -> ~(a ^ b));
            case "or3" -> uniform(type, 3, (a, b, c) -> a | b | c);
            case "xor3" -> uniform(type, 3, (a, b, c) -> a ^ b ^ c);
            case "and_or" -> uniform(type, 3, (a, b, c) -> (a & b) | c);
            case "lshl_or" -> uniform(type, 3, (a, b, c) -> (a << (b & 31)) | c);
            case "lshlrev" -> new LaneFormula(type, shifted, (a, b, _) -> b << (a & distanceMask));
            case "lshrrev" -> new LaneFormula(type, shifted, (a, b, _) -> b >>> (a & distanceMask));
            case "ashrrev" -> new LaneFormula(type, shifted, (a, b, _) -> b >> (a & distanceMask));
            case "alignbit" -> uniform(type, 3, (a, b, c) -> ((a << 32) | b) >>> (c & 31));
            case "alignbyte" -> uniform(type, 3, (a, b, c) -> ((a << 32) | b) >>> (8 * (c & 3)));
            case "bfe" -> uniform(type, 3, (a, b, c) -> type.extractField(a, (int) b & 31, (int) c & 31));
            case "bfi" -> uniform(type, 3, (a, b, c) -> (a & b) | (~a & c));
            case "bfm" -> uniform(type, 2, (a, b, _) -> ((1L << (a & 31)) - 1) << (b & 31));
            case "bfrev" -> uniform(type, 1, (a, _, _) -> Integer.reverse((int) a));
            case "bcnt" -> uniform(type, 2, (a, b, _) -> Long.bitCount(a) + b);
            case "ctz", "clz", "cls" -> uniform(type, 1, (a, _, _) -> findBit(name, a));
            case "perm" -> uniform(type, 3, LaneFormulas::permute);
            default -> throw instruction.unknown();
        };
    }

    /** Counts trailing zeros, leading zeros or leading sign bits, which the scalar unit does alike; -1 if all are. */
    static long findBit(OpcodeName name, long value) {
        ElementType type = name.type();
        long bits = type.truncate(name.stem().equals("cls") && type.extend(value) < 0 ? ~value : value);
        if (bits == 0) {
            return -1;
        }
        return name.stem().equals("ctz")
                ? Long.numberOfTrailingZeros(bits)
                : Long.numberOfLeadingZeros(bits) - 64 + type.bits();
    }

    private static long permute(long high, long low, long selectors) {
        long pair = (high << 32) | low;
        long result = 0;
        for (int i = 0; i < 4; i++) {
            long selector = (selectors >> (8 * i)) & 255;
            long chosen;
            if (selector < 8) {
                chosen = pair >> (8 * selector);
            } else if (selector < 12) {
                chosen = -((pair >> (16 * (selector - 8) + 15)) & 1);
            } else {
                chosen = selector == 12 ? 0 : -1;
            }
            result |= (chosen & 255) << (8 * i);
        }
        return result;
    }

    private static LaneFormula onFloats(OpcodeName name, DecodedInstruction instruction) {
        ElementType type = name.type();
        return switch (name.stem()) {
            case "add" -> uniform(type, 2, type.onReals((a, b) -> a + b));
            case "sub" -> uniform(type, 2, type.onReals((a, b) -> a - b));
            case "subrev" -> uniform(type, 2, type.onReals((a, b) -> b - a));
            case "mul" -> uniform(type, 2, type.onReals((a, b) -> a * b));
            case "fma", "fmac", "fmaak", "fmamk" -> uniform(type, 3, type::fusedMultiplyAdd);
            case "floor" -> uniform(type, 1, type.onReals((a, _) -> Math.floor(a)));
            case "ceil" -> uniform(type, 1, type.onReals((a, _) -> Math.ceil(a)));
            case "trunc" -> uniform(type, 1, type.onReals((a, _) -> a < 0 ? Math.ceil(a) : Math.floor(a)));
            case "rndne" -> uniform(type, 1, type.onReals((a, _) -> Math.rint(a)));
            case "fract" ->
                uniform(
                        type,
                        1,
                        type.onReals((a, _) -> Math.min(a - Math.floor(a), type.toDouble(type.fromDouble(1) - 1))));
            case "ldexp" ->
                new LaneFormula(
                        type,
                        List.of(type, type == F16 ? I16 : I32),
                        (a, b, _) -> type.fromDouble(Math.scalb(type.toDouble(a), (int) b)));
            case "frexp_exp" -> new LaneFormula(I32, List.of(type), (a, _, _) -> binaryExponent(type.toDouble(a)));
            case "frexp_mant" -> uniform(type, 1, type.onReals((a, _) -> Math.scalb(a, -binaryExponent(a))));
            case "div_fixup" -> uniform(type, 3, DivisionHelpers.of(type)::fixUp);
            default -> {
                instruction.isTranscendental = true;
                DoubleUnaryOperator exact = transcendental(name, instruction);
                yield uniform(type, 1, (a, _, _) -> approximate(type, exact, a));
            }
        };
    }

    /** The power of two by which a number exceeds its fraction between 0.5 and 1. */
    private static int binaryExponent(double value) {
        if (value == 0 || !Double.isFinite(value)) {
            return 0;
        }
        return Math.abs(value) < 1 ? Math.getExponent(value * 0x1p64) - 63 : Math.getExponent(value) + 1;
    }

    private static DoubleUnaryOperator transcendental(OpcodeName name, DecodedInstruction instruction) {
        return switch (name.stem()) {
            case "rcp", "rcp_iflag" -> a -> 1 / a;
            case "sqrt" -> Math::sqrt;
            case "rsq" -> a -> 1 / Math.sqrt(a);
            case "exp" -> a -> Math.pow(2, a);
            case "log" -> a -> Math.log(a) / Math.log(2);
            case "sin" -> a -> Math.sin(2 * Math.PI * a);
            case "cos" -> a -> Math.cos(2 * Math.PI * a);
            default -> throw instruction.unknown();
        };
    }

    /**
     * Is about as inexact as the hardware may be, so that code which takes the result for correctly rounded goes wrong:
     * a float is cut towards zero and knows no subnormals, and a double has only half of its bits.
     */
    private static long approximate(ElementType type, DoubleUnaryOperator function, long operand) {
        double exact = function.applyAsDouble(type.toDouble(type == F32 ? type.flush(operand) : operand));
        long nearest = type.fromDouble(exact);
        if (type == F32) {
            double rounded = type.toDouble(nearest);
            return type.flush(Double.isFinite(rounded) && Math.abs(rounded) > Math.abs(exact) ? nearest - 1 : nearest);
        }
        return type == F64 ? nearest & (-1L << 26) : nearest;
    }

    /** A formula that is not zero where a comparison holds. */
    static LaneFormula comparison(OpcodeName name) {
        ElementType type = name.type();
        String condition = name.stem().substring(name.stem().indexOf('_') + 1);
        if (condition.equals("class")) {
            return new LaneFormula(U32, List.of(type, U32), (a, classes, _) -> (classes >> floatClass(type, a)) & 1);
        }
        int holdsFor =
                (type.isFloat() ? OpcodeTable.FLOAT_CONDITIONS : OpcodeTable.INTEGER_CONDITIONS).indexOf(condition);
        return uniform(type, 2, (a, b, _) -> type.outcome(a, b) & holdsFor);
    }

    /** 0 for a signalling NaN, 1 for a quiet one, and then 2 to 9 from negative infinity up to positive infinity. */
    private static int floatClass(ElementType type, long bits) {
        double value = type.toDouble(bits);
        if (Double.isNaN(value)) {
            return (int) (bits >> (type == F16 ? 9 : type == F32 ? 22 : 51)) & 1;
        }
        int size = value == 0 ? 0 : type.isSubnormal(bits) ? 1 : Double.isFinite(value) ? 2 : 3;
        return (bits & type.signBit()) != 0 ? 5 - size : 6 + size;
    }
}
