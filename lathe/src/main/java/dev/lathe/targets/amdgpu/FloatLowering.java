package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I1;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operation.*;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.target.CustomLowering;

/**
 * Expands the float operations for which the machine has only estimates or steps. Division and square roots are
 * correctly rounded unless their flags allow less; exponentials and logarithms are within about one last place.
 */
final class FloatLowering implements CustomLowering {
    /** The classes of {@code llvm.is.fpclass} that are their own square roots: both zeros, and infinity. */
    private static final int OWN_ROOTS = 0x260;

    private static final double LOG2_OF_10 = 3.321928094887362;
    private static final double LN_OF_2 = 0.6931471805599453;

    /** Beyond this power of two, in either direction, a {@code float} is zero or infinite. */
    private static final double EXPONENT_LIMIT = 160;

    private final AmdgpuTarget target;

    FloatLowering(AmdgpuTarget target) {
        this.target = target;
    }

    @Override
    public Outcome lower(Instruction instruction, Builder builder) {
        Formulas code = new Formulas(target, builder);
        Operation operation = instruction.operation();
        if (operation == MATH) {
            int result = function(code, instruction);
            return result == Operand.NO_REGISTER ? Outcome.DERIVE : Outcome.replacedBy(result);
        }
        int value = instruction.register(1);
        boolean mayEstimate = instruction.hasFlag(Flags.APPROXIMATE_FUNCTIONS) && instruction.type(0) == F32;
        return Outcome.replacedBy(
                switch (operation) {
                    case FLOAT_DIVIDE ->
                        mayEstimate
                                ? code.of(FLOAT_MULTIPLY, value, code.intrinsic("rcp", instruction.register(2)))
                                : divide(code, value, instruction.register(2));
                    case SQUARE_ROOT -> mayEstimate ? code.intrinsic("sqrt", value) : squareRoot(code, value);
                    case ROUND_AWAY -> roundAway(code, value);
                    case FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED -> toInteger(code, operation, value);
                    default ->
                        instruction.type(0) == F64 ? toDouble(code, operation, value) : toFloat(code, operation, value);
                });
    }

    /** The operands are scaled away from the ends of the range, and the last two steps undo that and mend special cases. */
    private static int divide(Formulas code, int dividend, int divisor) {
        int denominator = scale(code, dividend, divisor, false).register(1);
        Instruction scaling = scale(code, dividend, divisor, true);
        int numerator = scaling.register(1);
        boolean isDouble = code.type(divisor) == F64;
        int reciprocal = code.intrinsic("rcp", denominator);
        for (int step = isDouble ? 2 : 1; step > 0; step--) {
            reciprocal =
                    code.fused(code.residue(code.real(divisor, 1), denominator, reciprocal), reciprocal, reciprocal);
        }
        int quotient = code.of(FLOAT_MULTIPLY, numerator, reciprocal);
        if (!isDouble) {
            quotient = code.fused(code.residue(numerator, denominator, quotient), reciprocal, quotient);
        }
        int error = code.residue(numerator, denominator, quotient);
        int unscaled = code.intrinsic("div.fmas", error, reciprocal, quotient, scaling.register(2));
        return code.intrinsic("div.fixup", unscaled, divisor, dividend);
    }

    private static Instruction scale(Formulas code, int dividend, int divisor, boolean givesDividend) {
        MachineFunction function = code.builder().function();
        return code.builder()
                .emit(
                        INTRINSIC,
                        function.symbol(Symbol.external(AmdgpuIntrinsics.PREFIX + "div.scale." + code.type(divisor))),
                        Operand.define(function.registers().create(code.type(divisor))),
                        Operand.define(function.registers().create(I1)),
                        Operand.use(dividend),
                        Operand.use(divisor),
                        Operand.use(code.builder().truth(I1, givesDividend)));
    }

    /** A tiny value is scaled up first, so that no residue is subnormal. */
    private static int squareRoot(Formulas code, int value) {
        boolean isDouble = code.type(value) == F64;
        int isTiny =
                code.builder().compare(Predicate.FLOAT_OLT, value, code.real(value, isDouble ? 0x1p-767 : 0x1p-96));
        int half = isDouble ? 128 : 16;
        int scaled = scaleIf(code, isTiny, value, 2 * half);
        int root = scaleIf(code, isTiny, isDouble ? doubleRoot(code, scaled) : floatRoot(code, scaled), -half);
        int isOwnRoot = code.builder().value(IS_FLOAT_CLASS, I1, 0, Operand.use(scaled), Operand.immediate(OWN_ROOTS));
        return code.builder().select(isOwnRoot, scaled, root);
    }

    private static int scaleIf(Formulas code, int condition, int value, int exponent) {
        Builder builder = code.builder();
        return code.intrinsic(
                "ldexp", value, builder.select(condition, builder.constant(I32, exponent), builder.constant(I32, 0)));
    }

    /** The estimate is within one last place, so the root is it or one of its neighbours. */
    private static int floatRoot(Formulas code, int value) {
        Builder builder = code.builder();
        int estimate = code.intrinsic("sqrt", value);
        int below = builder.bitcast(F32, builder.binaryWith(ADD, builder.bitcast(I32, estimate), -1));
        int above = builder.bitcast(F32, builder.binaryWith(ADD, builder.bitcast(I32, estimate), 1));
        int zero = code.real(value, 0);
        int root = code.choose(Predicate.FLOAT_OLE, code.residue(value, below, estimate), zero, below, estimate);
        return code.choose(Predicate.FLOAT_OGT, code.residue(value, above, estimate), zero, above, root);
    }

    /** Goldschmidt's iteration on the root and on half its reciprocal, and then two of Newton's steps. */
    private static int doubleRoot(Formulas code, int value) {
        int estimate = code.intrinsic("rsq", value);
        int root = code.of(FLOAT_MULTIPLY, value, estimate);
        int halfReciprocal = code.times(estimate, 0.5);
        int error = code.residue(code.real(value, 0.5), halfReciprocal, root);
        root = code.fused(root, error, root);
        halfReciprocal = code.fused(halfReciprocal, error, halfReciprocal);
        for (int step = 0; step < 2; step++) {
            root = code.fused(code.residue(value, root, root), halfReciprocal, root);
        }
        return root;
    }

    private static int roundAway(Formulas code, int value) {
        int whole = code.of(ROUND_TO_ZERO, value);
        int fraction = code.of(FLOAT_ABSOLUTE, code.of(FLOAT_SUBTRACT, value, whole));
        int step = code.choose(
                Predicate.FLOAT_OGE, fraction, code.real(value, 0.5), code.real(value, 1), code.real(value, 0));
        return code.of(FLOAT_ADD, whole, code.of(COPY_SIGN, step, value));
    }

    private static int toInteger(Formulas code, Operation conversion, int value) {
        int wide = code.type(value) == F64 ? value : code.convert(FLOAT_EXTEND, F64, value);
        return code.toWords(code.of(ROUND_TO_ZERO, wide), conversion);
    }

    private static int toDouble(Formulas code, Operation conversion, int wide) {
        int high = code.convert(conversion, F64, code.high(wide));
        return code.fused(high, code.real(high, 0x1p32), code.convert(UNSIGNED_TO_FLOAT, F64, code.low(wide)));
    }

    /** The top 32 significant bits round as the whole does, once the lowest of them tells whether any others are set. */
    private static int toFloat(Formulas code, Operation conversion, int wide) {
        int magnitude = conversion == SIGNED_TO_FLOAT ? code.of(ABSOLUTE, wide) : wide;
        int shift = code.of(COUNT_LEADING_ZEROS, code.high(magnitude));
        int normal = code.of(SHIFT_LEFT, magnitude, code.widen(shift));
        int sticky = code.of(UNSIGNED_MINIMUM, code.low(normal), code.integer(shift, 1));
        int top = code.convert(UNSIGNED_TO_FLOAT, F32, code.of(OR, code.high(normal), sticky));
        int result = code.intrinsic("ldexp", top, code.of(SUBTRACT, code.integer(shift, Banks.WORD_BITS), shift));
        return conversion == SIGNED_TO_FLOAT
                ? code.of(COPY_SIGN, result, code.builder().bitcast(F32, code.high(wide)))
                : result;
    }

    /** Gives no register for a function that only a library has. */
    private static int function(Formulas code, Instruction call) {
        String name = call.symbol(1).name();
        int value = call.register(2);
        if (name.equals("ldexp")) {
            return code.intrinsic("ldexp", value, call.register(3));
        }
        return switch (code.type(value) == F32 ? name : "") {
            case "exp2" -> power(code, value, 1);
            case "exp" -> power(code, value, 1 / LN_OF_2);
            case "exp10" -> power(code, value, LOG2_OF_10);
            case "log2" -> binaryLogarithm(code, value);
            case "log" -> logarithm(code, value, LN_OF_2);
            case "log10" -> logarithm(code, value, 1 / LOG2_OF_10);
            // The instructions take whole turns.
            case "sin", "cos" -> code.intrinsic(name, code.times(value, 1 / (2 * Math.PI)));
            default -> Operand.NO_REGISTER;
        };
    }

    /** Two to the power of {@code value * factor}. The instruction gets the fraction, since it flushes subnormal results. */
    private static int power(Formulas code, int value, double factor) {
        int product = factor == 1 ? value : code.times(value, factor);
        int whole = code.of(ROUND_TO_EVEN, product);
        int fraction = code.of(FLOAT_SUBTRACT, product, whole);
        if (factor != 1) {
            fraction = code.of(FLOAT_ADD, fraction, errorOf(code, product, value, factor));
        }
        int result =
                code.intrinsic("ldexp", code.intrinsic("exp2", fraction), code.convert(FLOAT_TO_SIGNED, I32, whole));
        result = code.choose(
                Predicate.FLOAT_OLT, product, code.real(value, -EXPONENT_LIMIT), code.real(value, 0), result);
        int infinity = code.real(value, Double.POSITIVE_INFINITY);
        return code.choose(Predicate.FLOAT_OGT, product, code.real(value, EXPONENT_LIMIT), infinity, result);
    }

    /** What a rounded product with a rounded factor lacks of the true one. */
    private static int errorOf(Formulas code, int product, int value, double factor) {
        int rounding = code.fused(value, code.real(value, factor), code.of(FLOAT_NEGATE, product));
        return code.fused(value, code.real(value, factor - (float) factor), rounding);
    }

    /** The instruction takes a subnormal value for zero. */
    private static int binaryLogarithm(Formulas code, int value) {
        int isTiny = code.builder().compare(Predicate.FLOAT_OLT, value, code.real(value, Float.MIN_NORMAL));
        int excess = code.builder().select(isTiny, code.real(value, Banks.WORD_BITS), code.real(value, 0));
        return code.of(FLOAT_SUBTRACT, code.intrinsic("log", scaleIf(code, isTiny, value, Banks.WORD_BITS)), excess);
    }

    private static int logarithm(Formulas code, int value, double factor) {
        int binary = binaryLogarithm(code, value);
        int product = code.times(binary, factor);
        int result = code.of(FLOAT_ADD, product, errorOf(code, product, binary, factor));
        int infinity = code.real(value, Double.POSITIVE_INFINITY);
        return code.choose(Predicate.FLOAT_OLT, code.of(FLOAT_ABSOLUTE, binary), infinity, result, binary);
    }
}
