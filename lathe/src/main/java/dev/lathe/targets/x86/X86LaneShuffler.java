package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.select.ShuffleMask.ANY;

import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.ShuffleMask;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Selects a shuffle within 128 bits; on a 256-bit vector it does the same in both halves.
 *
 * <p>It tries the single instructions first. Failing those, each operand is permuted by itself and the two are blended.
 * Plain SSE2 cannot permute bytes, so there they are spread to words, permuted, and packed again.
 */
final class X86LaneShuffler {
    private static final int BYTES = 16;

    private final X86Selector selector;
    private final Builder builder;
    private final RegisterTable registers;
    private final MachineType type;

    X86LaneShuffler(X86Selector selector, Builder builder, MachineType type) {
        this.selector = selector;
        this.builder = builder;
        this.registers = builder.function().registers();
        this.type = type;
    }

    int shuffle(int first, int second, ShuffleMask mask) {
        ShuffleMask paired = mask.paired();
        if (!mask.usesOperand(1) && mask.matches(position -> position)) {
            return first;
        } else if (!mask.usesOperand(0)) {
            return permute(second, mask.only(1));
        } else if (paired != null) {
            return shuffle(first, second, paired);
        }
        return mask.usesOperand(1) ? merge(first, second, mask) : permuteSimplest(first, mask);
    }

    private int permute(int source, ShuffleMask mask) {
        return shuffle(source, source, mask);
    }

    private int permuteSimplest(int source, ShuffleMask mask) {
        int length = mask.length();
        if (length <= 4) {
            int fields = mask.refinedTo(4).twoBitFields(0);
            return type.isFloat() && !selector.has(X86Feature.AVX)
                    ? emit(X86Opcodes.SHUFPSrri, source, source, fields)
                    : withImmediate(X86Opcodes.PSHUFDrri, source, fields);
        } else if (selector.has(X86Feature.AVX2) && !X86Selector.isWide(type) && mask.matches(_ -> 0)) {
            return selector.shuffles.broadcast(type, source, BYTES / length);
        }
        int direct = interleave(source, source, mask, 0);
        direct = direct != NO_REGISTER ? direct : shift(source, mask, ANY);
        if (direct != NO_REGISTER) {
            return direct;
        } else if (length == 8 && mask.staysInHalves()) {
            return permuteWordsInHalves(source, mask);
        } else if (selector.has(X86Feature.SSSE3)) {
            return pickBytes(source, mask);
        }
        direct = packEvenOrOdd(source, source, mask);
        return direct != NO_REGISTER
                ? direct
                : length == 8 ? permuteWords(source, mask) : permuteBytes(source, source, mask);
    }

    private int merge(int first, int second, ShuffleMask mask) {
        int direct = mergeDirectly(first, second, mask);
        direct = direct != NO_REGISTER
                ? direct
                : mergeDirectly(/* first= */ second, /* second= */ first, mask.commuted());
        if (direct != NO_REGISTER) {
            return direct;
        }
        int length = mask.length();
        if (mask.isBlend()) {
            return blend(first, second, mask);
        } else if (length == 4) {
            return mergeFour(first, second, mask);
        } else if (selector.has(X86Feature.SSSE3)) {
            return emit(X86Opcodes.PORrr, pickBytes(first, mask.only(0)), pickBytes(second, mask.only(1)));
        } else if (length == BYTES) {
            return permuteBytes(first, second, mask);
        }
        return blend(permute(first, mask.only(0)), permute(second, mask.only(1)), mask);
    }

    private int mergeDirectly(int first, int second, ShuffleMask mask) {
        int length = mask.length();
        if (registers.isConstant(second, 0)) {
            int cleared = withZeroes(first, mask);
            if (cleared != NO_REGISTER) {
                return cleared;
            }
        }
        int interleaved = interleave(first, second, mask, length);
        if (interleaved != NO_REGISTER) {
            return interleaved;
        } else if (length <= 4 && mask.map(lane -> lane / length).matches(position -> 2 * position / length)) {
            return emit(X86Opcodes.SHUFPSrri, first, second, mask.refinedTo(4).twoBitFields(0));
        }
        int distance = mask.at(mask.firstDefined()) - mask.firstDefined();
        if (distance > 0 && distance < length && mask.matches(position -> position + distance)) {
            return rotate(first, second, distance * BYTES / length);
        }
        return length >= 8 ? packEvenOrOdd(first, second, mask) : NO_REGISTER;
    }

    /** Shuffles with a vector of zeroes, any of whose lanes is as good as another. */
    private int withZeroes(int source, ShuffleMask mask) {
        int length = mask.length();
        ShuffleMask marked = mask.map(lane -> Math.min(lane, length));
        for (int high = 0; high < 2; high++) {
            int start = high * length / 2;
            if (marked.matches(position -> position % 2 == 0 ? start + position / 2 : length)) {
                return emit(unpacker(length, high), source, builder.constant(type, 0));
            }
        }
        if (mask.only(0).matches(position -> position)) {
            return emit(
                    X86Opcodes.PANDrr,
                    source,
                    byteConstant(position -> mask.at(position * length / BYTES) >= length ? 0 : -1));
        }
        int shifted = shift(source, marked, length);
        return shifted != NO_REGISTER || !selector.has(X86Feature.SSSE3) ? shifted : pickBytes(source, mask.only(0));
    }

    /** Matches the unpack instructions; the second operand's lanes start at {@code secondStart}. */
    private int interleave(int first, int second, ShuffleMask mask, int secondStart) {
        for (int high = 0; high < 2; high++) {
            int start = high * mask.length() / 2;
            if (mask.matches(position -> start + position / 2 + position % 2 * secondStart)) {
                return emit(unpacker(mask.length(), high), first, second);
            }
        }
        return NO_REGISTER;
    }

    private Opcode unpacker(int length, int high) {
        List<Opcode> pair = switch (length) {
            case 2 ->
                type.isFloat()
                        ? List.of(X86Opcodes.UNPCKLPDrr, X86Opcodes.UNPCKHPDrr)
                        : List.of(X86Opcodes.PUNPCKLQDQrr, X86Opcodes.PUNPCKHQDQrr);
            case 4 ->
                type.isFloat()
                        ? List.of(X86Opcodes.UNPCKLPSrr, X86Opcodes.UNPCKHPSrr)
                        : List.of(X86Opcodes.PUNPCKLDQrr, X86Opcodes.PUNPCKHDQrr);
            case 8 -> List.of(X86Opcodes.PUNPCKLWDrr, X86Opcodes.PUNPCKHWDrr);
            default -> List.of(X86Opcodes.PUNPCKLBWrr, X86Opcodes.PUNPCKHBWrr);
        };
        return pair.get(high);
    }

    /** Matches a shift of groups of lanes, where {@code zero} is what the mask must say for the lanes shifted in. */
    private int shift(int source, ShuffleMask mask, int zero) {
        int length = mask.length();
        int anchor = mask.only(0).firstDefined();
        int distance = mask.at(anchor) - anchor;
        for (int group = 2; group <= length && distance != 0; group *= 2) {
            int size = group;
            if (mask.matches(position ->
                    Math.floorDiv(position + distance, size) == position / size ? position + distance : zero)) {
                return shiftGroups(source, size * BYTES / length, distance * BYTES / length);
            }
        }
        return NO_REGISTER;
    }

    /** A positive distance moves bytes down. */
    private int shiftGroups(int source, int groupBytes, int distance) {
        boolean down = distance > 0;
        Opcode opcode = switch (groupBytes) {
            case Short.BYTES -> down ? X86Opcodes.PSRLWri : X86Opcodes.PSLLWri;
            case Integer.BYTES -> down ? X86Opcodes.PSRLDri : X86Opcodes.PSLLDri;
            case Long.BYTES -> down ? X86Opcodes.PSRLQri : X86Opcodes.PSLLQri;
            default -> down ? X86Opcodes.PSRLDQri : X86Opcodes.PSLLDQri;
        };
        return withImmediate(opcode, source, Math.abs(distance) * (groupBytes == BYTES ? 1 : Byte.SIZE));
    }

    /** The 16 bytes that start {@code distance} bytes into the two operands, laid end to end. */
    private int rotate(int low, int high, int distance) {
        if (selector.has(X86Feature.SSSE3)) {
            return emit(X86Opcodes.PALIGNRrri, high, low, distance);
        }
        return emit(X86Opcodes.PORrr, shiftGroups(low, BYTES, distance), shiftGroups(high, BYTES, distance - BYTES));
    }

    /** Matches a mask of bytes or words that takes every other lane. */
    private int packEvenOrOdd(int first, int second, ShuffleMask mask) {
        int lanesInAll = first == second ? mask.length() : 2 * mask.length();
        for (int odd = 0; odd < 2; odd++) {
            int offset = odd;
            if (mask.matches(position -> (2 * position + offset) % lanesInAll)) {
                boolean bytes = mask.length() == BYTES;
                int left = readyToPack(first, bytes, odd == 1);
                int right = first == second ? left : readyToPack(second, bytes, odd == 1);
                return emit(bytes ? X86Opcodes.PACKUSWBrr : X86Opcodes.PACKSSDWrr, left, right);
            }
        }
        return NO_REGISTER;
    }

    /** Extends the wanted half of each pair of lanes over the pair, so that packing does not saturate it. */
    private int readyToPack(int source, boolean bytes, boolean odd) {
        if (bytes) {
            return odd
                    ? withImmediate(X86Opcodes.PSRLWri, source, 8)
                    : emit(X86Opcodes.PANDrr, source, byteConstant(position -> position % 2 - 1));
        }
        return withImmediate(X86Opcodes.PSRADri, odd ? source : withImmediate(X86Opcodes.PSLLDri, source, 16), 16);
    }

    /** Takes each position from the operand that the mask names there. */
    private int blend(int first, int second, ShuffleMask mask) {
        int length = mask.length();
        if (length <= 8 && selector.has(X86Feature.SSE4_1)) {
            return emit(X86Opcodes.PBLENDWrri, first, second, mask.refinedTo(8).blendBits());
        } else if (length == 4 && Integer.bitCount(mask.blendBits() ^ 1) == 0) {
            return emit(X86Opcodes.MOVSSrr, first, second);
        } else if (length == 4) {
            return mergeFour(first, second, mask);
        }
        int takesSecond = byteConstant(position -> mask.at(position * length / BYTES) >= length ? -1 : 0);
        return emit(
                X86Opcodes.PORrr,
                emit(X86Opcodes.PANDrr, second, takesSecond),
                emit(X86Opcodes.PANDNrr, takesSecond, first));
    }

    /** {@code shufps} takes two lanes of each operand, so a half that mixes the operands is gathered first. */
    private int mergeFour(int first, int second, ShuffleMask mask) {
        int[] sources = new int[2];
        int[] picks = new int[4];
        for (int half = 0; half < 2; half++) {
            int one = mask.at(2 * half) != ANY ? mask.at(2 * half) : Math.max(mask.at(2 * half + 1), 0);
            int other = mask.at(2 * half + 1) != ANY ? mask.at(2 * half + 1) : one;
            boolean mixed = one / 4 != other / 4;
            sources[half] = one < 4 ? first : second;
            if (mixed) {
                sources[half] = emit(
                        X86Opcodes.SHUFPSrri,
                        sources[half],
                        other < 4 ? first : second,
                        new ShuffleMask(one, one, other, other).twoBitFields(0));
            }
            picks[2 * half] = mixed ? 0 : one;
            picks[2 * half + 1] = mixed ? 2 : other;
        }
        return emit(X86Opcodes.SHUFPSrri, sources[0], sources[1], new ShuffleMask(picks).twoBitFields(0));
    }

    /** {@code pshufb}, which leaves zeroes where the mask says {@link ShuffleMask#ANY}. */
    private int pickBytes(int source, ShuffleMask mask) {
        ShuffleMask bytes = mask.refinedTo(BYTES);
        return emit(
                X86Opcodes.PSHUFBrr,
                source,
                byteConstant(position -> bytes.at(position) == ANY ? -128 : bytes.at(position)));
    }

    private int permuteWordsInHalves(int source, ShuffleMask mask) {
        int identity = new ShuffleMask(0, 1, 2, 3).twoBitFields(0);
        int low = mask.twoBitFields(0) == identity
                ? source
                : withImmediate(X86Opcodes.PSHUFLWrri, source, mask.twoBitFields(0));
        return mask.twoBitFields(4) == identity ? low : withImmediate(X86Opcodes.PSHUFHWrri, low, mask.twoBitFields(4));
    }

    /** Brings to each half the two double words that it needs. If it needs more, each source half goes by itself. */
    private int permuteWords(int source, ShuffleMask mask) {
        int[] doubles = {ANY, ANY, ANY, ANY};
        int[] words = new int[8];
        for (int position = 0; position < 8; position++) {
            int lane = mask.at(position);
            int slot = position / 4 * 2;
            slot += doubles[slot] == ANY || doubles[slot] == lane / 2 ? 0 : 1;
            if (lane != ANY && doubles[slot] != ANY && doubles[slot] != lane / 2) {
                ShuffleMask sides = mask.map(word -> word < 4 ? word : word + 8);
                return blend(permute(source, sides.only(0)), permute(source, sides.only(1)), sides);
            }
            doubles[slot] = lane == ANY ? doubles[slot] : lane / 2;
            words[position] = lane == ANY ? ANY : 2 * slot + lane % 2;
        }
        return permuteWordsInHalves(permute(source, new ShuffleMask(doubles)), new ShuffleMask(words));
    }

    private int permuteBytes(int first, int second, ShuffleMask mask) {
        if (first != second) {
            return blend(permute(first, mask.only(0)), permute(second, mask.only(1)), mask);
        }
        ShuffleMask pairs = ShuffleMask.of(8, pair -> Math.max(mask.at(2 * pair), mask.at(2 * pair + 1)));
        if (mask.matches(position -> pairs.at(position / 2))) {
            return viaWords(first, first, pairs);
        }
        int zero = builder.constant(type, 0);
        int low = viaWords(first, zero, ShuffleMask.of(8, mask::at));
        ShuffleMask upper = ShuffleMask.of(8, position -> mask.at(8 + position));
        return emit(X86Opcodes.PACKUSWBrr, low, upper.firstDefined() < 0 ? low : viaWords(first, zero, upper));
    }

    /** Eight of the bytes, each as the low half of a word whose high half comes from {@code filler}. */
    private int viaWords(int source, int filler, ShuffleMask mask) {
        int low = mask.usesOperand(0) ? emit(X86Opcodes.PUNPCKLBWrr, source, filler) : source;
        int high = mask.usesOperand(1) ? emit(X86Opcodes.PUNPCKHBWrr, source, filler) : low;
        return shuffle(low, high, mask);
    }

    private int byteConstant(IntUnaryOperator byteAt) {
        long[] bytes = new long[type.bytes()];
        Arrays.setAll(bytes, position -> byteAt.applyAsInt(position % BYTES));
        return builder.vectorConstant(MachineType.I8.withLanes(bytes.length), bytes);
    }

    private int emit(Opcode opcode, int first, int second) {
        return selector.target(opcode, type, use(first), use(second));
    }

    private int emit(Opcode opcode, int first, int second, int bits) {
        return selector.target(opcode, type, use(first), use(second), immediate((byte) bits));
    }

    private int withImmediate(Opcode opcode, int source, int bits) {
        return selector.target(opcode, type, use(source), immediate((byte) bits));
    }
}
