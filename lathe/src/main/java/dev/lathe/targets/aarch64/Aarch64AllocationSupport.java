package dev.lathe.targets.aarch64;

import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.target.AllocationSupport;

/** Moves values on AArch64. */
final class Aarch64AllocationSupport implements AllocationSupport {
    private static boolean isSimd(int register) {
        return Aarch64Registers.SIMD.contains(register);
    }

    @Override
    public int registerBytes(int register) {
        return isSimd(register) ? MachineType.I128.bytes() : Long.BYTES;
    }

    static Opcode move(int destination, int source, int bytes) {
        boolean isWord = bytes <= Integer.BYTES;
        if (isSimd(destination) && isSimd(source)) {
            return bytes > Long.BYTES ? VMOV : FMOVD;
        } else if (isSimd(destination)) {
            return isWord ? FMOVSW : FMOVDX;
        } else if (isSimd(source)) {
            return isWord ? FMOVWS : FMOVXD;
        }
        return isWord ? MOVWr : MOVXr;
    }

    @Override
    public void copy(Builder builder, int destination, int source, int bytes) {
        Opcode move = move(destination, source, bytes);
        if (move == VMOV) {
            builder.emit(move, physical(destination), physical(source), Operand.immediate(Aarch64Shapes.SIXTEEN_BYTES));
        } else {
            builder.emit(move, physical(destination), physical(source));
        }
    }

    @Override
    public void load(Builder builder, int destination, FrameObject slot) {
        access(builder, loadOf(destination, slot.size()), destination, slot);
    }

    @Override
    public void store(Builder builder, FrameObject slot, int source) {
        access(builder, storeOf(source, slot.size()), source, slot);
    }

    static Opcode loadOf(int register, long bytes) {
        if (isSimd(register)) {
            return Aarch64Addresses.simdLoad((int) bytes);
        }
        return bytes > Integer.BYTES ? LDRX : LDRW;
    }

    static Opcode storeOf(int register, long bytes) {
        if (isSimd(register)) {
            return Aarch64Addresses.simdStore((int) bytes);
        }
        return bytes > Integer.BYTES ? STRX : STRW;
    }

    private static void access(Builder builder, Opcode opcode, int register, FrameObject slot) {
        builder.emit(opcode, physical(register), Operand.frame(slot, 0), Operand.immediate(0))
                .setAttachment(MemoryAccess.of((int) slot.size(), slot.alignment()));
    }
}
