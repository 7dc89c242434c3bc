package dev.lathe.targets.x86;

import dev.lathe.target.OperandKind;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How assembly text names registers and operand sizes. */
final class X86Names {
    /** A register as the text names it, by its file, its width and its number in the hardware. */
    record Named(File file, int bits, int number) {}

    enum File {
        GENERAL,
        VECTOR,
        STACK,
        SEGMENT,
        INSTRUCTION_POINTER
    }

    private static final int COUNT = 16;
    private static final String[] LEGACY = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    /** By the logarithm of the width in bytes, and then by number. */
    private static final String[][] NAMES = new String[6][COUNT];

    private static final Map<String, Named> BY_NAME = new HashMap<>();
    private static final Map<String, Integer> SIZES = Map.of(
            "byte", 8, "word", 16, "dword", 32, "fword", 48, "qword", 64, "tbyte", 80, "oword", 128, "xmmword", 128,
            "ymmword", 256, "zmmword", 512);
    private static final Set<String> INTEL_KEYWORDS = Set.of(
            "ptr", "offset", "short", "near", "far", "flat", "not", "and", "or", "xor", "shl", "shr", "mod", "eq", "ne",
            "lt", "le", "gt", "ge", "size", "type", "length", "xword", "mmword", "float", "long", "double", "eip",
            "eiz", "riz", "ip", "flags");

    static {
        for (int number = 0; number < COUNT; number++) {
            String stem = number < LEGACY.length ? LEGACY[number] : "r" + number;
            boolean isLegacy = number < LEGACY.length;
            add(File.GENERAL, 8, number, isLegacy ? stem.replace("x", "") + "l" : stem + "b");
            add(File.GENERAL, 16, number, isLegacy ? stem : stem + "w");
            add(File.GENERAL, 32, number, isLegacy ? "e" + stem : stem + "d");
            add(File.GENERAL, 64, number, isLegacy ? "r" + stem : stem);
            add(File.VECTOR, 128, number, "xmm" + number);
            add(File.VECTOR, 256, number, "ymm" + number);
        }
        for (int number = 0; number < 4; number++) {
            BY_NAME.put(highByte(number), new Named(File.GENERAL, 8, X86Code.HIGH_BYTE + 4 + number));
        }
        for (int number = 1; number < X86Code.SEGMENTS.size(); number++) {
            BY_NAME.put(X86Code.SEGMENTS.get(number), new Named(File.SEGMENT, 16, number));
        }
        BY_NAME.put("st", new Named(File.STACK, 80, 0));
        BY_NAME.put("rip", new Named(File.INSTRUCTION_POINTER, 64, X86Code.RIP));
    }

    private X86Names() {}

    private static void add(File file, int bits, int number, String name) {
        NAMES[Integer.numberOfTrailingZeros(bits / Byte.SIZE)][number] = name;
        BY_NAME.put(name, new Named(file, bits, number));
    }

    /** The second byte of one of the first four general registers. */
    static String highByte(int number) {
        return LEGACY[number].replace('x', 'h');
    }

    /** A general register for up to 64 bits, and otherwise a vector register. */
    static String register(int number, int bits) {
        return NAMES[Integer.numberOfTrailingZeros(bits / Byte.SIZE)][number];
    }

    static @Nullable Named find(String name) {
        return BY_NAME.get(name.toLowerCase(Locale.ROOT));
    }

    /** How wide the register is that names an operand of this kind. */
    static int writtenBits(OperandKind kind) {
        return kind.registerClass() == X86Registers.XMM ? Math.max(128, kind.bits()) : kind.bits();
    }

    /** The bits that a word such as "dword" stands for, or 0. */
    static int bitsOfSize(String word) {
        return SIZES.getOrDefault(word.toLowerCase(Locale.ROOT), 0);
    }

    static String size(int bits) {
        return switch (bits) {
            case 8 -> "byte";
            case 16 -> "word";
            case 32 -> "dword";
            case 64 -> "qword";
            case 80 -> "tbyte";
            case 128 -> "xmmword";
            default -> "ymmword";
        };
    }

    /** Whether some assembler might read a symbol of this name as something else in Intel syntax. */
    static boolean isAmbiguousInIntelSyntax(String name) {
        for (int index = 0; index < name.length(); index++) {
            char next = name.charAt(index);
            boolean isLetter = (next < 0x80 && Character.isLetter(next)) || next == '_' || next == '.';
            if (!isLetter && (index == 0 || next < '0' || next > '9')) {
                return true;
            }
        }
        // Registers that Lathe does not know, such as zmm3 and k1, are a few letters and then a digit.
        boolean mayBeRegister = name.length() <= 5 && name.matches("(?i)[a-z]{1,3}\\d+[bwd]?");
        return mayBeRegister
                || find(name) != null
                || bitsOfSize(name) != 0
                || INTEL_KEYWORDS.contains(name.toLowerCase(Locale.ROOT));
    }
}
