package dev.lathe.targets.riscv;

import dev.lathe.support.Bits;

/** Finds the 16-bit instruction that means the same as a 32-bit one. It makes the choices that llvm-mc makes. */
final class RiscvCompression {
    static final int NONE = -1;

    private static final int NOP = 0x13;
    private static final int EBREAK = 0x00100073;
    private static final int UNIMP = 0xC0001073;
    private static final int STACK_POINTER = 2;
    private static final int SMALL_BITS = 6;

    private final int word;
    private final int rd;
    private final int funct3;
    private final int rs1;
    private final int rs2;
    private final int immediate;

    private RiscvCompression(int word) {
        this.word = word;
        rd = word >> 7 & 31;
        funct3 = word >> 12 & 7;
        rs1 = word >> 15 & 31;
        rs2 = word >> 20 & 31;
        immediate = word >> 20;
    }

    static int of(int word) {
        return switch (word) {
            case UNIMP -> 0;
            case EBREAK -> 0x9002;
            case NOP -> 1;
            default -> new RiscvCompression(word).compress();
        };
    }

    /** Whether a field of three bits can name the register that has this encoding. */
    static boolean isPopular(int register) {
        return register >> 3 == 1;
    }

    /** The bits {@code high} to {@code low} of a value, moved so that they start at {@code position}. */
    static int bits(long value, int high, int low, int position) {
        return (int) (value >> low & Bits.mask(high - low + 1)) << position;
    }

    private int compress() {
        int storeOffset = (immediate & ~31) | rd;
        return switch (word & 0x7F) {
            case RiscvFormats.LOAD -> funct3 >> 1 == 1 && rd != 0 ? access(funct3, rd, immediate) : NONE;
            case RiscvFormats.LOAD_FP -> funct3 == 3 ? access(1, rd, immediate) : NONE;
            case RiscvFormats.STORE -> funct3 >> 1 == 1 ? access(4 + funct3, rs2, storeOffset) : NONE;
            case RiscvFormats.STORE_FP -> funct3 == 3 ? access(5, rs2, storeOffset) : NONE;
            case RiscvFormats.OP_IMM -> funct3 == 0 ? addImmediate() : otherImmediate();
            case RiscvFormats.OP_IMM_32 -> funct3 == 0 ? small(0x2001) : NONE;
            case RiscvFormats.UPPER -> upper(word >> 12);
            case RiscvFormats.OP -> registers();
            case RiscvFormats.OP_32 -> wordRegisters();
            case RiscvFormats.JUMP_REGISTER ->
                immediate == 0 && rs1 != 0 && rd <= 1 ? 0x8002 | rd << 12 | rs1 << 7 : NONE;
            default -> NONE;
        };
    }

    /** {@code kind} is the compressed funct3: 4 is set in a store, and 1 if eight bytes move. */
    private int access(int kind, int register, int offset) {
        int scale = 2 + (kind & 1);
        if (offset < 0 || (offset & Bits.mask(scale)) != 0) {
            return NONE;
        }
        // The high bits of the offset wrap around into those that its alignment leaves free.
        int folded = (offset & 63) | offset >> 6;
        if (rs1 == STACK_POINTER && offset >> scale < 64) {
            int fields = kind >= 4 ? folded << 7 | register << 2 : register << 7 | split(folded);
            return kind << 13 | fields | 2;
        }
        if (!isPopular(rs1) || !isPopular(register) || offset >> scale >= 32) {
            return NONE;
        }
        int low = scale == 3 ? bits(offset, 7, 6, 5) : bits(offset, 2, 2, 6) | bits(offset, 6, 6, 5);
        return kind << 13 | bits(offset, 5, 3, 10) | (rs1 & 7) << 7 | low | (register & 7) << 2;
    }

    private static int split(int value) {
        return bits(value, 5, 5, 12) | bits(value, 4, 0, 2);
    }

    private int addImmediate() {
        if (rs1 == STACK_POINTER && isPopular(rd) && immediate > 0 && (immediate & ~0x3FC) == 0) {
            return bits(immediate, 5, 4, 11)
                    | bits(immediate, 9, 6, 7)
                    | bits(immediate, 2, 2, 6)
                    | bits(immediate, 3, 3, 5)
                    | (rd & 7) << 2;
        }
        if (immediate == 0 && rd != 0 && rs1 != 0) {
            return 0x8002 | rd << 7 | rs1 << 2;
        }
        boolean movesStack = rd == STACK_POINTER && rs1 == rd && immediate % 16 == 0 && Bits.fitsSigned(immediate, 10);
        if (movesStack && !Bits.fitsSigned(immediate, SMALL_BITS)) {
            return 0x6101
                    | bits(immediate, 9, 9, 12)
                    | bits(immediate, 4, 4, 6)
                    | bits(immediate, 6, 6, 5)
                    | bits(immediate, 8, 7, 3)
                    | bits(immediate, 5, 5, 2);
        }
        return small(0x0001);
    }

    /** An addition of a small number in place, or to the zero register. */
    private int small(int inPlace) {
        if (rd == 0 || !Bits.fitsSigned(immediate, SMALL_BITS) || (rs1 != rd && rs1 != 0)) {
            return NONE;
        }
        return (rs1 == 0 ? 0x4001 : inPlace) | rd << 7 | split(immediate);
    }

    private int otherImmediate() {
        int count = immediate & 63;
        int kind = immediate >> 6;
        if (rd != rs1 || rd == 0) {
            return NONE;
        }
        if (funct3 == 1 && kind == 0 && count != 0) {
            return 0x0002 | rd << 7 | split(count);
        }
        if (funct3 == 5 && isPopular(rd) && count != 0 && (kind == 0 || kind == 0x10)) {
            return (kind == 0 ? 0x8001 : 0x8401) | (rd & 7) << 7 | split(count);
        }
        boolean isAnd = funct3 == 7 && isPopular(rd) && Bits.fitsSigned(immediate, SMALL_BITS);
        return isAnd ? 0x8801 | (rd & 7) << 7 | split(immediate) : NONE;
    }

    private int upper(int value) {
        boolean fits = rd != 0 && rd != STACK_POINTER && value != 0 && Bits.fitsSigned(value, SMALL_BITS);
        return fits ? 0x6001 | rd << 7 | split(value) : NONE;
    }

    private int registers() {
        return switch (word >>> 25 << 3 | funct3) {
            case 0 -> add();
            case 0x100 -> inPlace(0x8C01, false);
            case 4 -> inPlace(0x8C21, true);
            case 6 -> inPlace(0x8C41, true);
            case 7 -> inPlace(0x8C61, true);
            default -> NONE;
        };
    }

    private int wordRegisters() {
        return switch (word >>> 25 << 3 | funct3) {
            case 0 -> inPlace(0x9C21, true);
            case 0x100 -> inPlace(0x9C01, false);
            default -> NONE;
        };
    }

    private int add() {
        if (rd == 0 || (rs1 | rs2) == 0) {
            return NONE;
        }
        if (rs1 == 0 || rs2 == 0) {
            return 0x8002 | rd << 7 | (rs1 | rs2) << 2;
        }
        return rd == rs1 || rd == rs2 ? 0x9002 | rd << 7 | (rd == rs1 ? rs2 : rs1) << 2 : NONE;
    }

    private int inPlace(int base, boolean commutes) {
        if (!isPopular(rs1) || !isPopular(rs2) || (rd != rs1 && !(commutes && rd == rs2))) {
            return NONE;
        }
        return base | (rd & 7) << 7 | ((rd == rs1 ? rs2 : rs1) & 7) << 2;
    }
}
