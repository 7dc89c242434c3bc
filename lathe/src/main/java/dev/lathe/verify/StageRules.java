package dev.lathe.verify;

import static dev.lathe.verify.Violation.require;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import dev.lathe.target.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each {@link Stage} has done away with, and the classes and constraints of registers. */
final class StageRules {
    private final Stage stage;
    private final RegisterTable registers;
    private final @Nullable Target target;

    StageRules(MachineFunction function, @Nullable Target target) {
        this.stage = function.stage();
        this.registers = function.registers();
        this.target = target;
        require(
                registers.isInSsa() || hasReached(Stage.SELECTED),
                null,
                "a function stays in SSA until it is selected");
    }

    private boolean hasReached(Stage other) {
        return stage.compareTo(other) >= 0;
    }

    void check(Instruction instruction) {
        Operation operation = instruction.operation();
        require(
                !hasReached(Stage.SELECTED) || operation.outlivesSelection(),
                instruction,
                "a generic instruction has outlived selection");
        require(
                !hasReached(Stage.LEGAL) || operation != Operation.SWITCH,
                instruction,
                "a switch has not been lowered");
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isVirtual(operand)) {
                checkVirtual(instruction, index);
            } else if (Operand.isPhysical(operand) && hasReached(Stage.ALLOCATED)) {
                checkPhysical(instruction, index);
            } else if (Operand.isFrame(operand)) {
                require(stage != Stage.FRAMED, instruction, "a frame object is named after frame layout");
            }
        }
    }

    private void checkVirtual(Instruction instruction, int index) {
        require(!hasReached(Stage.ALLOCATED), instruction, "a virtual register has outlived allocation");
        long operand = instruction.operand(index);
        int register = Operand.register(operand);
        if (stage == Stage.LEGAL && target != null) {
            MachineType type = registers.type(register);
            require(!type.isPointer() && target.legality().isLegal(type), instruction, "a type is not legal");
        }
        if (stage != Stage.SELECTED) {
            return;
        }
        require(!registers.isLeaf(register), instruction, "a constant still floats after selection");
        RegisterClass actual = registers.registerClass(register);
        if (actual == null) {
            throw new Violation(instruction, "operand " + index + " has no class");
        }
        RegisterClass wanted = wantedClass(instruction, index);
        boolean isFree = Operand.fixedRegister(operand) != Operand.NO_REGISTER || Operand.subRegister(operand) != 0;
        if (wanted != null && !isFree && actual != wanted && !wanted.members().containsAll(actual.members())) {
            throw new Violation(instruction, "operand " + index + " must be of class " + wanted);
        }
    }

    private void checkPhysical(Instruction instruction, int index) {
        long operand = instruction.operand(index);
        int fixed = Operand.fixedRegister(operand);
        require(
                fixed == Operand.NO_REGISTER || fixed == Operand.register(operand),
                instruction,
                "an operand is not in its fixed register");
        if (Operand.isDefinition(operand) && Operand.constraint(operand) == Operand.Constraint.TIED) {
            require(
                    hasTiedUse(instruction, Operand.register(operand)),
                    instruction,
                    "tied operands are in two registers");
        }
    }

    private static boolean hasTiedUse(Instruction instruction, int register) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (instruction.operand(index)
                    == Operand.constrained(Operand.physical(register), Operand.Constraint.TIED)) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable RegisterClass wantedClass(Instruction instruction, int index) {
        List<OperandDescriptor> descriptors = instruction.opcode().operands();
        return index < descriptors.size() ? descriptors.get(index).registerClass() : null;
    }
}
