package dev.lathe.builder;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constant, a parameter, or the result of an instruction. The factories here make constants, which any function may
 * use; one that holds the address of a global belongs to that global's module.
 */
public sealed class Value permits GlobalValue, Phi {
    final dev.lathe.ir.Value ir;
    /** The body or module outside of which it means nothing; null for a plain constant. */
    final @Nullable Object owner;

    Value(dev.lathe.ir.Value ir, @Nullable Object owner) {
        this.ir = ir;
        this.owner = owner;
    }

    /** {@return the type of this value} */
    public final Type type() {
        return new Type(ir.type());
    }

    /** {@return an {@code i1}} */
    public static Value of(boolean value) {
        return integer(Type.I1, value ? 1 : 0);
    }

    /** {@return an {@code i32}} */
    public static Value i32(int value) {
        return integer(Type.I32, value);
    }

    /** {@return an {@code i64}} */
    public static Value i64(long value) {
        return integer(Type.I64, value);
    }

    /** {@return a {@code float}} */
    public static Value f32(float value) {
        return new Value(Constants.floatBits(FloatType.FLOAT, Float.floatToRawIntBits(value)), null);
    }

    /** {@return a {@code double}} */
    public static Value f64(double value) {
        return new Value(Constants.floatBits(FloatType.DOUBLE, Double.doubleToRawLongBits(value)), null);
    }

    /** {@return an integer, cut or sign-extended to its type; in every lane, if that is a vector} */
    public static Value integer(Type type, long value) {
        Misuse.require(type.ir.scalar() instanceof IntegerType, "'{}' is not an integer type", type);
        return ofBits(type, BigInteger.valueOf(value));
    }

    /** {@return an integer or a float of any width, from its bits; in every lane, if the type is a vector} */
    public static Value ofBits(Type type, BigInteger bits) {
        IrType scalar = type.ir.scalar();
        Misuse.require(scalar instanceof IntegerType || scalar instanceof FloatType, "'{}' is not a number", type);
        Constant number = Constants.scalar(scalar, bits);
        return new Value(type.ir instanceof VectorType ? Constants.splat(type.ir, number) : number, null);
    }

    /** {@return the value whose bits are all zero, which for a pointer is null} */
    public static Value zero(Type type) {
        return new Value(Misuse.checked(() -> Constants.zero(type.ir)), null);
    }

    /** {@return a value that must not matter, such as a vector whose lanes are yet to be filled} */
    public static Value poison(Type type) {
        return new Value(Misuse.checked(() -> Constants.undefined(type.ir, true)), null);
    }

    /** {@return an array of {@code i8}} */
    public static Value bytes(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return new Value(Constants.bytes(IrTypes.array(IntegerType.I8, bytes.length), text), null);
    }

    /** {@return a structure, an array or a vector of constants} */
    public static Value aggregate(Type type, Value... members) {
        List<Constant> constants = new ArrayList<>();
        Object module = null;
        for (Value member : members) {
            constants.add(member.constant());
            Misuse.require(
                    module == null || member.owner == null || module.equals(member.owner),
                    "the members are of different modules");
            module = member.owner != null ? member.owner : module;
        }
        return new Value(Misuse.checked(() -> Constants.aggregate(type.ir, constants)), module);
    }

    final Constant constant() {
        if (ir instanceof Constant constant) {
            return constant;
        }
        throw new IllegalArgumentException("a constant is needed, not a value that a function computes");
    }
}
