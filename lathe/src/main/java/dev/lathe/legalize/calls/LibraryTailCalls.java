package dev.lathe.legalize.calls;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Signature;
import dev.lathe.mir.Block;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the calls that the legalizer made into jumps, where only a return of their results follows.
 *
 * <p>It runs on a legal function, so calls and returns already name their registers.
 *
 * <pre>
 * %1 in xmm0 = call sin, %0 in xmm0      =&gt;      tail_call sin, %0 in xmm0
 * return %1 in xmm0
 * </pre>
 */
public final class LibraryTailCalls {
    private LibraryTailCalls() {}

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        List<Instruction> calls = new ArrayList<>();
        for (Block block : function.blocks()) {
            Instruction last = block.terminator().previous();
            if (last != null && last.attachment() instanceof CallSite site && site.tail() == CallSite.Tail.ALLOWED) {
                calls.add(last);
            }
        }
        if (calls.isEmpty() || !TailPositions.allowsJumps(context) || !TailPositions.isFramePrivate(function)) {
            return;
        }
        RegisterSet preserved = context.target().conventions().calleeSaved(function);
        TailPositions positions = new TailPositions(function);
        for (Instruction call : calls) {
            Instruction exit = TailPositions.returnAfter(call);
            if (exit != null
                    && returnsOnlyResults(call, exit)
                    && preserved.minus(call.clobbers()).equals(preserved)) {
                positions.removeWhatFollows(call);
                makeJump(call);
            }
        }
        positions.removeEmptyBlocks();
    }

    private static boolean returnsOnlyResults(Instruction call, Instruction exit) {
        for (int index = 0; index < exit.operandCount(); index++) {
            // An immediate is the number of bytes that this function must pop.
            if (!Operand.isVirtual(exit.operand(index))) {
                return false;
            }
            long wanted = Operand.fixed(
                    Operand.define(TailPositions.returnedAfter(call, exit, index)),
                    Operand.fixedRegister(exit.operand(index)));
            if (!hasOperand(call, wanted)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasOperand(Instruction instruction, long operand) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (instruction.operand(index) == operand) {
                return true;
            }
        }
        return false;
    }

    private static void makeJump(Instruction call) {
        for (int index = call.operandCount() - 1; index > 0; index--) {
            if (Operand.isDefinition(call.operand(index))) {
                call.swapRemoveOperand(index);
            }
        }
        call.setOpcode(Operation.TAIL_CALL.opcode());
        call.setAttachment(CallSite.lowered(Signature.C_CONVENTION, Attributes.NONE, RegisterSet.EMPTY));
    }
}
