package dev.lathe.ir;

import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.OpaqueType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** How IR writes types, names, strings and keywords. */
public final class IrSpelling {
    private static final String HEX_DIGITS = "0123456789ABCDEF";
    /** Keeps a diagnostic about a huge type short. */
    private static final int LONGEST_IN_MESSAGE = 400;

    private IrSpelling() {}

    /** The keyword for a constant of {@link IrOpcode}, {@link Ordering} and their kind. */
    public static String keyword(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static String of(IrType type) {
        StringBuilder text = new StringBuilder();
        append(text, type, LONGEST_IN_MESSAGE);
        return text.toString();
    }

    private static void append(StringBuilder text, IrType type, int longest) {
        if (text.length() > longest) {
            return;
        }
        if (type instanceof StructType struct && struct.name() != null) {
            text.append('%').append(name(struct.name()));
        } else {
            appendStructure(text, type, (out, part) -> append(out, part, longest));
        }
    }

    /** Writes one level of a type, and leaves the types inside it to {@code parts}. */
    public static void appendStructure(StringBuilder text, IrType type, BiConsumer<StringBuilder, IrType> parts) {
        switch (type) {
            case MarkerType marker -> text.append(keyword(marker));
            case FloatType format -> text.append(keyword(format));
            case IntegerType integer -> text.append('i').append(integer.bits());
            case PointerType pointer ->
                text.append(pointer.addressSpace() == 0 ? "ptr" : "ptr addrspace(" + pointer.addressSpace() + ")");
            case OpaqueType opaque -> text.append('%').append(name(opaque.name()));
            case VectorType vector -> {
                parts.accept(text.append('<').append(vector.lanes()).append(" x "), vector.element());
                text.append('>');
            }
            case ArrayType array -> {
                parts.accept(text.append('[').append(array.length()).append(" x "), array.element());
                text.append(']');
            }
            case StructType struct -> {
                appendList(text.append(struct.packed() ? "<{ " : "{ "), struct.fields(), parts);
                text.append(struct.packed() ? " }>" : " }");
            }
            case FunctionType function -> {
                parts.accept(text, function.result());
                appendList(text.append(" ("), function.parameters(), parts);
                if (function.variadic()) {
                    text.append(function.parameters().isEmpty() ? "..." : ", ...");
                }
                text.append(')');
            }
        }
    }

    private static void appendList(StringBuilder text, List<IrType> types, BiConsumer<StringBuilder, IrType> parts) {
        for (int index = 0; index < types.size(); index++) {
            parts.accept(text.append(index == 0 ? "" : ", "), types.get(index));
        }
    }

    /** A name as it follows its sigil: in quotes, unless it is plain. */
    public static String name(String name) {
        for (int index = 0; index < name.length(); index++) {
            char character = name.charAt(index);
            if (!isNameCharacter(character) || (index == 0 && character >= '0' && character <= '9')) {
                return quoted(name);
            }
        }
        return name.isEmpty() ? quoted(name) : name;
    }

    public static boolean isNameCharacter(int character) {
        return (character < 0x80 && Character.isLetterOrDigit(character)) || "-$._".indexOf(character) >= 0;
    }

    public static String quoted(String bytes) {
        StringBuilder text = new StringBuilder(bytes.length() + 2).append('"');
        for (int index = 0; index < bytes.length(); index++) {
            char character = bytes.charAt(index);
            if (character >= ' ' && character <= '~' && character != '"' && character != '\\') {
                text.append(character);
            } else {
                appendEscape(text, character);
            }
        }
        return text.append('"').toString();
    }

    public static void appendEscape(StringBuilder text, char character) {
        text.append('\\').append(HEX_DIGITS.charAt(character >> 4 & 15)).append(HEX_DIGITS.charAt(character & 15));
    }
}
