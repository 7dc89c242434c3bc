package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.TABLE;

import dev.lathe.mir.Opcode;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.OperandKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a symbol's value that an instruction holds.
 *
 * @param operator what precedes the symbol in text, such as {@code :lo12:}
 */
record Aarch64Reference(Expression value, String operator, int relocation) {
    // The ABI's numbers.
    static final int ABSOLUTE_64 = 257;
    static final int ABSOLUTE_32 = 258;
    static final int ABSOLUTE_16 = 259;
    static final int RELATIVE_64 = 260;
    static final int RELATIVE_32 = 261;
    static final int RELATIVE_16 = 262;
    static final int NEAR_ADDRESS = 274;
    static final int PAGE = 275;
    static final int ADD_LOW = 277;
    static final int TEST_BRANCH = 279;
    static final int CONDITIONAL_BRANCH = 280;
    static final int JUMP = 282;
    static final int CALL = 283;
    static final int GOT_PAGE = 311;
    static final int GOT_LOW = 312;
    static final int PLT_32 = 314;
    static final int TLS_PAIR_PAGE = 513;
    static final int TLS_PAIR_LOW = 514;
    static final int TLS_GOT_PAGE = 541;
    static final int TLS_GOT_LOW = 542;
    static final int TLS_OFFSET_HIGH = 549;
    static final int TLS_OFFSET_LOW = 551;
    static final int DESCRIPTOR_PAGE = 562;
    static final int DESCRIPTOR_LOAD = 563;
    static final int DESCRIPTOR_ADD = 564;
    static final int DESCRIPTOR_CALL = 569;

    /** Those of an access's offset, by the logarithm of its size. */
    static final List<Integer> ACCESS_LOW = List.of(278, 284, 285, 286, 299);

    /** What the last operand of a row takes from a value; null if it can take nothing. */
    static @Nullable Aarch64Reference of(Opcode row, Expression value) {
        OperandKind kind = TABLE.kind(row, row.operands().size() - 1);
        SymbolModifier modifier = value.modifier();
        return switch (kind.codec()) {
            case Aarch64Formats.LABEL -> modifier == SymbolModifier.NONE ? label(row, kind.bits(), value) : null;
            case Aarch64Formats.PAGE -> page(value);
            case Aarch64Formats.OFFSET -> offset(kind.alignment(), value);
            case Aarch64Formats.HIGH ->
                row == Aarch64Opcodes.ADDXh && modifier == SymbolModifier.TLS_THREAD_OFFSET
                        ? new Aarch64Reference(value, ":tprel_hi12:", TLS_OFFSET_HIGH)
                        : null;
            default -> row == Aarch64Opcodes.ADDXi ? added(value) : null;
        };
    }

    private static Aarch64Reference label(Opcode row, int bits, Expression value) {
        int relocation = switch (bits) {
            case 14 -> TEST_BRANCH;
            case 19 -> CONDITIONAL_BRANCH;
            case 21 -> NEAR_ADDRESS;
            default -> row == Aarch64Opcodes.BL ? CALL : JUMP;
        };
        return new Aarch64Reference(value, "", relocation);
    }

    private static @Nullable Aarch64Reference page(Expression value) {
        return switch (value.modifier()) {
            case NONE -> new Aarch64Reference(value, "", PAGE);
            case GOT -> new Aarch64Reference(value, ":got:", GOT_PAGE);
            case TLS_GOT_OFFSET -> new Aarch64Reference(value, ":gottprel:", TLS_GOT_PAGE);
            case TLS_GENERAL_DYNAMIC -> new Aarch64Reference(value, ":tlsgd:", TLS_PAIR_PAGE);
            default -> null;
        };
    }

    private static @Nullable Aarch64Reference offset(int bytes, Expression value) {
        if (bytes != Long.BYTES && value.modifier() != SymbolModifier.NONE) {
            return null;
        }
        return switch (value.modifier()) {
            case NONE -> new Aarch64Reference(value, ":lo12:", ACCESS_LOW.get(Integer.numberOfTrailingZeros(bytes)));
            case GOT -> new Aarch64Reference(value, ":got_lo12:", GOT_LOW);
            case TLS_GOT_OFFSET -> new Aarch64Reference(value, ":gottprel_lo12:", TLS_GOT_LOW);
            default -> null;
        };
    }

    private static @Nullable Aarch64Reference added(Expression value) {
        return switch (value.modifier()) {
            case NONE -> new Aarch64Reference(value, ":lo12:", ADD_LOW);
            case TLS_THREAD_OFFSET -> new Aarch64Reference(value, ":tprel_lo12_nc:", TLS_OFFSET_LOW);
            case TLS_GENERAL_DYNAMIC -> new Aarch64Reference(value, ":tlsgd_lo12:", TLS_PAIR_LOW);
            default -> null;
        };
    }

    static @Nullable FixupKind inData(int size, SymbolModifier modifier, boolean relative) {
        if (relative && size == Integer.BYTES && modifier == SymbolModifier.PLT) {
            return new FixupKind(size, true, PLT_32);
        }
        if (modifier != SymbolModifier.NONE) {
            return null;
        }
        return switch (size) {
            case Long.BYTES -> new FixupKind(size, relative, relative ? RELATIVE_64 : ABSOLUTE_64);
            case Integer.BYTES -> new FixupKind(size, relative, relative ? RELATIVE_32 : ABSOLUTE_32);
            case Short.BYTES -> new FixupKind(size, relative, relative ? RELATIVE_16 : ABSOLUTE_16);
            default -> null;
        };
    }
}
