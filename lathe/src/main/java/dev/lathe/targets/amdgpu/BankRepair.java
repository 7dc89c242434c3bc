package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.List;

/**
 * Ends selection by making every phi, copy, tuple and fixed operand stay within one bank, so that the allocator never
 * moves a value between the two. A scalar goes to the vector bank by a move, and the other way it is read from the first
 * lane. The leaves that waited for their users are selected too.
 */
final class BankRepair {
    private final RegisterTable registers;
    private final LeafMoves leaves;

    private BankRepair(RegisterTable registers, LeafMoves leaves) {
        this.registers = registers;
        this.leaves = leaves;
    }

    static void run(MachineFunction function, LeafMoves leaves) {
        BankRepair repair = new BankRepair(function.registers(), leaves);
        List<Instruction> all = AllInstructions.of(function);
        for (Instruction instruction : all) {
            if (instruction.operation().isLeaf() && function.registers().registerClass(instruction.result()) == null) {
                repair.selectLeaf(instruction);
            }
        }
        for (Instruction instruction : all) {
            if (instruction.isPlaced()) {
                repair.repairUses(instruction);
            }
        }
    }

    private void selectLeaf(Instruction leaf) {
        if (registers.useCount(leaf.result()) == 0) {
            leaf.erase();
        } else {
            leaves.replace(leaf);
        }
    }

    private void repairUses(Instruction user) {
        int first =
                user.operation() == Operation.TARGET ? user.opcode().operands().size() : 0;
        for (int index = first; index < user.operandCount(); index++) {
            if (Operand.isVirtualUse(user.operand(index))) {
                boolean wantsVector = LeafMoves.wantsVector(user, index);
                if (wantsVector != Banks.isVector(registers, user.register(index))) {
                    leaves.builder().before(user.isPhi() ? user.useBlock(index).terminator() : user);
                    user.setRegister(index, leaves.inBank(user.register(index), wantsVector));
                }
            }
        }
    }
}
