package dev.lathe.ir.verify;

import static dev.lathe.ir.verify.Rules.require;
import static dev.lathe.ir.verify.Rules.requireType;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Flags;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Value;
import java.util.List;

/** The type rules of the instructions that only compute, which constant expressions obey too. */
final class ValueRules {
    private static final int WRAP = Flags.NO_UNSIGNED_WRAP | Flags.NO_SIGNED_WRAP;

    private ValueRules() {}

    static void check(IrInstruction instruction) {
        checkFlags(instruction);
        IrType type = instruction.type();
        switch (instruction.opcode()) {
            case GETELEMENTPTR -> checkAddress(instruction);
            case ICMP, FCMP -> checkComparison(instruction);
            case ADD, SUB, MUL, UDIV, SDIV, UREM, SREM, SHL, LSHR, ASHR, AND, OR, XOR -> {
                require(type.scalar() instanceof IntegerType, "this operation takes integers");
                requireType(instruction.operand(1), type, "the second operand");
            }
            case FADD, FSUB, FMUL, FDIV, FREM, FNEG -> {
                require(type.scalar() instanceof FloatType, "this operation takes floating-point numbers");
                requireType(instruction.operand(instruction.operandCount() - 1), type, "the second operand");
            }
            case SELECT -> checkSelect(instruction);
            case FREEZE -> require(type != MarkerType.TOKEN, "a token cannot be frozen");
            case EXTRACTELEMENT, INSERTELEMENT -> checkLaneAccess(instruction);
            case SHUFFLEVECTOR -> checkShuffle(instruction);
            case EXTRACTVALUE, INSERTVALUE -> checkMemberAccess(instruction);
            default -> checkCast(instruction.opcode(), instruction.operand(0).type(), type);
        }
    }

    static void checkFlags(IrInstruction instruction) {
        if (instruction.flags() != 0 && (instruction.flags() & ~allowedFlags(instruction)) != 0) {
            throw new InvalidInputException(
                    null,
                    "this flag is not allowed on '" + IrSpelling.keyword(instruction.opcode()) + "' of this type");
        }
    }

    private static int allowedFlags(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case ADD, SUB, MUL, SHL, TRUNC -> WRAP;
            case UDIV, SDIV, LSHR, ASHR -> Flags.EXACT;
            case OR -> Flags.DISJOINT;
            case ZEXT, UITOFP -> Flags.NON_NEGATIVE;
            case ICMP -> Flags.SAME_SIGN;
            case GETELEMENTPTR -> WRAP | Flags.IN_BOUNDS;
            case FNEG, FADD, FSUB, FMUL, FDIV, FREM, FCMP, FPTRUNC, FPEXT -> Flags.FAST_MATH;
            case PHI, SELECT, CALL ->
                instruction.type().isAggregate() || instruction.type().scalar() instanceof FloatType
                        ? Flags.FAST_MATH
                        : 0;
            default -> 0;
        };
    }

    private static void checkComparison(IrInstruction instruction) {
        IrType type = instruction.operand(0).type();
        IrType scalar = type.scalar();
        boolean ofFloats = instruction.opcode() == IrOpcode.FCMP;
        if (ofFloats) {
            require(scalar instanceof FloatType, "fcmp takes floating-point numbers");
        } else {
            require(scalar instanceof IntegerType || scalar instanceof PointerType, "icmp takes integers or pointers");
        }
        require(instruction.predicate().isFloat() == ofFloats, "the predicate does not fit the operands");
        requireType(instruction.operand(1), type, "the second operand");
    }

    private static void checkSelect(IrInstruction instruction) {
        IrType condition = instruction.operand(0).type();
        require(
                condition.scalar().equals(IntegerType.I1)
                        && (condition.lanes() == 0
                                || condition.lanes() == instruction.type().lanes()),
                "the condition of a select must be an i1, or one for each lane");
        require(instruction.type() != MarkerType.TOKEN, "a token cannot be selected");
        requireType(instruction.operand(2), instruction.type(), "the third operand");
    }

    private static void checkLaneAccess(IrInstruction instruction) {
        IrType vector = instruction.operand(0).type();
        require(vector instanceof VectorType, "expected a vector as the first operand");
        require(
                instruction.operand(instruction.operandCount() - 1).type() instanceof IntegerType,
                "the number of a lane must be an integer");
        if (instruction.opcode() == IrOpcode.INSERTELEMENT) {
            requireType(instruction.operand(1), vector.scalar(), "the new lane");
        }
    }

    private static void checkShuffle(IrInstruction instruction) {
        IrType source = instruction.operand(0).type();
        require(source instanceof VectorType, "a shuffle takes vectors");
        requireType(instruction.operand(1), source, "the second operand");
        for (int lane : instruction.indices()) {
            require(lane < 2 * source.lanes(), "the mask names a lane that the operands do not have");
        }
    }

    private static void checkMemberAccess(IrInstruction instruction) {
        IrType type = instruction.operand(0).type();
        List<Integer> path = instruction.indices();
        require(!path.isEmpty(), "expected an index");
        for (int index : path) {
            require(type.isAggregate(), "only a structure or an array has members");
            type = IrTypes.member(type, index);
        }
        if (instruction.opcode() == IrOpcode.INSERTVALUE) {
            requireType(instruction.operand(1), type, "the new member");
        }
    }

    private static void checkAddress(IrInstruction instruction) {
        require(instruction.operand(0).type().scalar() instanceof PointerType, "the base must be a pointer");
        IrType type = instruction.indexedType();
        IrTypes.requireSized(type);
        for (int position = 1; position < instruction.operandCount(); position++) {
            Value index = instruction.operand(position);
            if (!(index.type() instanceof IntegerType)) {
                require(index.type().scalar() instanceof IntegerType, "an index must be an integer");
                require(index.type().lanes() == instruction.type().lanes(), "the vectors differ in their lanes");
            }
            if (position > 1) {
                type = indexed(type, index);
            }
        }
    }

    private static IrType indexed(IrType type, Value index) {
        if (type instanceof ArrayType array) {
            return array.element();
        } else if (type instanceof VectorType vector) {
            return vector.element();
        }
        require(type instanceof StructType, "there are more indices than the type has levels");
        require(index.type().scalar().equals(IntegerType.I32), "the index of a field must be an i32");
        if ((index instanceof Constant.Splat splat ? splat.element() : index) instanceof Constant.Scalar field) {
            return IrTypes.member(type, field.bits());
        }
        require(index instanceof Constant.Zero, "the index of a field must be a constant");
        return IrTypes.member(type, 0);
    }

    private static void checkCast(IrOpcode opcode, IrType from, IrType to) {
        boolean valid = opcode == IrOpcode.BITCAST
                ? isValidBitcast(from, to)
                : from.lanes() == to.lanes() && isValidConversion(opcode, from.scalar(), to.scalar());
        if (!valid) {
            throw new InvalidInputException(
                    null, "'" + IrSpelling.keyword(opcode) + "' cannot turn '" + from + "' into '" + to + "'");
        }
    }

    private static boolean isValidConversion(IrOpcode opcode, IrType from, IrType to) {
        return switch (opcode) {
            case TRUNC -> from instanceof IntegerType && to instanceof IntegerType && width(from) > width(to);
            case ZEXT, SEXT -> from instanceof IntegerType && to instanceof IntegerType && width(from) < width(to);
            case FPTRUNC -> from instanceof FloatType && to instanceof FloatType && width(from) > width(to);
            case FPEXT -> from instanceof FloatType && to instanceof FloatType && width(from) < width(to);
            case FPTOUI, FPTOSI -> from instanceof FloatType && to instanceof IntegerType;
            case UITOFP, SITOFP -> from instanceof IntegerType && to instanceof FloatType;
            case PTRTOINT, PTRTOADDR -> from instanceof PointerType && to instanceof IntegerType;
            case INTTOPTR -> from instanceof IntegerType && to instanceof PointerType;
            case ADDRSPACECAST -> from instanceof PointerType && to instanceof PointerType && !from.equals(to);
            default -> throw new IllegalStateException(opcode + " is no cast");
        };
    }

    private static boolean isValidBitcast(IrType from, IrType to) {
        long fromLanes = Math.max(from.lanes(), 1);
        long toLanes = Math.max(to.lanes(), 1);
        if (from.scalar() instanceof PointerType) {
            return from.scalar().equals(to.scalar()) && fromLanes == toLanes;
        }
        return width(from.scalar()) != 0 && width(from.scalar()) * fromLanes == width(to.scalar()) * toLanes;
    }

    /** The bits of an integer or a float; 0 for any other type. */
    private static int width(IrType type) {
        if (type instanceof IntegerType integer) {
            return integer.bits();
        }
        return type instanceof FloatType format ? format.bits() : 0;
    }
}
