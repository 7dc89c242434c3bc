package dev.lathe.verify;

import static dev.lathe.verify.Violation.require;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Scope;
import dev.lathe.mir.Stage;

/** The operands of a generic instruction have types that fit its operation, and each other. */
final class TypeRules {
    private final Instruction instruction;

    private TypeRules(Instruction instruction) {
        this.instruction = instruction;
    }

    static void check(Instruction instruction) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isPhysical(instruction.operand(index))) {
                // A reserved register has no type.
                return;
            }
        }
        require(new TypeRules(instruction).hold(), instruction, "the types do not fit the operation");
    }

    private boolean hold() {
        return switch (instruction.operation()) {
            case PHI, FREEZE -> sameTypes(0, instruction.operandCount());
            case POINTER_ADD -> sameTypes(0, 2) && type(2) == type(0).asInteger();
            case UNSIGNED_MULTIPLY_WIDE -> type(0).isInteger() && sameTypes(0, 4);
            case SIGNED_ADD_OVERFLOW,
                    UNSIGNED_ADD_OVERFLOW,
                    SIGNED_SUBTRACT_OVERFLOW,
                    UNSIGNED_SUBTRACT_OVERFLOW,
                    SIGNED_MULTIPLY_OVERFLOW,
                    UNSIGNED_MULTIPLY_OVERFLOW -> reportsOverflow();
            case ADD_WITH_CARRY, SUBTRACT_WITH_BORROW -> reportsOverflow() && isBooleanFor(4, 0);
            case IS_FLOAT_CLASS -> type(1).isFloat() && isBooleanFor(0, 1);

            case COMPARE, FLOAT_COMPARE -> compares();
            case SELECT -> type(0) == type(2) && sameTypes(2, 4) && (isScalarBoolean(1) || isBooleanFor(1, 0));
            case BRANCH -> isScalarBoolean(0);
            case SWITCH -> hasConstantCases();
            case MATH ->
                instruction.operandCount() > 2 && Operand.isVirtualUse(instruction.operand(2)) && type(2).isFloat();
            case CONVERT_LOW -> type(0).isVector() && type(1).isVector() && isOrdinal(2, Operation.values().length);
            case PACK -> type(1).isVector() && sameTypes(1, 3) && type(0).lanes() == 2 * type(1).lanes();
            case SIGN_BITS -> isScalarInteger(0) && type(1).isVector();
            case BUILD_VECTOR ->
                type(0).isVector()
                        && instruction.operandCount() == 1 + type(0).lanes()
                        && sameTypes(1, instruction.operandCount())
                        && isLaneOf(1, 0);
            case SPLAT -> isLaneOf(1, 0);
            case EXTRACT_LANE -> isLaneOf(0, 1) && isScalarInteger(2);
            case INSERT_LANE -> sameTypes(0, 2) && isLaneOf(2, 0) && isScalarInteger(3);
            case SHUFFLE -> shuffles();
            case REDUCE -> isLaneOf(0, 1) && isOrdinal(2, Operation.values().length);
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE ->
                isAddress(1) && instruction.access().size() <= type(0).bytes();
            case ATOMIC_UPDATE -> isAddress(1) && type(0) == type(2) && isOrdinal(3, AtomicUpdate.values().length);
            case COMPARE_EXCHANGE -> isScalarBoolean(1) && isAddress(2) && type(0) == type(3) && sameTypes(3, 5);
            case FENCE -> isOrdinal(0, Ordering.values().length) && isOrdinal(1, Scope.values().length);
            case ADDRESS_SPACE_CAST -> type(0).isPointer() && type(1).isPointer() && type(0).lanes() == type(1).lanes();
            case MEMORY_COPY, MEMORY_MOVE -> isAddress(0) && isAddress(1) && isScalarInteger(2);
            case MEMORY_SET -> isAddress(0) && isScalarInteger(1) && isScalarInteger(2);
            case CALL, TAIL_CALL, INDIRECT_JUMP, JUMP_TABLE, PREFETCH -> isAddress(0);
            default -> converts() && computes();
        };
    }

    private boolean converts() {
        return switch (instruction.operation()) {
            case TRUNCATE -> hasKinds(false, false) && type(0).scalarBits() < type(1).scalarBits();
            case ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND ->
                hasKinds(false, false) && type(0).scalarBits() > type(1).scalarBits();
            case FLOAT_TRUNCATE -> hasKinds(true, true) && type(0).scalarBits() < type(1).scalarBits();
            case FLOAT_EXTEND -> hasKinds(true, true) && type(0).scalarBits() > type(1).scalarBits();
            case FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED, FLOAT_TO_SIGNED_SATURATING, FLOAT_TO_UNSIGNED_SATURATING ->
                hasKinds(false, true);
            case SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT -> hasKinds(true, false);
            case BITCAST -> type(0).bits() == type(1).bits() || !isGeneric();
            default -> true;
        };
    }

    /** The two runs of operations in which all operands have the result's type. */
    private boolean computes() {
        if (isBetween(Operation.ADD, Operation.UNSIGNED_SHIFT_SATURATING)) {
            boolean isLogic = isBetween(Operation.AND, Operation.XOR) && !isGeneric();
            return (type(0).isInteger() || isLogic) && sameTypes(0, instruction.operandCount());
        }
        return !isBetween(Operation.FLOAT_ADD, Operation.CANONICALIZE)
                || (type(0).isFloat() && sameTypes(0, instruction.operandCount()));
    }

    private boolean isBetween(Operation first, Operation last) {
        return instruction.operation().compareTo(first) >= 0
                && instruction.operation().compareTo(last) <= 0;
    }

    private boolean reportsOverflow() {
        return type(0).isInteger() && type(0) == type(2) && sameTypes(2, 4) && isBooleanFor(1, 0);
    }

    private boolean compares() {
        boolean floats = instruction.operation() == Operation.FLOAT_COMPARE;
        return isOrdinal(3, Predicate.values().length)
                && instruction.predicate().isFloat() == floats
                && type(1).isFloat() == floats
                && sameTypes(1, 3)
                && isBooleanFor(0, 1);
    }

    private boolean hasConstantCases() {
        for (int index = 1; index < instruction.operandCount(); index += 2) {
            if (!Operand.isVirtualUse(instruction.operand(index))
                    || type(index) != type(0)
                    || instruction.source(index).isPlaced()) {
                return false;
            }
        }
        return isScalarInteger(0);
    }

    private boolean shuffles() {
        for (int index = 3; index < instruction.operandCount(); index++) {
            if (instruction.immediate(index) < -1 || instruction.immediate(index) >= 2L * type(1).lanes()) {
                return false;
            }
        }
        return sameTypes(1, 3)
                && type(0).scalar() == type(1).scalar()
                && instruction.operandCount() == 3 + type(0).lanes();
    }

    private MachineType type(int index) {
        return instruction.type(index);
    }

    private boolean isGeneric() {
        return instruction.function().stage() == Stage.GENERIC;
    }

    private boolean sameTypes(int from, int to) {
        for (int index = from + 1; index < to; index++) {
            if (type(index) != type(from)) {
                return false;
            }
        }
        return true;
    }

    private boolean hasKinds(boolean floatResult, boolean floatSource) {
        return (floatResult ? type(0).isFloat() : type(0).isInteger())
                && (floatSource ? type(1).isFloat() : type(1).isInteger())
                && type(0).lanes() == type(1).lanes();
    }

    private boolean isOrdinal(int index, int limit) {
        return Long.compareUnsigned(instruction.immediate(index), limit) < 0;
    }

    private boolean isScalarInteger(int index) {
        return type(index).isInteger() && !type(index).isVector();
    }

    private boolean isAddress(int index) {
        return !type(index).isFloat() && !type(index).isVector();
    }

    private boolean isScalarBoolean(int index) {
        return isGeneric() ? type(index) == MachineType.I1 : isScalarInteger(index);
    }

    private boolean isBooleanFor(int index, int valueIndex) {
        return isGeneric()
                ? type(index) == type(valueIndex).withScalar(MachineType.I1)
                : type(index).isInteger()
                        && type(index).lanes() == type(valueIndex).lanes();
    }

    /** Once legal, a lane's value may travel in a wider register. */
    private boolean isLaneOf(int index, int vectorIndex) {
        return type(vectorIndex).isVector()
                && !type(index).isVector()
                && (type(index) == type(vectorIndex).scalar() || !isGeneric());
    }
}
