package dev.lathe.ir;

import dev.lathe.ir.IrType.MarkerType;
import java.util.List;

/** Brings calls of intrinsics from older LLVM versions into the form of LLVM 22. */
public final class IntrinsicUpgrade {
    private IntrinsicUpgrade() {}

    /** Adds an instruction to a block, unless it only carries debug information. */
    public static void append(IrInstruction instruction, List<IrInstruction> block) {
        if (!(instruction.opcode() == IrOpcode.CALL
                && instruction.type() == MarkerType.VOID
                && instruction.operand(0) instanceof IrFunction callee
                && callee.isIntrinsic()
                && callee.name().startsWith("llvm.dbg."))) {
            block.add(instruction);
        }
    }
}
