package dev.lathe.targets.x86;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import java.util.Arrays;
import java.util.Set;

/**
 * Lets an instruction read a float or vector literal straight from memory.
 *
 * <p>It runs once constants have been shared and hoisted: one that is still loaded for a single user in its own block
 * gains nothing from a register.
 *
 * <pre>
 * %c = MOVSDrm [rip + literal]
 * %y = MULSDrr %x, %c            =>   %y = MULSDrm %x, [rip + literal]
 * </pre>
 */
final class X86LiteralFolding {
    private static final int ADDRESS_OPERANDS = 4;

    private static final Set<Opcode> MOVES = Set.of(
            X86Opcodes.MOVSSrm,
            X86Opcodes.MOVSDrm,
            X86Opcodes.MOVAPSrm,
            X86Opcodes.VMOVSSrm,
            X86Opcodes.VMOVSDrm,
            X86Opcodes.VMOVAPSrm,
            X86Opcodes.VMOVAPSYrm);

    private X86LiteralFolding() {}

    static void run(PassContext context) {
        RegisterTable registers = context.function().registers();
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.last();
            while (cursor != null) {
                Instruction previous = cursor.previous();
                if (cursor.has(Property.READS_MEMORY)
                        && loadsConstant(cursor)
                        && registers.hasOneUse(cursor.result())) {
                    foldIntoUser(cursor, registers);
                }
                cursor = previous;
            }
        }
    }

    private static boolean loadsConstant(Instruction load) {

        return load.attachment() instanceof MemoryAccess access
                && access.invariant()
                && MOVES.contains(load.opcode())
                && Operand.isPhysical(load.operand(1));
    }

    private static void foldIntoUser(Instruction load, RegisterTable registers) {
        Instruction user = registers.user(load.result(), 0);
        long[] address = Arrays.copyOfRange(load.operands(), 1, 1 + ADDRESS_OPERANDS);
        int index = registers.useOperandIndex(load.result(), 0);
        if (user.isIn(load.block()) && X86LoadFolding.canFold(user, index, load.access())) {
            X86LoadFolding.fold(user, index, load.access(), address);
            load.erase();
        }
    }
}
