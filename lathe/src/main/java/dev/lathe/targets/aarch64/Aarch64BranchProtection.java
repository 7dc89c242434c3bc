package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.object.Output;
import dev.lathe.target.BranchMarks;
import dev.lathe.target.PassContext;
import java.util.Objects;

/**
 * What {@code -mbranch-protection} asks for: marks where indirect branches may land, and signed return addresses, which
 * the frame writer makes. All of these instructions do nothing on a processor that lacks them.
 *
 * <p>The pass runs after layout. A {@code bti c} opens the function, and a {@code bti j} each block that a jump through
 * a register or the unwinder may reach, and what follows a call that returns twice.
 */
final class Aarch64BranchProtection {
    private static final String MARKING = "branch-target-enforcement";
    private static final String SIGNING = "sign-return-address";

    private static final int FEATURES_PROPERTY = 0xc000_0000;

    private Aarch64BranchProtection() {}

    static void describe(IrModule module, Output output) {
        BranchMarks.declare(module, output, FEATURES_PROPERTY, MARKING, SIGNING);
    }

    static boolean signs(MachineFunction function, boolean savesReturnAddress) {
        String scope = function.attributes().value(SIGNING);
        boolean signs = scope.equals("all") || (scope.equals("non-leaf") && savesReturnAddress);
        if (signs && function.attributes().value(SIGNING + "-key").equals("b_key")) {
            throw new UnsupportedInputException(
                    null, "@" + function.name() + " cannot sign its return address with the B key");
        }
        return signs;
    }

    /** Makes the users of {@code llvm.returnaddress} see a plain address. Any frame's may be signed. */
    static void stripReturnAddress(PassContext context, Instruction intrinsic) {
        if (intrinsic.symbol(0).name().startsWith("llvm.returnaddress")) {
            int plain = intrinsic.register(1);
            int signed = context.function().registers().createLike(plain);
            intrinsic.setRegister(1, signed);
            context.newBuilder().after(intrinsic).emit(STRIP_SIGNATURE, Operand.define(plain), Operand.use(signed));
        }
    }

    static void run(PassContext context) {
        MachineFunction function = context.function();
        if (!BranchMarks.isOn(function, MARKING)) {
            return;
        }
        Builder builder = new Builder(function);
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                BranchMarks.markSecondReturn(builder, cursor, BTI_J);
            }
            Instruction first = Objects.requireNonNull(block.firstOrdinary());
            if (block == function.entry() && first.opcode() != PACIASP) {
                // Signing is a mark too.
                builder.before(first).emit(BTI_C);
            } else if (isJumpedTo(block)) {
                builder.before(first).emit(BTI_J);
            }
        }
    }

    private static boolean isJumpedTo(Block block) {
        boolean isJumpedTo = block.label() != null || block.isLandingPad();
        for (int index = 0; index < block.predecessorCount(); index++) {
            isJumpedTo |= block.predecessor(index).terminator().opcode() == BR;
        }
        return isJumpedTo;
    }
}
