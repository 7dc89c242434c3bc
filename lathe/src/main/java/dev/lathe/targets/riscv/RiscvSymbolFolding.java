package dev.lathe.targets.riscv;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.PassContext;

/**
 * Lets a load or a store name a nearby symbol itself, where it is the only user of an address of its own block. It runs
 * after addresses have been shared and hoisted, and before allocation.
 *
 * <pre>
 * %a = ADDRESS counter          (auipc, addi)
 * %v = LW %a, 4           =&gt;    %v = LW zero, counter+4    (auipc, lw)
 * </pre>
 */
final class RiscvSymbolFolding {
    private static final int BASE = 1;
    private static final int OFFSET = 2;

    private RiscvSymbolFolding() {}

    static void run(PassContext context) {
        RegisterTable registers = context.function().registers();
        for (int register = 1; register < registers.limit(); register++) {
            if (registers.hasOneUse(register)
                    && registers.definition(register).opcode() == RiscvOpcodes.ADDRESS
                    && registers.useOperandIndex(register, 0) == BASE) {
                fold(registers.definition(register), registers.user(register, 0));
            }
        }
    }

    private static void fold(Instruction address, Instruction user) {
        long symbol = address.operand(1);
        if (Operand.modifier(symbol) == SymbolModifier.NONE
                && RiscvOpcodes.TABLE.addressIndex(user.opcode()) == BASE
                && user.isIn(address.block())) {
            user.setOperand(OFFSET, Operand.withOffset(symbol, Operand.offset(symbol) + (int) user.immediate(OFFSET)));
            user.setOperand(BASE, Operand.physical(RiscvRegisters.ZERO));
            address.erase();
        }
    }
}
