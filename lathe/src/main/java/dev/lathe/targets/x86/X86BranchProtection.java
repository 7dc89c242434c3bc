package dev.lathe.targets.x86;

import dev.lathe.ir.Attributes;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.target.BranchMarks;
import dev.lathe.target.PassContext;

/**
 * Marks where indirect branches may land, for processors that check it ({@code -fcf-protection=branch}).
 *
 * <p>It runs after layout. An {@code endbr64} opens a function whose address may be taken, each block whose address is,
 * each landing pad, and what follows a call that returns twice. A jump through a table, which cannot be changed, and a
 * {@code nocf_check} call get the {@code notrack} prefix instead.
 */
final class X86BranchProtection {
    private X86BranchProtection() {}

    static void refuseLongJumps(Instruction intrinsic) {
        if (intrinsic.symbol(0).name().startsWith("llvm.eh.sjlj.")
                && BranchMarks.isOn(intrinsic.function(), "cf-protection-return")) {
            throw intrinsic.unsupported("llvm.eh.sjlj.* cannot be used with a shadow stack (cf-protection-return)");
        }
    }

    static void run(PassContext context) {
        MachineFunction function = context.function();
        if (!BranchMarks.isOn(function, "cf-protection-branch")) {
            return;
        }
        Builder builder = new Builder(function);
        Attributes attributes = function.attributes();
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                protect(builder, cursor);
            }
            boolean isEntered = block == function.entry()
                    ? attributes.has("address-taken") && !attributes.has("nocf_check")
                    : block.label() != null || block.isLandingPad();
            if (isEntered) {
                builder.at(block, block.firstOrdinary()).emit(X86Opcodes.ENDBR64);
            }
        }
    }

    private static void protect(Builder builder, Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (instruction.attachment() instanceof CallSite site) {
            boolean isIndirect = opcode != X86Opcodes.CALL64pcrel && opcode != X86Opcodes.TAILJMP64pcrel;
            if (isIndirect && site.attributes().has("nocf_check")) {
                builder.before(instruction).emit(X86Opcodes.NOTRACK);
            }
            BranchMarks.markSecondReturn(builder, instruction, X86Opcodes.ENDBR64);
        } else if ((opcode == X86Opcodes.JMP64r || opcode == X86Opcodes.JMP64m) && isTableJump(instruction.block())) {
            builder.before(instruction).emit(X86Opcodes.NOTRACK);
        }
    }

    private static boolean isTableJump(Block block) {
        return block.successorCount() > 0 && block.successorEdge(0).kind() == Edge.Kind.NORMAL;
    }
}
