package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Short ways to write the arithmetic of the custom lowerings. A result has its first operand's type, unless stated. */
final class Formulas {
    private final Builder builder;
    private final IntrinsicBuilder intrinsics;

    Formulas(AmdgpuTarget target, Builder builder) {
        this.builder = builder;
        intrinsics = new IntrinsicBuilder(target, builder);
    }

    Builder builder() {
        return builder;
    }

    MachineType type(int value) {
        return builder.type(value);
    }

    /** A constant of the model's type. */
    int integer(int model, long value) {
        return builder.constant(type(model), value);
    }

    /** A constant of the model's type, which is {@code f32} or {@code f64}. */
    int real(int model, double value) {
        boolean isDouble = type(model) == MachineType.F64;
        return integer(model, isDouble ? Double.doubleToRawLongBits(value) : Float.floatToRawIntBits((float) value));
    }

    int of(Operation operation, int value) {
        return builder.unary(operation, value);
    }

    int of(Operation operation, int left, int right) {
        return builder.binary(operation, left, right);
    }

    int convert(Operation operation, MachineType type, int value) {
        return builder.convert(operation, type, value);
    }

    int choose(Predicate predicate, int left, int right, int ifTrue, int ifFalse) {
        return builder.select(builder.compare(predicate, left, right), ifTrue, ifFalse);
    }

    /** The one whose name is this and its type. */
    int intrinsic(String name, int... arguments) {
        return intrinsics.call(name + "." + type(arguments[0]), type(arguments[0]), arguments);
    }

    int times(int value, double factor) {
        return of(Operation.FLOAT_MULTIPLY, value, real(value, factor));
    }

    int fused(int left, int right, int addend) {
        return builder.value(Operation.FUSED_MULTIPLY_ADD, type(left), 0, use(left), use(right), use(addend));
    }

    /** {@code minuend - left * right}, rounded once. */
    int residue(int minuend, int left, int right) {
        return fused(of(Operation.FLOAT_NEGATE, left), right, minuend);
    }

    int low(int wide) {
        return convert(Operation.TRUNCATE, I32, wide);
    }

    int high(int wide) {
        return low(builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, wide, Banks.WORD_BITS));
    }

    int widen(int word) {
        return convert(Operation.ZERO_EXTEND, I64, word);
    }

    int join(int low, int high) {
        return builder.bitcast(I64, builder.value(Operation.BUILD_VECTOR, I32.withLanes(2), 0, use(low), use(high)));
    }

    /** A float as an {@code i64}, whose high word the given conversion makes. A negative one must be whole. */
    int toWords(int value, Operation conversion) {
        int high = of(Operation.FLOOR, times(value, 0x1p-32));
        int low = fused(high, real(value, -0x1p32), value);
        return join(convert(Operation.FLOAT_TO_UNSIGNED, I32, low), convert(conversion, I32, high));
    }
}
