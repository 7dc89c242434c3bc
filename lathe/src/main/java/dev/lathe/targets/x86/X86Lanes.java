package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.select.ShuffleMask.ANY;

import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.ShuffleMask;

/** Selects the moves between scalars and the lanes of a vector. */
final class X86Lanes {
    private final X86Selector selector;
    private final X86Shuffles shuffles;
    private final Builder builder;

    X86Lanes(X86Selector selector, X86Shuffles shuffles, Builder builder) {
        this.selector = selector;
        this.shuffles = shuffles;
        this.builder = builder;
    }

    int extract(MachineType scalar, int vector, long index) {
        MachineType type = builder.type(vector);
        int lane = (int) (index & (type.lanes() - 1));
        if (X86Selector.isWide(type)) {
            return extract(scalar, shuffles.half(vector, 2 * lane / type.lanes()), lane);
        }
        int bits = type.scalarBits();
        if (type.isFloat()) {
            return toLowest(vector, lane);
        } else if (lane == 0) {
            return selector.target(bits == Long.SIZE ? X86Opcodes.MOVQrx : X86Opcodes.MOVDrx, scalar, use(vector));
        } else if (bits == Short.SIZE || selector.has(X86Feature.SSE4_1)) {
            X86Widths extractors = new X86Widths(
                    X86Opcodes.PEXTRBrri, X86Opcodes.PEXTRWrri, X86Opcodes.PEXTRDrri, X86Opcodes.PEXTRQrri);
            return selector.target(extractors.of(type.scalar()), scalar, use(vector), immediate(lane));
        } else if (bits == Byte.SIZE) {
            int word = wordAround(vector, lane);
            return lane % 2 == 0 ? word : builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, word, Byte.SIZE);
        }
        return extract(scalar, toLowest(vector, lane), 0);
    }

    private int toLowest(int vector, int lane) {
        MachineType type = builder.type(vector);
        return shuffles.shuffle(
                type, vector, vector, ShuffleMask.of(type.lanes(), position -> position == 0 ? lane : ANY));
    }

    private int wordAround(int vector, int byteLane) {
        return selector.target(X86Opcodes.PEXTRWrri, MachineType.I32, use(vector), immediate(byteLane / 2));
    }

    int insert(int vector, int value, long index) {
        MachineType type = builder.type(vector);
        int lane = (int) (index & (type.lanes() - 1));
        boolean fresh = builder.function().registers().definition(vector).operation() == Operation.UNDEFINED;
        if (fresh && lane == 0) {
            return inLowestLane(type, value);
        } else if (X86Selector.isWide(type)) {
            int half = 2 * lane / type.lanes();
            int changed = insert(shuffles.half(vector, half), value, lane);
            return selector.target(X86Opcodes.VINSERTF128rri, type, use(vector), use(changed), immediate(half));
        } else if (type.isInteger() && (type.scalarBits() == Short.SIZE || selector.has(X86Feature.SSE4_1))) {
            X86Widths inserters = new X86Widths(
                    X86Opcodes.PINSRBrri, X86Opcodes.PINSRWrri, X86Opcodes.PINSRDrri, X86Opcodes.PINSRQrri);
            return selector.target(inserters.of(type.scalar()), type, use(vector), use(value), immediate(lane));
        } else if (type.scalar() == MachineType.F32 && selector.has(X86Feature.SSE4_1)) {
            return selector.target(X86Opcodes.INSERTPSrri, type, use(vector), use(value), immediate(lane << 4));
        } else if (type.scalarBits() == Byte.SIZE) {
            return insertByte(vector, value, lane);
        }
        ShuffleMask mask = ShuffleMask.of(type.lanes(), position -> position == lane ? type.lanes() : position);
        return shuffles.shuffle(type, vector, inLowestLane(type, value), mask);
    }

    private int insertByte(int vector, int value, int lane) {
        int shift = lane % 2 * Byte.SIZE;
        int neighbour = builder.binaryWith(Operation.AND, wordAround(vector, lane), 0xFF00 >> shift);
        int moved = builder.binaryWith(
                Operation.SHIFT_LEFT, builder.convert(Operation.ZERO_EXTEND, MachineType.I32, value), shift);
        int word = builder.binary(Operation.OR, neighbour, moved);
        return selector.target(X86Opcodes.PINSRWrri, builder.type(vector), use(vector), use(word), immediate(lane / 2));
    }

    private int inLowestLane(MachineType type, int value) {
        if (type.isFloat()) {
            return shuffles.retyped(type, value);
        }
        return selector.target(
                type.scalarBits() == Long.SIZE ? X86Opcodes.MOVQxr : X86Opcodes.MOVDxr, type, use(value));
    }

    int splat(MachineType type, int value) {
        if (type.isFloat() && selector.has(X86Feature.AVX2)) {
            // Straight from the scalar, so that its load can be folded in.
            return shuffles.broadcast(type, value, type.scalar().bytes());
        }
        int lowest = inLowestLane(type, value);
        return shuffles.shuffle(type, lowest, lowest, ShuffleMask.of(type.lanes(), _ -> 0));
    }

    /** A scalar as the count of a vector shift, which reads all of the low 64 bits. */
    int shiftCount(int amount) {
        int count = builder.resize(Operation.ZERO_EXTEND, MachineType.I32, amount);
        return inLowestLane(MachineType.I32.withLanes(4), count);
    }

    /** Undoes the interleaving that a 256-bit pack leaves. */
    int quartersInOrder(int packed) {
        MachineType type = builder.type(packed);
        return X86Selector.isWide(type) ? shuffles.shuffle(type, packed, packed, new ShuffleMask(0, 2, 1, 3)) : packed;
    }

    /** Takes the bits of {@code ifSet} where a mask of whole lanes is set, and else those of {@code ifClear}. */
    int blend(MachineType type, int mask, int ifSet, int ifClear) {
        RegisterTable registers = builder.function().registers();
        if (registers.isConstant(ifClear, 0)) {
            return selector.target(X86Opcodes.ANDPSrr, type, use(mask), use(ifSet));
        } else if (registers.isConstant(ifSet, 0)) {
            return selector.target(X86Opcodes.ANDNPSrr, type, use(mask), use(ifClear));
        } else if (selector.has(X86Feature.AVX)
                && (type.scalarBits() >= Integer.SIZE || selector.has(X86Feature.AVX2))) {
            Opcode blender = type.scalarBits() >= Integer.SIZE ? X86Opcodes.BLENDVPSrr : X86Opcodes.PBLENDVBrr;
            return selector.target(blender, type, use(ifClear), use(ifSet), use(mask));
        }
        int kept = selector.target(X86Opcodes.ANDPSrr, type, use(ifSet), use(mask));
        return selector.target(
                X86Opcodes.ORPSrr,
                type,
                use(selector.target(X86Opcodes.ANDNPSrr, type, use(mask), use(ifClear))),
                use(kept));
    }

    /** A register of the given type that is all ones if a scalar boolean is true, and else zero. */
    int maskOf(MachineType type, int condition) {
        int word = builder.negate(builder.convert(Operation.ZERO_EXTEND, MachineType.I32, condition));
        MachineType words = MachineType.I32.withLanes(X86Selector.isWide(type) ? 8 : 4);
        return splat(words, word);
    }
}
