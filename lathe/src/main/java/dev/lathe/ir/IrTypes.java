package dev.lathe.ir;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.support.FixedList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes types from untrusted parts, and derives the types of results. Its diagnostics have no position. */
public final class IrTypes {
    private IrTypes() {}

    public static IntegerType integer(long bits) {
        require(bits != 0, "an integer type needs at least one bit");
        Limits.check(bits, Limits.INTEGER_BITS, "the width of the integer type");
        return IntegerType.of((int) bits);
    }

    public static PointerType pointer(long addressSpace) {
        Limits.check(addressSpace, Limits.ADDRESS_SPACE, "the address space");
        return PointerType.of((int) addressSpace);
    }

    public static VectorType vector(IrType element, long lanes) {
        require(lanes != 0, "a vector needs at least one lane");
        require(
                element instanceof IntegerType || element instanceof FloatType || element instanceof PointerType,
                "the lanes of a vector must be integers, floats or pointers");
        Limits.check(lanes, Limits.VECTOR_LANES, "the number of lanes");
        return new VectorType(element, (int) lanes);
    }

    public static ArrayType array(IrType element, long length) {
        checkMember(element);
        Limits.check(length, Long.MAX_VALUE, "the length of the array");
        return new ArrayType(element, length);
    }

    public static StructType struct(@Nullable String name, List<IrType> fields, boolean packed) {
        for (IrType field : fields) {
            checkMember(field);
        }
        return new StructType(name, fields, packed);
    }

    public static FunctionType function(IrType result, List<IrType> parameters, boolean variadic) {
        require(
                !(result instanceof FunctionType) && result != MarkerType.LABEL && result != MarkerType.METADATA,
                "invalid type for a function's result");
        for (int index = 0; index < parameters.size(); index++) {
            IrType parameter = parameters.get(index);
            require(
                    !(parameter instanceof FunctionType)
                            && parameter != MarkerType.VOID
                            && parameter != MarkerType.LABEL,
                    "invalid type for a parameter");
        }
        return new FunctionType(result, FixedList.copyOf(parameters), variadic);
    }

    private static void checkMember(IrType type) {
        require(!(type instanceof MarkerType || type instanceof FunctionType), "invalid type inside an aggregate");
        Limits.check(type.depth() + 1L, Limits.NESTING, "the nesting of the type");
    }

    /** The same as {@code equals}, but without a virtual call where both are one object, as they nearly always are. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean areEqual(IrType first, IrType second) {
        return first == second || first.equals(second);
    }

    public static IrType requireSized(IrType type) {
        if (!type.isSized()) {
            throw new InvalidInputException(null, "the type '" + type + "' has no size");
        }
        return type;
    }

    /** {@code scalar}, in as many lanes as {@code shape} has. */
    public static IrType shapedLike(IrType shape, IrType scalar) {
        return shape instanceof VectorType vector ? new VectorType(scalar, vector.lanes()) : scalar;
    }

    /** The result of {@code getelementptr}: a vector of pointers if any operand is a vector. */
    public static IrType ofAddress(Value[] operands) {
        IrType base = operands[0].type();
        for (int index = 1; index < operands.length; index++) {
            if (base instanceof PointerType && operands[index].type() instanceof VectorType vector) {
                return new VectorType(base, vector.lanes());
            }
        }
        return base;
    }

    public static IrType ofShuffle(IrType source, int lanes) {
        return vector(source.scalar(), lanes);
    }

    public static IrType ofCompareExchange(IrType value) {
        return struct(null, List.of(value, IntegerType.I1), false);
    }

    /** The member that a path of {@code extractvalue} or {@code insertvalue} leads to. */
    public static IrType memberAt(IrType aggregate, List<Integer> path) {
        require(!path.isEmpty(), "expected an index");
        IrType type = aggregate;
        for (int index : path) {
            type = member(type, index);
        }
        return type;
    }

    /** A field of a structure, or an element of an array or a vector. */
    public static IrType member(IrType type, long index) {
        if (index < 0 || index >= memberCount(type)) {
            throw new InvalidInputException(null, "'" + type + "' has no member " + index);
        }
        if (type instanceof StructType struct) {
            return struct.fields().get((int) index);
        }
        return type instanceof ArrayType array ? array.element() : type.scalar();
    }

    public static long memberCount(IrType type) {
        if (type instanceof StructType struct) {
            return struct.fields().size();
        } else if (type instanceof ArrayType array) {
            return array.length();
        }
        return type.lanes();
    }

    private static void require(boolean condition, String reason) {
        if (!condition) {
            throw new InvalidInputException(null, reason);
        }
    }
}
