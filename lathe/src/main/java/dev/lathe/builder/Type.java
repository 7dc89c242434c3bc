package dev.lathe.builder;

import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The type of a value. Types are immutable, belong to no module, and are equal when their structure is. */
public final class Type {
    /** The result of a function that gives none. */
    public static final Type VOID = new Type(MarkerType.VOID);
    /** A boolean. */
    public static final Type I1 = new Type(IntegerType.I1);
    /** An integer of 8 bits. */
    public static final Type I8 = new Type(IntegerType.I8);
    /** An integer of 16 bits. */
    public static final Type I16 = new Type(IntegerType.I16);
    /** An integer of 32 bits. */
    public static final Type I32 = new Type(IntegerType.I32);
    /** An integer of 64 bits. */
    public static final Type I64 = new Type(IntegerType.I64);
    /** IEEE 754 binary16. */
    public static final Type HALF = new Type(FloatType.HALF);
    /** The upper 16 bits of a {@link #FLOAT}. */
    public static final Type BFLOAT = new Type(FloatType.BFLOAT);
    /** IEEE 754 binary32. */
    public static final Type FLOAT = new Type(FloatType.FLOAT);
    /** IEEE 754 binary64. */
    public static final Type DOUBLE = new Type(FloatType.DOUBLE);
    /** The x87's extended format. */
    public static final Type X86_FP80 = new Type(FloatType.X86_FP80);
    /** IEEE 754 binary128. */
    public static final Type FP128 = new Type(FloatType.FP128);
    /** A pointer into the default address space. */
    public static final Type POINTER = new Type(PointerType.DEFAULT);
    /** What a statepoint gives, to tie its results and relocations to it. */
    public static final Type TOKEN = new Type(MarkerType.TOKEN);

    final IrType ir;

    Type(IrType ir) {
        this.ir = ir;
    }

    /** {@return the integer type of any width} */
    public static Type integer(int bits) {
        return new Type(Misuse.checked(() -> IrTypes.integer(bits)));
    }

    /** {@return a pointer into an address space} A collector's references are in address space 1. */
    public static Type pointer(int addressSpace) {
        return new Type(Misuse.checked(() -> IrTypes.pointer(addressSpace)));
    }

    /** {@return a vector of integers, floats or pointers} */
    public static Type vector(Type lane, int lanes) {
        return new Type(Misuse.checked(() -> IrTypes.vector(lane.ir, lanes)));
    }

    /** {@return an array of a fixed length} */
    public static Type array(Type element, long length) {
        return new Type(Misuse.checked(() -> IrTypes.array(element.ir, length)));
    }

    /** {@return a structure whose fields are aligned as C aligns them} */
    public static Type struct(Type... fields) {
        return new Type(Misuse.checked(() -> IrTypes.struct(null, unwrap(fields), false)));
    }

    /** {@return a structure without padding} */
    public static Type packedStruct(Type... fields) {
        return new Type(Misuse.checked(() -> IrTypes.struct(null, unwrap(fields), true)));
    }

    static List<IrType> unwrap(Type... types) {
        List<IrType> unwrapped = new ArrayList<>(types.length);
        for (Type type : types) {
            unwrapped.add(type.ir);
        }
        return unwrapped;
    }

    @Override
    @SuppressWarnings("exports") // Users need not have JSpecify to compile against this.
    public boolean equals(@Nullable Object other) {
        return other instanceof Type that && ir.equals(that.ir);
    }

    @Override
    public int hashCode() {
        return ir.hashCode();
    }

    /** {@return the type as IR spells it} */
    @Override
    public String toString() {
        return ir.toString();
    }
}
