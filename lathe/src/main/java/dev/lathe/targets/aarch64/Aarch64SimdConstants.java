package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.F128;
import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.targets.aarch64.Aarch64Immediates.UNFIT;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Literal;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import dev.lathe.target.ByteFloats;

/** Selects a constant float or vector, always as one instruction that the allocator can repeat. */
final class Aarch64SimdConstants {
    private final Aarch64Selector selector;
    private final MachineFunction function;
    private final MachineType type;

    /** The two halves of the register. A shorter constant is repeated to fill them. */
    private final long low;

    private final long high;

    Aarch64SimdConstants(Aarch64Selector selector) {
        this.selector = selector;
        Instruction constant = selector.root();
        function = constant.function();
        type = constant.type(0);
        low = word(constant, 0);
        high = word(constant, 1);
    }

    private static long word(Instruction constant, int position) {
        MachineType type = constant.type(0);
        int given = constant.operandCount() - 1;
        if (type == F128) {
            return position < given ? constant.immediate(1 + position) : constant.immediate(1) >> (Long.SIZE - 1);
        }
        int perWord = Long.SIZE / type.scalarBits();
        long word = 0;
        for (int lane = 0; lane < perWord; lane++) {
            long bits = constant.immediate(1 + (position * perWord + lane) % given);
            word |= Bits.zeroExtend(bits, type.scalarBits()) << (lane * type.scalarBits());
        }
        return word;
    }

    void select() {
        boolean isScalar = type == F32 || type == F64;
        int field = ByteFloats.encode(type.scalar(), low);
        if (isScalar && field != ByteFloats.NONE) {
            selector.targetForRoot(type == F32 ? FMOVSi : FMOVDi, immediate(field));
        } else if (low == high
                && type.isFloat()
                && type.isVector()
                && field != ByteFloats.NONE
                && repeatsEvery(type.scalarBits())) {
            selector.targetForRoot(VFMOVi, immediate(field), immediate(Aarch64Shapes.of(type)));
        } else if (low != high || !selectRepeated()) {
            selectOther();
        }
    }

    private boolean repeatsEvery(int bits) {
        return Long.rotateLeft(low, bits) == low;
    }

    private boolean selectRepeated() {
        long mask = Aarch64Immediates.byteMask(low);
        if (mask != UNFIT) {
            selector.targetForRoot(VMOVI_MASK, immediate(mask), immediate(Aarch64Shapes.TWO_DOUBLES));
            return true;
        } else if (repeatsEvery(Byte.SIZE)) {
            selector.targetForRoot(VMOVI_BYTES, immediate(low & 0xFF), immediate(Aarch64Shapes.inBytes(type)));
            return true;
        }
        return selectLanes(VMOVIi, low, Short.SIZE)
                || selectLanes(VMOVIi, low, Integer.SIZE)
                || selectLanes(VMVNIi, ~low, Short.SIZE)
                || selectLanes(VMVNIi, ~low, Integer.SIZE);
    }

    /** Whether a lane of 16 or 32 bits has at most one byte that is not zero, as some immediates must. */
    static boolean isLaneByte(long lane, int laneBits) {
        int shape = Aarch64Shapes.of(laneBits / Byte.SIZE, Long.BYTES);
        return (laneBits == Short.SIZE || laneBits == Integer.SIZE)
                && Aarch64Immediates.field(TABLE.kind(VMOVIi, 1), lane, shape) != UNFIT;
    }

    private boolean selectLanes(Opcode row, long bits, int laneBits) {
        long lane = Bits.zeroExtend(bits, laneBits);
        int shape = Aarch64Shapes.of(laneBits / Byte.SIZE, type.bytes());
        boolean fits = repeatsEvery(laneBits) && isLaneByte(lane, laneBits);
        if (fits) {
            selector.targetForRoot(row, immediate(lane), immediate(shape));
        }
        return fits;
    }

    private void selectOther() {
        long bytes = immediate(type.bytes());
        long bits = Bits.zeroExtend(low, type.bits());
        if (type.bytes() <= Long.BYTES && Aarch64Constants.instructionCount(bits) <= Aarch64Sequences.LONGEST_FLOAT) {
            selector.targetForRoot(FLOAT_CONSTANT, function.immediate(bits), bytes);
            return;
        }
        ByteList contents = new ByteList();
        contents.add(low, Long.BYTES);
        if (type.bytes() > Long.BYTES) {
            contents.add(high, Long.BYTES);
        }
        selector.targetForRoot(LITERAL, function.symbol(function.literal(Literal.of(contents.toArray()))), bytes);
    }
}
