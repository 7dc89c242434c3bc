package dev.lathe.targets.x86;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.target.PassContext;
import java.util.Map;

/**
 * Replaces the pseudo-instructions of selection, once the allocator has given their operands stack slots.
 *
 * <pre>
 * X87_PUSH80 frame0   =>   FLD80m [frame0]
 * </pre>
 */
final class X86PseudoExpansion {
    private static final Map<Opcode, Opcode> X87_TRANSFERS = Map.of(
            X86Opcodes.X87_PUSH32, X86Opcodes.FLD32m,
            X86Opcodes.X87_PUSH64, X86Opcodes.FLD64m,
            X86Opcodes.X87_PUSH80, X86Opcodes.FLD80m,
            X86Opcodes.X87_PUSH_INTEGER, X86Opcodes.FILD64m,
            X86Opcodes.X87_POP32, X86Opcodes.FSTP32m,
            X86Opcodes.X87_POP64, X86Opcodes.FSTP64m,
            X86Opcodes.X87_POP80, X86Opcodes.FSTP80m,
            X86Opcodes.X87_POP_ROUNDED, X86Opcodes.FISTP64m,
            X86Opcodes.X87_POP_TRUNCATED, X86Opcodes.FISTTP64m);

    private X86PseudoExpansion() {}

    static void run(PassContext context) {
        Builder builder = new Builder(context.function());
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                if (cursor.has(Property.SIDE_EFFECTS)) {
                    expand(cursor, builder);
                }
                cursor = next;
            }
        }
    }

    private static void expand(Instruction instruction, Builder builder) {
        Opcode transfer = X87_TRANSFERS.get(instruction.opcode());
        if (transfer != null) {
            builder.before(instruction)
                    .emit(
                            transfer,
                            X86AddressMatcher.of(instruction.operand(0), Operand.NONE, 1, Operand.immediate(0)));
        }
        if (transfer != null || instruction.opcode() == X86Opcodes.COMPILER_BARRIER) {
            instruction.erase();
        }
    }
}
