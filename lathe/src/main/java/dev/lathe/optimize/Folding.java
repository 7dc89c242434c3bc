package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Flags;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Folder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.transform.Phis;

/** Finds the value of an instruction whose operands have become constant or equal, and puts constants on the right. */
final class Folding {
    private final Workbench bench;
    private final RegisterTable registers;
    private final Builder builder;
    private final Folder folder;

    Folding(Workbench bench) {
        this.bench = bench;
        this.registers = bench.registers;
        this.builder = bench.builder;
        this.folder = new Folder(builder, registers);
    }

    /** The value, or {@link Operand#NO_REGISTER}. An instruction with two results may be replaced here and then. */
    int fold(Instruction instruction) {
        return switch (instruction.operation()) {
            case PHI -> phi(instruction);
            case COPY -> isPlainCopy(instruction) ? instruction.register(1) : NO_REGISTER;
            case FREEZE -> freeze(instruction);
            case SELECT -> select(instruction);
            case COMPARE, FLOAT_COMPARE -> compare(instruction);
            case SIGNED_ADD_OVERFLOW, UNSIGNED_ADD_OVERFLOW -> withoutOverflow(instruction, Operation.ADD);
            case SIGNED_SUBTRACT_OVERFLOW, UNSIGNED_SUBTRACT_OVERFLOW ->
                withoutOverflow(instruction, Operation.SUBTRACT);
            case SIGNED_MULTIPLY_OVERFLOW, UNSIGNED_MULTIPLY_OVERFLOW ->
                withoutOverflow(instruction, Operation.MULTIPLY);
            case BUILD_VECTOR, EXTRACT_LANE, INSERT_LANE, SHUFFLE ->
                bench.isEarly() ? Lanes.fold(instruction, builder) : NO_REGISTER;
            default ->
                switch (instruction.operandCount()) {
                    case 2 -> instruction.operation().shape().equals("du") ? unary(instruction) : NO_REGISTER;
                    case 3 -> instruction.operation().shape().equals("duu") ? binary(instruction) : NO_REGISTER;
                    default -> NO_REGISTER;
                };
        };
    }

    private boolean isPlainCopy(Instruction copy) {
        return copy.operand(0) == Operand.define(copy.result())
                && copy.operand(1) == Operand.use(copy.register(1))
                && copy.type(0) == copy.type(1)
                && registers.registerClass(copy.result()) == null;
    }

    private int phi(Instruction phi) {
        int value = Phis.onlyValue(phi);
        if (value == NO_REGISTER) {
            return onlyLeaf(phi);
        }
        // In a cycle that has just become unreachable, the value may depend on the phi itself.
        Instruction definition = registers.definition(value);
        boolean comesEarlier = !definition.isPlaced()
                || bench.order().indexOf(definition.block()) < bench.order().indexOf(phi.block());
        return comesEarlier ? value : NO_REGISTER;
    }

    /** A leaf is available everywhere, so it can stand for the inputs that are undefined too. */
    private int onlyLeaf(Instruction phi) {
        int only = NO_REGISTER;
        for (int index = 1; index < phi.operandCount(); index++) {
            Instruction source = phi.source(index);
            if (source.operation() != Operation.UNDEFINED && source != phi) {
                if (source.isPlaced() || (only != NO_REGISTER && only != phi.register(index))) {
                    return NO_REGISTER;
                }
                only = phi.register(index);
            }
        }
        return only;
    }

    /** Once the function is legal nothing reasons about poison, and a register holds one value anyway. */
    private int freeze(Instruction freeze) {
        Instruction source = freeze.source(1);
        if (source.operation() == Operation.UNDEFINED) {
            return builder.constant(freeze.type(0), 0);
        }
        if (!source.isPlaced() || source.operation() == Operation.FREEZE) {
            return freeze.register(1);
        }
        if (bench.isEarly()) {
            return NO_REGISTER;
        }
        source.setFlags(source.flags() & ~Flags.ALL);
        return freeze.register(1);
    }

    private int select(Instruction select) {
        int condition = select.register(1);
        if (registers.isConstant(condition)) {
            return select.register(registers.isConstant(condition, 0) ? 3 : 2);
        }
        return select.register(2) == select.register(3) ? select.register(2) : NO_REGISTER;
    }

    private int compare(Instruction compare) {
        int left = compare.register(1);
        int right = compare.register(2);
        if (compare.operation() == Operation.FLOAT_COMPARE) {
            Verdict verdict = FloatConstants.compare(compare);
            return verdict == Verdict.UNKNOWN ? NO_REGISTER : builder.truth(compare.type(0), verdict == Verdict.TRUE);
        }
        if (belongsOnRight(left, right) && (bench.isEarly() || !compare.type(1).isVector())) {
            return builder.compare(compare.type(0), compare.predicate(), left, right, compare.flags());
        }
        return folder.compare(compare.type(0), compare.predicate(), left, right);
    }

    private boolean belongsOnRight(int left, int right) {
        return registers.isLeaf(left)
                && (registers.isConstant(left) ? !registers.isConstant(right) : !registers.isLeaf(right));
    }

    private int withoutOverflow(Instruction instruction, Operation plain) {
        MachineType type = instruction.type(0);
        if (registers.useCount(instruction.register(1)) == 0 && bench.canMake(plain, type, type)) {
            return builder.binary(plain, instruction.register(2), instruction.register(3));
        }
        return NO_REGISTER;
    }

    private int unary(Instruction instruction) {
        Instruction source = instruction.source(1);
        if (source.isPlaced()) {
            return NO_REGISTER;
        }
        Operation operation = instruction.operation();
        MachineType type = instruction.type(0);
        if (source.operation() == Operation.UNDEFINED) {
            return switch (operation) {
                case TRUNCATE, ANY_EXTEND, BITCAST, SPLAT -> builder.undefined(type);
                case ZERO_EXTEND, SIGN_EXTEND -> builder.constant(type, 0);
                default -> NO_REGISTER;
            };
        }
        if (!bench.isEarly() && (type.isVector() || type.bits() > Long.SIZE)) {
            return NO_REGISTER;
        }
        int value = folder.unary(operation, type, instruction.register(1));
        return value != NO_REGISTER ? value : FloatConstants.unary(instruction, builder);
    }

    private int binary(Instruction instruction) {
        int left = instruction.register(1);
        int right = instruction.register(2);
        if (instruction.type(0) != instruction.type(1)) {
            return NO_REGISTER;
        }
        if (instruction.has(Property.COMMUTES) && belongsOnRight(left, right)) {
            instruction.setRegister(1, right);
            instruction.setRegister(2, left);
        }
        return instruction.type(0).isFloat()
                ? FloatConstants.binary(instruction, builder)
                : folder.binary(instruction.operation(), instruction.register(1), instruction.register(2));
    }
}
