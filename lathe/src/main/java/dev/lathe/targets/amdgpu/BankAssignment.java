package dev.lathe.targets.amdgpu;

import dev.lathe.analysis.Uniformity;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Gives each register of a legal function its class. A value is scalar if it is uniform, the scalar unit has its
 * operation, and its operands are scalar too. A boolean is always a mask.
 *
 * <p>A scalar register holds what the last iteration of a loop left, but a lane that went out earlier needs its own
 * iteration's value. So what is used beyond a divergent exit is copied to a vector register within the loop.
 */
final class BankAssignment {
    private final RegisterTable registers;
    private final Uniformity uniformity;
    private final Chip chip;
    private final Builder builder;
    private final IntList pending = new IntList();

    private BankAssignment(MachineFunction function, Uniformity uniformity, Chip chip) {
        this.uniformity = uniformity;
        this.chip = chip;
        registers = function.registers();
        builder = new Builder(function);
    }

    static void run(MachineFunction function, Uniformity uniformity, Chip chip) {
        BankAssignment pass = new BankAssignment(function, uniformity, chip);
        RegisterTable registers = function.registers();
        IntList values = new IntList();
        for (int register = 1; register < registers.limit(); register++) {
            if (registers.isDefined(register) && !registers.isLeaf(register)) {
                values.add(register);
                pass.guess(register);
            }
        }
        pass.spread();
        for (int index = 0; index < values.size(); index++) {
            pass.keepForEachLane(values.get(index));
        }
    }

    private void guess(int register) {
        MachineType type = registers.type(register);
        if (type == MachineType.I1) {
            registers.setRegisterClass(register, chip.maskClass());
        } else if (uniformity.isDivergent(register) || !hasScalarForm(registers.definition(register))) {
            makeVector(register);
        } else {
            registers.setRegisterClass(register, Banks.scalarClass(type.bits()));
        }
    }

    private void makeVector(int register) {
        registers.setRegisterClass(
                register, Banks.vectorClass(registers.type(register).bits()));
        pending.add(register);
    }

    private void spread() {
        while (!pending.isEmpty()) {
            int vector = pending.removeLast();
            for (int use = 0; use < registers.useCount(vector); use++) {
                Instruction user = registers.user(vector, use);
                boolean hasValue = Operand.isVirtualDefinition(user.operand(0)) && user.type(0) != MachineType.I1;
                if (hasValue && !Banks.isVector(registers, user.result()) && !returnsToScalars(user)) {
                    makeVector(user.result());
                }
            }
        }
    }

    /** Only the vector unit has floats, but the integer that one becomes is worth fetching for the scalar unit. */
    private static boolean returnsToScalars(Instruction instruction) {
        return instruction.operation() == Operation.FLOAT_TO_UNSIGNED
                || instruction.operation() == Operation.FLOAT_TO_SIGNED;
    }

    private static boolean hasScalarForm(Instruction instruction) {
        return switch (instruction.operation()) {
            case PHI, COPY, FREEZE, UNDEFINED, SELECT, BITCAST, BUILD_VECTOR, SPLAT, EXTRACT_LANE -> true;
            case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND, FLOAT_TO_UNSIGNED, FLOAT_TO_SIGNED -> true;
            case ADD, SUBTRACT, MULTIPLY, SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH, ABSOLUTE -> true;
            case AND, OR, XOR, SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> true;
            case SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MINIMUM, UNSIGNED_MAXIMUM -> true;
            case COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS, COUNT_ONES, BIT_REVERSE -> true;
            case FLOAT_NEGATE, FLOAT_ABSOLUTE -> true;
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD -> suitsScalarCache(instruction.access());
            case INTRINSIC ->
                AmdgpuIntrinsics.divergenceOf(instruction.symbol(0).name()) == GpuTarget.Divergence.NEVER;
            default -> false;
        };
    }

    /** That cache holds whole words, and does not see what lanes store. */
    private static boolean suitsScalarCache(MemoryAccess access) {
        boolean isUnchanging = access.addressSpace() == AddressSpace.CONSTANT
                || (access.addressSpace() == AddressSpace.GLOBAL && access.invariant());
        return isUnchanging && access.isPlain() && access.alignment() >= Banks.WORD_BYTES;
    }

    private void keepForEachLane(int register) {
        if (registers.type(register) == MachineType.I1 || Banks.isVector(registers, register)) {
            return;
        }
        List<Instruction> users = new ArrayList<>();
        IntList indices = new IntList();
        for (int use = 0; use < registers.useCount(register); use++) {
            if (uniformity.isDivergentUse(registers.user(register, use), registers.useOperandIndex(register, use))) {
                users.add(registers.user(register, use));
                indices.add(registers.useOperandIndex(register, use));
            }
        }
        if (users.isEmpty()) {
            return;
        }
        Instruction definition = registers.definition(register);
        MachineType type = registers.type(register);
        int copy = registers.create(type, Banks.vectorClass(type.bits()));
        builder.before(
                Objects.requireNonNull(definition.isPhi() ? definition.block().firstOrdinary() : definition.next()));
        builder.copy(copy, register);
        for (int index = 0; index < users.size(); index++) {
            users.get(index).setRegister(indices.get(index), copy);
        }
    }
}
