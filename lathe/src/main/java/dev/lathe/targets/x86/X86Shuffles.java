package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.select.ShuffleMask.ANY;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.ShuffleMask;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Selects shuffles. This class brings one into its simplest form and deals with those that cross the halves of a
 * 256-bit vector; {@link X86LaneShuffler} does the rest.
 */
final class X86Shuffles {
    private static final int WIDE_BYTES = 32;

    private final X86Selector selector;
    private final Builder builder;
    private final RegisterTable registers;

    X86Shuffles(X86Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        this.registers = builder.function().registers();
    }

    /** The value of a generic shuffle, whose result may have half or twice the lanes of its operands. */
    int select(Instruction shuffle) {
        MachineType type = shuffle.type(0);
        MachineType source = shuffle.type(1);
        int first = shuffle.register(1);
        int second = shuffle.register(2);
        ShuffleMask mask = ShuffleMask.of(shuffle);
        if (type.lanes() == source.lanes()) {
            return shuffle(type, first, second, mask);
        }
        if (type.lanes() < source.lanes()) {
            return fromHalves(type, mask, index -> half(index < 2 ? first : second, index % 2));
        }
        return byHalves(type, mask, index -> index == 0 ? first : second);
    }

    /** Shuffles two vectors of the given type. The mask's length says what size of lane it moves. */
    int shuffle(MachineType type, int first, int second, ShuffleMask original) {
        int length = original.length();
        ShuffleMask mask = original.map(
                lane -> isUndefined(lane < length ? first : second) ? ANY : first == second ? lane % length : lane);
        if (mask.firstDefined() < 0) {
            return builder.undefined(type);
        } else if (!mask.usesOperand(0)) {
            return shuffle(type, /* first= */ second, /* second= */ first, mask.commuted());
        } else if (mask.matches(position -> position)) {
            return first;
        }
        for (ShuffleMask paired = mask.paired(); paired != null; paired = mask.paired()) {
            mask = paired;
        }
        int other = mask.usesOperand(1) ? second : first;
        return X86Selector.isWide(type)
                ? shuffleWide(type, first, other, mask)
                : new X86LaneShuffler(selector, builder, type).shuffle(first, other, mask);
    }

    private boolean isUndefined(int register) {
        return registers.definition(register).operation() == Operation.UNDEFINED;
    }

    private int shuffleWide(MachineType type, int first, int second, ShuffleMask mask) {
        int laneBytes = WIDE_BYTES / mask.length();
        if (mask.length() == 2) {
            return permuteHalves(type, first, second, mask);
        } else if (laneBytes >= Integer.BYTES && mask.isBlend()) {
            return selector.target(X86Opcodes.BLENDPSrri, type, use(first), use(second), immediate((byte)
                    mask.refinedTo(8).blendBits()));
        } else if (!selector.has(X86Feature.AVX2)) {
            return byHalves(
                    type,
                    mask.refinedTo(Math.max(mask.length(), type.lanes())),
                    index -> half(index < 2 ? first : second, index % 2));
        } else if (first == second && mask.matches(_ -> 0)) {
            return broadcast(type, first, laneBytes);
        }
        ShuffleMask repeated = mask.repeatedInHalves();
        if (repeated != null) {
            return new X86LaneShuffler(selector, builder, type).shuffle(first, second, repeated);
        }
        return first == second ? permute(type, first, mask) : combine(type, first, second, mask);
    }

    private int permuteHalves(MachineType type, int first, int second, ShuffleMask mask) {
        int low = Math.max(mask.at(0), 0);
        if (mask.at(1) == ANY) {
            return retyped(type, half(low < 2 ? first : second, low % 2));
        } else if (mask.isBlend()) {
            return selector.target(X86Opcodes.BLENDPSrri, type, use(first), use(second), immediate((byte)
                    mask.refinedTo(8).blendBits()));
        } else if (low % 2 == 0 && mask.at(1) % 2 == 0) {
            return selector.target(
                    X86Opcodes.VINSERTF128rri,
                    type,
                    use(low == 0 ? first : second),
                    use(mask.at(1) == 0 ? first : second),
                    immediate(1));
        }
        return selector.target(
                X86Opcodes.VPERM2F128rri, type, use(first), use(second), immediate(low | mask.at(1) << 4));
    }

    /** Copies the lowest lane to all. It needs AVX2. */
    int broadcast(MachineType type, int source, int laneBytes) {
        boolean wide = X86Selector.isWide(type);
        Opcode opcode = switch (laneBytes) {
            case Byte.BYTES -> wide ? X86Opcodes.VPBROADCASTBYrr : X86Opcodes.VPBROADCASTBrr;
            case Short.BYTES -> wide ? X86Opcodes.VPBROADCASTWYrr : X86Opcodes.VPBROADCASTWrr;
            case Integer.BYTES -> wide ? X86Opcodes.VPBROADCASTDYrr : X86Opcodes.VPBROADCASTDrr;
            default -> wide ? X86Opcodes.VPBROADCASTQYrr : X86Opcodes.VPBROADCASTQrr;
        };
        return selector.target(opcode, type, use(source));
    }

    private int permute(MachineType type, int source, ShuffleMask mask) {
        if (mask.length() == 4) {
            return selector.target(X86Opcodes.VPERMQrri, type, use(source), immediate((byte) mask.twoBitFields(0)));
        } else if (mask.length() == 8) {
            long[] indices = IntStream.range(0, 8)
                    .mapToLong(position -> Math.max(mask.at(position), 0))
                    .toArray();
            return selector.target(
                    X86Opcodes.VPERMDrr,
                    type,
                    use(builder.vectorConstant(MachineType.I32.withLanes(8), indices)),
                    use(source));
        }
        ShuffleMask bytes = mask.refinedTo(WIDE_BYTES);
        int staying = pickBytes(type, source, bytes, true);
        if (bytes.staysInHalves()) {
            return staying;
        }
        int exchanged = permute(type, source, new ShuffleMask(2, 3, 0, 1));
        return selector.target(X86Opcodes.PORrr, type, use(staying), use(pickBytes(type, exchanged, bytes, false)));
    }

    /** Picks the bytes that stay in their half, or those that do not, and leaves zeroes for the others. */
    private int pickBytes(MachineType type, int source, ShuffleMask bytes, boolean staying) {
        long[] control = new long[WIDE_BYTES];
        for (int position = 0; position < WIDE_BYTES; position++) {
            int lane = bytes.at(position);
            control[position] = lane != ANY && (lane / 16 == position / 16) == staying ? lane % 16 : -128;
        }
        return selector.target(
                X86Opcodes.PSHUFBrr,
                type,
                use(source),
                use(builder.vectorConstant(MachineType.I8.withLanes(WIDE_BYTES), control)));
    }

    private int combine(MachineType type, int first, int second, ShuffleMask mask) {
        int length = mask.length();
        int left = shuffle(type, first, first, mask.only(0));
        int right = shuffle(type, second, second, mask.only(1));
        if (length <= 8) {
            return selector.target(X86Opcodes.BLENDPSrri, type, use(left), use(right), immediate((byte)
                    mask.refinedTo(8).blendBits()));
        }
        long[] takesRight = IntStream.range(0, WIDE_BYTES)
                .mapToLong(position -> mask.at(position * length / WIDE_BYTES) >= length ? -1 : 0)
                .toArray();
        int chooser = builder.vectorConstant(MachineType.I8.withLanes(WIDE_BYTES), takesRight);
        return selector.target(X86Opcodes.PBLENDVBrr, type, use(left), use(right), use(chooser));
    }

    /** Makes each half of a wide result by itself, from 128-bit sources. */
    private int byHalves(MachineType type, ShuffleMask mask, IntUnaryOperator sourceAt) {
        MachineType halfType = type.withLanes(type.lanes() / 2);
        int count = mask.length() / 2;
        int low = fromHalves(halfType, ShuffleMask.of(count, mask::at), sourceAt);
        ShuffleMask upper = ShuffleMask.of(count, position -> mask.at(count + position));
        return upper.firstDefined() < 0 ? retyped(type, low) : join(type, low, fromHalves(halfType, upper, sourceAt));
    }

    /** A 128-bit result from up to four 128-bit sources, which the mask numbers through. */
    private int fromHalves(MachineType type, ShuffleMask mask, IntUnaryOperator sourceAt) {
        int length = mask.length();
        int result = builder.undefined(type);
        ShuffleMask done = ShuffleMask.of(length, _ -> ANY);
        int pending = result;
        for (int index = 0; index < 4; index++) {
            ShuffleMask part = mask.only(index);
            if (part.firstDefined() >= 0) {
                ShuffleMask earlier = done;
                if (earlier.usesOperand(1)) {
                    result = shuffle(type, result, pending, earlier);
                    earlier = positionsOf(earlier);
                }
                pending = sourceAt.applyAsInt(index);
                done = overlay(earlier, part);
            }
        }
        return shuffle(type, result, pending, done);
    }

    private static ShuffleMask positionsOf(ShuffleMask mask) {
        return ShuffleMask.of(mask.length(), position -> mask.at(position) == ANY ? ANY : position);
    }

    /** The first mask, with the lanes of the second taken from the second operand. */
    private static ShuffleMask overlay(ShuffleMask first, ShuffleMask second) {
        return ShuffleMask.of(
                first.length(),
                position -> second.at(position) == ANY ? first.at(position) : first.length() + second.at(position));
    }

    int half(int vector, int index) {
        MachineType type =
                registers.type(vector).withLanes(registers.type(vector).lanes() / 2);
        return index == 0
                ? retyped(type, vector)
                : selector.target(X86Opcodes.VEXTRACTF128rri, type, use(vector), immediate(1));
    }

    int join(MachineType type, int low, int high) {
        return selector.target(X86Opcodes.VINSERTF128rri, type, use(retyped(type, low)), use(high), immediate(1));
    }

    /** The low bytes of a vector register under another type. */
    int retyped(MachineType type, int value) {
        if (registers.type(value) == type) {
            return value;
        }
        int copy = registers.create(type);
        builder.copy(copy, value);
        return copy;
    }
}
