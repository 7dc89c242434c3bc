package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Formats.*;

import dev.lathe.support.Bits;
import dev.lathe.target.ByteFloats;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.OperandKind;
import java.util.List;

/** Spells operands as assembly text has them. */
final class Aarch64Syntax {
    static final String COMMENT = "//";

    static final List<String> SHIFTS = List.of("lsl", "lsr", "asr", "ror");
    static final List<String> EXTENSIONS = List.of("uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx");

    /** By their encodings; one without a name is written as a number. */
    static final List<String> BARRIERS = List.of(
            "", "oshld", "oshst", "osh", "", "nshld", "nshst", "nsh", "", "ishld", "ishst", "ish", "", "ld", "st",
            "sy");

    private static final String LANE_LETTERS = "bhsdq";

    private Aarch64Syntax() {}

    /** The name of a register, or of the first in a list. */
    static String register(OperandKind kind, int register, int shape) {
        int number = Aarch64Registers.encoding(register);
        int size = Aarch64Shapes.size(shape);
        return switch (kind.codec()) {
            case GENERAL, STACK -> general(register, kind.bits());
            case SCALAR -> scalar(number, kind.bits());
            case ARRANGED, LIST -> vector(number, shape);
            case WIDENED -> vector(number, (shape | 1) + 2);
            case PAIRED -> vector(number, shape + 2);
            case BYTES -> vector(number, shape & 1);
            case TABLE_LIST -> vector(number, Aarch64Shapes.SIXTEEN_BYTES);
            case ELEMENT, ONE_ELEMENT -> "v" + number + "." + LANE_LETTERS.charAt(size);
            case ONE_LANE -> scalar(number, Byte.SIZE << size);
            case WIDE_LANE -> scalar(number, Short.SIZE << size);
            default -> vector(number, kind.codec() - ALWAYS_AS);
        };
    }

    static String general(int register, int bits) {
        String letter = bits > Integer.SIZE ? "x" : "w";
        if (register == Aarch64Registers.SP) {
            return bits > Integer.SIZE ? "sp" : "wsp";
        }
        return register == Aarch64Registers.ZR ? letter + "zr" : letter + Aarch64Registers.encoding(register);
    }

    static String scalar(int number, int bits) {
        return LANE_LETTERS.charAt(Integer.numberOfTrailingZeros(bits / Byte.SIZE)) + Integer.toString(number);
    }

    private static String vector(int number, int shape) {
        return "v" + number + "." + Aarch64Shapes.name(shape);
    }

    static boolean isList(OperandKind kind) {
        return kind.codec() == LIST || kind.codec() == TABLE_LIST || kind.codec() == ONE_ELEMENT;
    }

    /** The register at a position of a list, which goes on with v0 after v31. */
    static int inList(int first, int position) {
        return Aarch64Registers.V0 + (Aarch64Registers.encoding(first) + position) % Aarch64Registers.SIMD.size();
    }

    static void addRegister(StringBuilder text, OperandKind kind, int register, int shape) {
        if (!isList(kind)) {
            text.append(register(kind, register, shape));
            return;
        }
        for (int position = 0; position < Aarch64Immediates.listLength(kind); position++) {
            text.append(position == 0 ? "{ " : ", ").append(register(kind, inList(register, position), shape));
        }
        text.append(" }");
    }

    static String immediate(OperandKind kind, long value) {
        return switch (kind.codec()) {
            case OFFSET, SIGNED_OFFSET -> value == 0 ? "" : ", #" + value;
            case HIGH -> shiftedLeft(value >> 12, 12);
            case LOGICAL -> "#0x" + Long.toHexString(Bits.zeroExtend(value, kind.bits()));
            case HALFWORD -> shiftedLeft(value & 0xFFFF, (value >> Short.SIZE) * Short.SIZE);
            case MOVED, MOVED_NOT -> "#" + Bits.signExtend(value, kind.bits());
            case SHIFT, ROTATION -> SHIFTS.get((int) value >> 6) + " #" + (value & 63);
            case EXTENSION -> EXTENSIONS.get((int) value >> 3) + ((value & 7) == 0 ? "" : " #" + (value & 7));
            case INDEX -> index(kind, value);
            case EXTRACTED, INSERTED -> "#" + (value >> Byte.SIZE) + ", #" + (value & 0xFF);
            case CONDITION, INVERTED -> FlagCondition.name((int) value);
            case FLOAT -> "#" + ByteFloats.decode((int) value);
            case BYTE_MASK -> "#0x" + Long.toHexString(Aarch64Immediates.bytesOf(value));
            case LANE_BYTE -> {
                int amount = value == 0 ? 0 : Long.numberOfTrailingZeros(value) & -Byte.SIZE;
                yield shiftedLeft(value >> amount, amount);
            }
            case LANE, SOURCE_LANE, FACTOR_LANE, MEMORY_LANE -> Long.toString(value);
            case BARRIER -> namedOrNumber(BARRIERS.get((int) value), value);
            case PREFETCH -> namedOrNumber(prefetch((int) value), value);
            case SYSTEM -> Aarch64SystemRegisters.name((int) value);
            default -> "#" + value;
        };
    }

    private static String shiftedLeft(long value, long amount) {
        return "#" + value + (amount == 0 ? "" : ", lsl #" + amount);
    }

    private static String namedOrNumber(String name, long value) {
        return name.isEmpty() ? "#" + value : name;
    }

    /** What follows the index register of an address. */
    private static String index(OperandKind kind, long value) {
        String amount = (value & 1) == 0 ? "" : " #" + Integer.numberOfTrailingZeros(kind.alignment());
        String name = indexExtension(kind, value > 1);
        return name.equals("lsl") && amount.isEmpty() ? "" : ", " + name + amount;
    }

    static String indexExtension(OperandKind kind, boolean isSigned) {
        if (kind.bits() == Integer.SIZE) {
            return isSigned ? "sxtw" : "uxtw";
        }
        return isSigned ? "sxtx" : "lsl";
    }

    /** Such as {@code pldl1keep}; empty for an operation that has no name. */
    static String prefetch(int operation) {
        int purpose = operation >> 3;
        int level = (operation >> 1 & 3) + 1;
        if (purpose > 2 || level > 3) {
            return "";
        }
        return List.of("pld", "pli", "pst").get(purpose) + "l" + level + ((operation & 1) == 0 ? "keep" : "strm");
    }
}
