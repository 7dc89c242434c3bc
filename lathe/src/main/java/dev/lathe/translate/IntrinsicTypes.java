package dev.lathe.translate;

import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import java.util.List;

/**
 * Checks an intrinsic's type against a pattern such as {@code IM:II}: a letter for the result or for each of its fields,
 * a colon, and a letter for each parameter. A bar separates alternatives.
 *
 * <table>
 *   <caption>The letters</caption>
 *   <tr><td>I, F, P<td>the overloaded type: an integer, a float, a pointer, or a vector of them
 *   <tr><td>V, T<td>the overloaded type: any vector, any type
 *   <tr><td>E, M<td>its element; a boolean of its shape
 *   <tr><td>j, q<td>integers, pointers in its shape
 *   <tr><td>W<td>wider integers or floats in its shape
 *   <tr><td>v<td>any vector of its element
 *   <tr><td>b, c, w, i, p, m<td>{@code i1}, {@code i8}, {@code i32}, any scalar integer, a pointer, metadata
 *   <tr><td>?<td>anything
 * </table>
 *
 * A {@code *} at the end of either side repeats the letter before it any number of times.
 */
final class IntrinsicTypes {
    private static final String OVERLOADED = "IFPVT";

    private IrType overloaded = MarkerType.VOID;

    private IntrinsicTypes() {}

    static boolean match(String patterns, FunctionType type) {
        List<IrType> results = type.result() == MarkerType.VOID ? List.of() : List.of(type.result());
        for (String pattern : patterns.split("\\|", -1)) {
            String left = pattern.substring(0, pattern.indexOf(':'));
            String right = pattern.substring(left.length() + 1);
            List<IrType> fields =
                    left.length() > 1 && type.result() instanceof StructType struct ? struct.fields() : results;
            IntrinsicTypes matcher = new IntrinsicTypes();
            matcher.bind(left, fields);
            matcher.bind(right, type.parameters());
            if (matcher.match(left, fields) && matcher.match(right, type.parameters())) {
                return true;
            }
        }
        return false;
    }

    private void bind(String letters, List<IrType> types) {
        for (int index = 0; index < Math.min(letters.length(), types.size()); index++) {
            if (OVERLOADED.indexOf(letters.charAt(index)) >= 0) {
                overloaded = types.get(index);
            }
        }
    }

    private boolean match(String letters, List<IrType> types) {
        boolean repeats = letters.endsWith("*");
        int last = letters.length() - (repeats ? 2 : 1);
        if (repeats ? types.size() < last : types.size() != letters.length()) {
            return false;
        }
        for (int index = 0; index < types.size(); index++) {
            if (!match(letters.charAt(Math.min(index, last)), types.get(index))) {
                return false;
            }
        }
        return true;
    }

    private boolean match(char letter, IrType type) {
        if (OVERLOADED.indexOf(letter) >= 0 && !type.equals(overloaded)) {
            return false;
        }
        if ("MjqW".indexOf(letter) >= 0 && type.lanes() != overloaded.lanes()) {
            return false;
        }
        return switch (letter) {
            case 'I', 'j' -> type.scalar() instanceof IntegerType;
            case 'W' -> isWider(type.scalar(), overloaded.scalar());
            case 'F' -> type.scalar() instanceof FloatType;
            case 'P', 'q' -> type.scalar() instanceof PointerType;
            case 'V' -> type instanceof VectorType;
            case 'E' -> type.equals(overloaded.scalar());
            case 'M' -> type.scalar().equals(IntegerType.I1);
            case 'v' -> type instanceof VectorType && type.scalar().equals(overloaded.scalar());
            case 'b' -> type.equals(IntegerType.I1);
            case 'c' -> type.equals(IntegerType.I8);
            case 'w' -> type.equals(IntegerType.I32);
            case 'i' -> type instanceof IntegerType;
            case 'p' -> type instanceof PointerType;
            case 'm' -> type == MarkerType.METADATA;
            default -> true;
        };
    }

    private static boolean isWider(IrType type, IrType other) {
        return (type instanceof IntegerType wide && other instanceof IntegerType narrow && wide.bits() > narrow.bits())
                || (type instanceof FloatType precise
                        && other instanceof FloatType coarse
                        && precise.bits() > coarse.bits());
    }
}
