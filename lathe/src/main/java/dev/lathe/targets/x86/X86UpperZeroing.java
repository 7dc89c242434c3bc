package dev.lathe.targets.x86;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Property;
import dev.lathe.target.PassContext;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * Clears the upper halves of the YMM registers before control goes to other functions, whose SSE code would be slowed
 * by them.
 *
 * <p>It runs after allocation. A {@code vzeroupper} goes before each call and return that an instruction on YMM
 * registers may precede, unless a whole YMM register is passed or preserved there.
 */
final class X86UpperZeroing {
    private static final int YMM_BITS = 256;

    private X86UpperZeroing() {}

    static void run(PassContext context) {
        MachineFunction function = context.function();
        if (context.target().conventions().calleeSaved(function).contains(X86Registers.XMM15)) {
            return;
        }
        BitSet startsDirty = new BitSet();
        Deque<Block> pending = new ArrayDeque<>(function.blocks());
        Builder builder = new Builder(function);
        // A block is walked as clean, and once more if it turns out to start dirty.
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (walk(builder, block, startsDirty.get(block.id()))) {
                for (int index = 0; index < block.successorCount(); index++) {
                    Block next = block.successor(index);
                    if (!startsDirty.get(next.id())) {
                        startsDirty.set(next.id());
                        pending.add(next);
                    }
                }
            }
        }
    }

    /** Tells whether the block ends dirty. */
    private static boolean walk(Builder builder, Block block, boolean startsDirty) {
        boolean isDirty = startsDirty;
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            if (cursor.opcode() == X86Opcodes.VZEROUPPER || cursor.opcode() == X86Opcodes.VZEROALL) {
                isDirty = false;
            } else if (usesYmm(cursor)) {
                isDirty = true;
            } else if (isDirty && givesUpVectors(cursor)) {
                builder.before(cursor).emit(X86Opcodes.VZEROUPPER);
                isDirty = false;
            }
        }
        return isDirty;
    }

    private static boolean usesYmm(Instruction instruction) {
        List<OperandDescriptor> operands = instruction.opcode().operands();
        for (int index = 0; index < operands.size(); index++) {
            if (operands.get(index).bits() == YMM_BITS) {
                return true;
            }
        }
        return instruction.hasFlag(InstructionFlags.PASSES_WIDE_VECTORS);
    }

    private static boolean givesUpVectors(Instruction instruction) {
        return instruction.has(Property.RETURNS)
                || (instruction.has(Property.CALLS) && instruction.clobbers().contains(X86Registers.XMM15));
    }
}
