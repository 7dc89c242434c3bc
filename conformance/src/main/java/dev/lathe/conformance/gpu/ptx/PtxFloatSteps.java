package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.TernaryFunction;
import java.util.function.Consumer;

/** Arithmetic on floats, rounded to the nearest. An approximate instruction gives the nearest result too. */
final class PtxFloatSteps {
    private PtxFloatSteps() {}

    static Consumer<PtxThread> decode(PtxStatement statement) {
        boolean isPair = statement.take("f16x2");
        ElementType type = isPair ? ElementType.F16 : statement.takeType();
        statement.takeOneOf("rn", "approx", "full");
        TernaryFunction one = withModifiers(statement, type, formula(statement, type));
        if (!isPair) {
            return statement.computing(one);
        }
        return statement.computing(
                (a, b, c) -> type.truncate(one.of(a, b, c)) | (one.of(a >> 16, b >> 16, c >> 16) << 16));
    }

    private static TernaryFunction withModifiers(PtxStatement statement, ElementType type, TernaryFunction plain) {
        TernaryFunction flushed = statement.take("ftz")
                ? (a, b, c) -> type.flush(plain.of(type.flush(a), type.flush(b), type.flush(c)))
                : plain;
        return statement.take("sat") ? (a, b, c) -> type.clampToUnit(flushed.of(a, b, c)) : flushed;
    }

    private static TernaryFunction formula(PtxStatement statement, ElementType type) {
        return switch (statement.opcode) {
            case "add" -> type.onReals((a, b) -> a + b);
            case "sub" -> type.onReals((a, b) -> a - b);
            case "mul" -> type.onReals((a, b) -> a * b);
            case "div" -> type.onReals((a, b) -> a / b);
            case "rcp" -> type.onReals((a, _) -> 1 / a);
            case "sqrt" -> type.onReals((a, _) -> Math.sqrt(a));
            case "rsqrt" -> type.onReals((a, _) -> 1 / Math.sqrt(a));
            case "ex2" -> type.onReals((a, _) -> Math.pow(2, a));
            case "lg2" -> type.onReals((a, _) -> Math.log(a) / Math.log(2));
            case "sin" -> type.onReals((a, _) -> Math.sin(a));
            case "cos" -> type.onReals((a, _) -> Math.cos(a));
            case "fma", "mad" -> type::fusedMultiplyAdd;
            case "min" -> statement.take("NaN") ? type.onReals(Math::min) : (a, b, _) -> type.min(a, b);
            case "max" -> statement.take("NaN") ? type.onReals(Math::max) : (a, b, _) -> type.max(a, b);
            case "neg" -> (a, _, _) -> a ^ type.signBit();
            case "abs" -> (a, _, _) -> a & ~type.signBit();
            case "copysign" -> (sign, size, _) -> (sign & type.signBit()) | (size & ~type.signBit());
            default -> throw statement.unknown();
        };
    }
}
