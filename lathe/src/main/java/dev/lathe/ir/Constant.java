package dev.lathe.ir;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that is fixed by the time the program is loaded. */
public sealed interface Constant extends Value
        permits Constant.Scalar,
                Constant.Zero,
                Constant.Undefined,
                Constant.Aggregate,
                Constant.Bytes,
                Constant.Splat,
                Constant.Expression,
                Constant.BlockAddress,
                Global {

    /**
     * An integer, or the bits of a float.
     *
     * @param bits the value sign-extended from its width, or the low 64 bits of a wider one
     * @param wide the whole value, signed, exactly when {@code bits} sign-extended does not give it
     */
    record Scalar(IrType type, long bits, @Nullable BigInteger wide) implements Constant {
        public BigInteger signedValue() {
            return wide != null ? wide : BigInteger.valueOf(bits);
        }
    }

    /** {@code zeroinitializer}, {@code null} or {@code none}. */
    record Zero(IrType type) implements Constant {}

    record Undefined(IrType type, boolean poison) implements Constant {}

    /** A structure, array or vector, element by element. */
    record Aggregate(IrType type, List<Constant> elements) implements Constant {}

    /** An array of {@code i8}. */
    record Bytes(IrType type, String bytes) implements Constant {}

    record Splat(IrType type, Constant element) implements Constant {}

    /** An instruction in no block, whose operands are constants. */
    record Expression(IrInstruction instruction) implements Constant {
        @Override
        public IrType type() {
            return instruction.type();
        }
    }

    /** The address of the block whose {@link IrBlock#name} is given; a numbered block's name is its number. */
    record BlockAddress(IrFunction function, String block) implements Constant {
        @Override
        public IrType type() {
            return function.type();
        }
    }
}
