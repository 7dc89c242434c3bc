package dev.lathe.targets.amdgpu;

import dev.lathe.analysis.Uniformity;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.simt.Structurizer;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.Objects;

/**
 * Finds what differs between the lanes of a wave, and acts on it: values get their banks, and control flow its structure.
 *
 * <p>It needs a legal function. Afterwards every register has a class, every callee is uniform, and every divergent
 * branch is a {@code LANE_BRANCH} whose second successor post-dominates it. Banks come first, since the flow blocks of
 * the {@link Structurizer} would make values look divergent that are not.
 */
final class DivergentControl {
    private DivergentControl() {}

    static void run(PassContext context) {
        AmdgpuTarget target = (AmdgpuTarget) context.target();
        MachineFunction function = context.function();
        RegisterTable registers = function.registers();
        Structurizer.prepare(function);
        Uniformity uniformity = Uniformity.of(function, target);
        if (serializeDivergentCalls(target, function, uniformity)) {
            uniformity = Uniformity.of(function, target);
        }
        List<Block> divergent = function.blocks().stream()
                .filter(uniformity::hasDivergentBranch)
                .toList();
        BankAssignment.run(function, uniformity, target.chip());
        int firstNew = registers.limit();
        List<Instruction> branches = Structurizer.run(
                function,
                divergent,
                register -> registers.type(register) == MachineType.I1 || Banks.isVector(registers, register));
        for (int register = firstNew; register < registers.limit(); register++) {
            if (registers.type(register) == MachineType.I1 && !registers.isLeaf(register)) {
                registers.setRegisterClass(register, target.chip().maskClass());
            }
        }
        branches.forEach(DivergentControl::makeLaneBranch);
    }

    /** The complement of a comparison costs nothing if it replaces the comparison. Any other becomes part of the branch. */
    private static void makeLaneBranch(Instruction branch) {
        RegisterTable registers = branch.function().registers();
        int condition = branch.register(0);
        boolean inverted = false;
        for (Instruction not = branch.source(0); isComplement(not); not = not.source(1)) {
            Operation source = not.source(1).operation();
            boolean isComparison = source == Operation.COMPARE || source == Operation.FLOAT_COMPARE;
            if (isComparison
                    && registers.hasOneUse(not.register(1))
                    && not.source(1).isIn(not.block())) {
                break;
            }
            condition = not.register(1);
            inverted = !inverted;
        }
        new Builder(branch.function())
                .before(branch)
                .emit(AmdgpuOpcodes.LANE_BRANCH, Operand.use(condition), Operand.immediate(inverted ? 1 : 0));
        branch.erase();
    }

    private static boolean isComplement(Instruction instruction) {
        return instruction.operation() == Operation.XOR
                && instruction.function().registers().isConstant(instruction.register(2), -1);
    }

    private static boolean serializeDivergentCalls(
            AmdgpuTarget target, MachineFunction function, Uniformity uniformity) {
        List<Instruction> calls = AllInstructions.of(function);
        calls.removeIf(each -> each.operation() != Operation.CALL || !uniformity.isDivergentUse(each, 0));
        calls.forEach(call -> serialize(target, call));
        return !calls.isEmpty();
    }

    /** A wave has one program counter, so a loop calls the first lane's callee for all lanes that share it, and so on. */
    private static void serialize(AmdgpuTarget target, Instruction call) {
        MachineFunction function = call.function();
        Block before = call.block();
        Block calling = before.splitBefore(call);
        Block after = calling.splitBefore(Objects.requireNonNull(call.next()));
        Block header = function.newBlock();
        Block latch = function.newBlock();
        Builder builder = new Builder(function).before(call);
        builder.atEnd(before).jump(header);
        int first = new IntrinsicBuilder(target, builder.atEnd(header)).byWords("readfirstlane.", call.register(0));
        int isServed = builder.compare(Predicate.EQ, call.register(0), first);
        builder.branch(isServed, calling, latch, 0.5f);
        builder.atEnd(calling).jump(latch);
        builder.atEnd(latch).branch(isServed, after, header, 0.5f);
        call.setRegister(0, first);
        for (int index = 1; index < call.operandCount(); index++) {
            if (Operand.isVirtualDefinition(call.operand(index))) {
                Instruction phi = builder.phi(latch, call.type(index));
                function.registers().replaceUses(call.register(index), phi.result());
                phi.addOperand(Operand.use(builder.undefined(call.type(index))));
                phi.addOperand(Operand.use(call.register(index)));
            }
        }
    }
}
