package dev.lathe.targets.arm;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.UnwindState;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.List;

/**
 * A frame as it is at calls, in the terms of the EHABI. From the top it has some room, the core registers, the doubles
 * and the rest.
 *
 * @param core a bit for each saved core register
 * @param doubles a bit for each saved double
 * @param distance from the stack pointer, or the frame pointer, to the lowest saved register
 */
record ArmUnwindProgram(long room, int core, int doubles, boolean hasFramePointer, long distance) {
    static final int FINISH = 0xB0;

    private static final int SUBTRACT = 0x40;
    private static final int POP_MASK = 0x80;
    private static final int FROM_REGISTER = 0x90;
    private static final int POP_FROM_R4_WITH_LR = 0xA8;
    private static final int ADD_LARGE = 0xB2;
    private static final int POP_DOUBLES = 0xC9;
    private static final int LARGEST_STEP = 0x100;

    static ArmUnwindProgram of(MachineFunction function) {
        UnwindState state = wholeFrame(function);
        int core = 0;
        int doubles = 0;
        long lowest = 0;
        for (UnwindState.Saved saved : state.saved()) {
            int bit = ArmOperands.bitOf(saved.register());
            core |= ArmRegisters.GPR.contains(saved.register()) ? bit : 0;
            doubles |= ArmRegisters.DPR.contains(saved.register()) ? bit : 0;
            lowest = Math.min(lowest, saved.offset());
        }
        long room = -lowest
                - (long) Integer.bitCount(core) * ArmCode.WORD
                - (long) Integer.bitCount(doubles) * Double.BYTES;
        return new ArmUnwindProgram(room, core, doubles, state.base() != ArmRegisters.SP, state.offset() + lowest);
    }

    /** The state at the end of the prologue, which is the only code that adds to it. */
    private static UnwindState wholeFrame(MachineFunction function) {
        UnwindState whole = new UnwindState(ArmRegisters.SP, 0, List.of());
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.attachment() instanceof UnwindState state && isFuller(state, whole)) {
                    whole = state;
                }
            }
        }
        return whole;
    }

    private static boolean isFuller(UnwindState state, UnwindState other) {
        if (state.saved().size() != other.saved().size()) {
            return state.saved().size() > other.saved().size();
        }
        return state.base() == other.base()
                ? state.offset() > other.offset()
                : state.base() == ArmFrameLowering.FRAME_POINTER;
    }

    ByteList bytes() {
        ByteList program = new ByteList();
        if (hasFramePointer) {
            program.add(FROM_REGISTER | ArmRegisters.encoding(ArmFrameLowering.FRAME_POINTER));
        }
        move(distance, program);
        if (doubles != 0) {
            program.add(POP_DOUBLES);
            program.add(Integer.numberOfTrailingZeros(doubles) << 4 | (Integer.bitCount(doubles) - 1));
        }
        int fromFourth = (core & ~ArmOperands.bitOf(ArmRegisters.LR)) >> 4;
        if (fromFourth != 0 && Bits.isPowerOfTwo(fromFourth + 1L)) {
            program.add(POP_FROM_R4_WITH_LR | (Integer.bitCount(fromFourth) - 1));
        } else if (core != 0) {
            program.add(POP_MASK | core >> 12);
            program.add(core >> 4);
        }
        move(room, program);
        return program;
    }

    private static void move(long bytes, ByteList program) {
        if (bytes > 2 * LARGEST_STEP) {
            program.add(ADD_LARGE);
            program.addLeb((bytes - 2 * LARGEST_STEP) / ArmCode.WORD - 1, false);
            return;
        }
        for (long left = Math.abs(bytes); left > 0; left -= LARGEST_STEP) {
            program.add((bytes < 0 ? SUBTRACT : 0) | ((int) Math.min(left, LARGEST_STEP) / ArmCode.WORD - 1));
        }
    }

    /** Adds the directives from which an assembler makes the same. */
    void print(StringBuilder text) {
        if (room > 0) {
            text.append("\t.pad\t#").append(room).append('\n');
        }
        if (core != 0) {
            ArmOperands.printList(text.append("\t.save\t"), core, ArmRegisters.R0);
            text.append('\n');
        }
        if (doubles != 0) {
            ArmOperands.printList(text.append("\t.vsave\t"), doubles, ArmRegisters.D0);
            text.append('\n');
        }
        if (hasFramePointer) {
            text.append("\t.setfp\tr11, sp, #").append(-distance).append('\n');
        } else if (distance > 0) {
            text.append("\t.pad\t#").append(distance).append('\n');
        }
    }
}
