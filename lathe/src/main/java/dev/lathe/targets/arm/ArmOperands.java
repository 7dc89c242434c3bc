package dev.lathe.targets.arm;

import static dev.lathe.targets.arm.ArmFormats.*;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.target.ByteFloats;
import dev.lathe.target.OperandKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The codecs of {@code machine.desc}: how the value of an operand becomes bits and text. A register's value is its
 * number, or {@link Operand#NO_REGISTER} if it is absent.
 */
final class ArmOperands {
    /** In the offset of an address with an index, besides the shift. */
    static final int SUBTRACTED = 1 << 7;

    static final List<String> SHIFTS = List.of("lsl", "lsr", "asr", "ror");

    /** By their codes. */
    static final List<String> BARRIERS =
            List.of("", "", "oshst", "osh", "", "", "nshst", "nsh", "", "", "ishst", "ish", "", "", "st", "sy");

    private static final int IMMEDIATE_OPERAND = 1 << 25;
    private static final int REGISTER_OFFSET = 1 << 25;
    private static final int UPWARD = 1 << 23;
    private static final int IMMEDIATE_HALF_OFFSET = 1 << 22;

    private ArmOperands() {}

    /** An amount of 32 is written as 0, which without an amount means {@code rrx} for a rotation. */
    static int shift(int type, int amount) {
        return (amount & 31) << 2 | type;
    }

    static int largestOffset(int codec) {
        return codec == WORD_OFFSET ? 0xFFF : codec == HALF_OFFSET ? 0xFF : 0x3FC;
    }

    static boolean fitsOffset(int codec, long offset) {
        return offset >= -largestOffset(codec)
                && offset <= largestOffset(codec)
                && (codec != FLOAT_OFFSET || offset % Integer.BYTES == 0);
    }

    /** As much of an offset as an access can hold, such that the rest is round. */
    static long lowOffset(int codec, long offset) {
        return Long.signum(offset) * (Math.abs(offset) & largestOffset(codec));
    }

    /** The number of a core register's bit in a list. */
    static int bitOf(int register) {
        return 1 << ArmRegisters.encoding(register);
    }

    /** The bits of the operand at an index that is no register. In a compound operand they stand for the whole. */
    static long encode(int codec, long[] values, int index) {
        int value = (int) values[index];
        return switch (codec) {
            case LESS_ONE -> value - 1;
            case FLEXIBLE -> flexible((int) values[index - 2], (int) values[index - 1], value);
            case WORD_OFFSET, HALF_OFFSET, FLOAT_OFFSET -> offset(codec, value, (int) values[index + 1]);
            case FIELD_WIDTH -> Integer.numberOfTrailingZeros(value) << 5 | (Integer.bitCount(value) - 1);
            case FIELD_TOP -> Integer.numberOfTrailingZeros(value) << 5 | (31 - Integer.numberOfLeadingZeros(value));
            case DOUBLE_LIST -> Integer.numberOfTrailingZeros(value) << Byte.SIZE | 2 * Integer.bitCount(value);
            default -> value;
        };
    }

    private static int flexible(int register, int amountRegister, int value) {
        if (register == Operand.NO_REGISTER) {
            int code = ArmImmediates.encode(value);
            if (code == ArmImmediates.NONE) {
                throw new IllegalStateException(value + " is no rotated byte");
            }
            return IMMEDIATE_OPERAND | code;
        }
        int byRegister = amountRegister == Operand.NO_REGISTER ? 0 : ArmRegisters.encoding(amountRegister) << 8 | 0x10;
        return byRegister | value << 5 | ArmRegisters.encoding(register);
    }

    private static int offset(int codec, int offset, int index) {
        if (index != Operand.NO_REGISTER) {
            int shifted = codec == WORD_OFFSET ? REGISTER_OFFSET | (offset & ~SUBTRACTED) << 5 : 0;
            return ((offset & SUBTRACTED) == 0 ? UPWARD : 0) | shifted | ArmRegisters.encoding(index);
        }
        if (!fitsOffset(codec, offset)) {
            throw new IllegalStateException("the offset " + offset + " is out of reach");
        }
        int size = Math.abs(offset);
        int bits = switch (codec) {
            case WORD_OFFSET -> size;
            case HALF_OFFSET -> IMMEDIATE_HALF_OFFSET | (size & 0xF0) << 4 | (size & 0xF);
            default -> size / Integer.BYTES;
        };
        return (offset >= 0 ? UPWARD : 0) | bits;
    }

    static String nameOf(long register) {
        return ArmRegisters.FILE.register((int) register).name();
    }

    /** Adds the text of the operand that starts at an index. */
    static void print(StringBuilder text, Opcode opcode, long[] values, int index) {
        OperandKind kind = ArmOpcodes.TABLE.kind(opcode, index);
        int value = (int) values[index];
        switch (kind.codec()) {
            case FLEXIBLE -> printFlexible(text, value, (int) values[index + 1], (int) values[index + 2]);
            case WORD_OFFSET, HALF_OFFSET, FLOAT_OFFSET -> {
                if (isStep(opcode, index)) {
                    printOffset(text, value, (int) values[index + 1]);
                } else {
                    printAddress(text, value, (int) values[index + 1], (int) values[index + 2]);
                }
            }
            case FIELD_WIDTH, FIELD_TOP ->
                text.append('#')
                        .append(Integer.numberOfTrailingZeros(value))
                        .append(", #")
                        .append(Integer.bitCount(value));
            case CORE_LIST -> printList(text, value, ArmRegisters.R0);
            case DOUBLE_LIST -> printList(text, value, ArmRegisters.D0);
            case FLOAT_BYTE -> text.append(ByteFloats.decode(value));
            case BARRIER -> text.append(BARRIERS.get(value));
            case COPROCESSOR -> text.append('p').append(value);
            case CONTROL -> text.append('c').append(value);
            default -> {
                if (kind.registerClass() != null) {
                    text.append(nameOf(value));
                } else {
                    text.append(value);
                }
            }
        }
    }

    /** Whether an offset stands alone, and not in an address. */
    static boolean isStep(Opcode opcode, int index) {
        return opcode.operands().get(index).registerClass() == null;
    }

    private static void printFlexible(StringBuilder text, int register, int amountRegister, int value) {
        if (register == Operand.NO_REGISTER) {
            text.append('#').append(value);
        } else if (amountRegister == Operand.NO_REGISTER) {
            printShift(text.append(nameOf(register)), value);
        } else {
            text.append(nameOf(register)).append(", ").append(SHIFTS.get(value)).append(' ');
            text.append(nameOf(amountRegister));
        }
    }

    private static void printShift(StringBuilder text, int shift) {
        if (shift == ROR) {
            text.append(", rrx");
        } else if (shift != LSL) {
            text.append(", ").append(SHIFTS.get(shift & 3)).append(" #");
            text.append(shift >> 2 == 0 ? Integer.SIZE : shift >> 2);
        }
    }

    private static void printAddress(StringBuilder text, int base, int offset, int index) {
        text.append('[').append(nameOf(base));
        if (offset != 0 || index != Operand.NO_REGISTER) {
            printOffset(text.append(", "), offset, index);
        }
        text.append(']');
    }

    private static void printOffset(StringBuilder text, int offset, int index) {
        if (index == Operand.NO_REGISTER) {
            text.append('#').append(offset);
        } else {
            printShift(text.append((offset & SUBTRACTED) != 0 ? "-" : "").append(nameOf(index)), offset & ~SUBTRACTED);
        }
    }

    /** Here {@code first} is the register of the lowest bit. */
    static void printList(StringBuilder text, int members, int first) {
        text.append('{');
        for (int rest = members; rest != 0; rest &= rest - 1) {
            text.append(rest == members ? "" : ", ").append(nameOf(first + Integer.numberOfTrailingZeros(rest)));
        }
        text.append('}');
    }

    /** The twin of a row that does the same with another constant, which fits where this one does not; or null. */
    static @Nullable Opcode twinFor(Opcode opcode, int constant) {
        Opcode negated = ArmOpcodes.TABLE.twin(opcode, ArmOpcodes.NEGATED);
        Opcode twin = negated != null ? negated : ArmOpcodes.TABLE.twin(opcode, ArmOpcodes.INVERTED);
        return twin != null && ArmImmediates.fits(constantForTwin(opcode, constant)) ? twin : null;
    }

    static int constantForTwin(Opcode opcode, int constant) {
        return ArmOpcodes.TABLE.twin(opcode, ArmOpcodes.NEGATED) != null ? -constant : ~constant;
    }
}
