package dev.lathe.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type of LLVM IR. Compare types with {@code equals}. */
public sealed interface IrType {
    /** A vector's lane type; any other type itself. */
    default IrType scalar() {
        return this instanceof VectorType vector ? vector.element() : this;
    }

    default boolean isAggregate() {
        return this instanceof StructType || this instanceof ArrayType;
    }

    /** The types that have no size. */
    enum MarkerType implements IrType {
        VOID,
        LABEL,
        METADATA,
        TOKEN
    }

    record IntegerType(int bits) implements IrType {
        public static final IntegerType I1 = new IntegerType(1);
        public static final IntegerType I8 = new IntegerType(8);
        public static final IntegerType I16 = new IntegerType(16);
        public static final IntegerType I32 = new IntegerType(32);
        public static final IntegerType I64 = new IntegerType(64);
    }

    /** A floating-point format. */
    enum FloatType implements IrType {
        HALF(16, 5),
        BFLOAT(16, 8),
        FLOAT(32, 8),
        DOUBLE(64, 11),
        X86_FP80(80, 15),
        FP128(128, 15);

        private final int bits;
        private final int exponentBits;

        FloatType(int bits, int exponentBits) {
            this.bits = bits;
            this.exponentBits = exponentBits;
        }

        public int bits() {
            return bits;
        }

        public int exponentBits() {
            return exponentBits;
        }
    }

    record PointerType(int addressSpace) implements IrType {
        public static final PointerType DEFAULT = new PointerType(0);
    }

    record VectorType(IrType element, int lanes) implements IrType {}

    record ArrayType(IrType element, long length) implements IrType {}

    record FunctionType(IrType result, List<IrType> parameters, boolean variadic) implements IrType {}

    /** A structure. Its name is only for printing. */
    final class StructType implements IrType {
        private final @Nullable String name;
        private final List<IrType> fields;
        private final boolean packed;
        private final int hash;

        public StructType(@Nullable String name, List<IrType> fields, boolean packed) {
            this.name = name;
            this.fields = List.copyOf(fields);
            this.packed = packed;
            this.hash = this.fields.hashCode() * 2 + (packed ? 1 : 0);
        }

        public @Nullable String name() {
            return name;
        }

        public List<IrType> fields() {
            return fields;
        }

        public boolean packed() {
            return packed;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other
                    || (other instanceof StructType that
                            && hash == that.hash
                            && packed == that.packed
                            && fields.equals(that.fields));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** A named type without a body. */
    record OpaqueType(String name) implements IrType {}
}
