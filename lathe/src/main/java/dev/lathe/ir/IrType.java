package dev.lathe.ir;

import dev.lathe.support.FixedList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type of LLVM IR. Compare types with {@code equals}; {@code toString} spells them as IR does. */
public sealed interface IrType {
    /** A vector's lane type; any other type itself. */
    default IrType scalar() {
        return this instanceof VectorType vector ? vector.element() : this;
    }

    /** A vector's length; 0 for any other type. */
    default int lanes() {
        return 0;
    }

    default boolean isAggregate() {
        return this instanceof StructType || this instanceof ArrayType;
    }

    /** Whether values of this type can lie in memory. */
    default boolean isSized() {
        return true;
    }

    /** How many levels of vectors, arrays and structures this type has. */
    default int depth() {
        return 0;
    }

    /** Into how many scalars and vectors a value falls, an empty aggregate counting as one. It saturates. */
    default int leafCount() {
        return 1;
    }

    /** The types that have no size. */
    enum MarkerType implements IrType {
        VOID,
        LABEL,
        METADATA,
        TOKEN;

        @Override
        public boolean isSized() {
            return false;
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }

    record IntegerType(int bits) implements IrType {
        public static final IntegerType I1 = new IntegerType(1);
        public static final IntegerType I8 = new IntegerType(8);
        public static final IntegerType I16 = new IntegerType(16);
        public static final IntegerType I32 = new IntegerType(32);
        public static final IntegerType I64 = new IntegerType(64);

        public static IntegerType of(int bits) {
            return switch (bits) {
                case 1 -> I1;
                case 8 -> I8;
                case 16 -> I16;
                case 32 -> I32;
                case 64 -> I64;
                default -> new IntegerType(bits);
            };
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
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

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }

    record PointerType(int addressSpace) implements IrType {
        public static final PointerType DEFAULT = new PointerType(0);

        public static PointerType of(int addressSpace) {
            return addressSpace == 0 ? DEFAULT : new PointerType(addressSpace);
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }

    record VectorType(IrType element, int lanes) implements IrType {
        @Override
        public int depth() {
            return 1;
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }

    record ArrayType(IrType element, long length) implements IrType {
        @Override
        public boolean isSized() {
            return element.isSized();
        }

        @Override
        public int depth() {
            return element.depth() + 1;
        }

        @Override
        public int leafCount() {
            return Math.clamp(Math.min(length, Integer.MAX_VALUE) * element.leafCount(), 1, Integer.MAX_VALUE);
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }

    record FunctionType(IrType result, FixedList<IrType> parameters, boolean variadic) implements IrType {
        @Override
        public boolean isSized() {
            return false;
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }

    /** A structure. Its name is only for printing. */
    final class StructType implements IrType {
        private final @Nullable String name;
        private final FixedList<IrType> fields;
        private final boolean packed;
        private final int hash;
        private final boolean sized;
        private final int depth;
        private final int leafCount;
        // Two caches. Threads may race for them: each holds an immutable object, and any that was stored is right.
        private @Nullable StructType knownEqual;
        DataLayout.@Nullable StructLayout layout;

        public StructType(@Nullable String name, List<IrType> fields, boolean packed) {
            this.name = name;
            this.fields = FixedList.copyOf(fields);
            this.packed = packed;
            this.hash = this.fields.hashCode() * 2 + (packed ? 1 : 0);
            boolean allSized = true;
            int deepest = 0;
            long leaves = 0;
            for (IrType field : fields) {
                allSized &= field.isSized();
                deepest = Math.max(deepest, field.depth());
                leaves += field.leafCount();
            }
            this.sized = allSized;
            this.depth = deepest + 1;
            this.leafCount = Math.clamp(leaves, 1, Integer.MAX_VALUE);
        }

        @Override
        public boolean isSized() {
            return sized;
        }

        @Override
        public int depth() {
            return depth;
        }

        @Override
        public int leafCount() {
            return leafCount;
        }

        public @Nullable String name() {
            return name;
        }

        public FixedList<IrType> fields() {
            return fields;
        }

        public boolean packed() {
            return packed;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            if (!(other instanceof StructType that) || hash != that.hash || packed != that.packed) {
                return false;
            }
            // Remembering the answer keeps the comparison of two types that each repeat a part from being exponential.
            if (that == this || that == knownEqual) {
                return true;
            }
            boolean equal = fields.equals(that.fields);
            if (equal) {
                knownEqual = that;
            }
            return equal;
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }

    /** A named type without a body. */
    record OpaqueType(String name) implements IrType {
        @Override
        public boolean isSized() {
            return false;
        }

        @Override
        public String toString() {
            return IrSpelling.of(this);
        }
    }
}
