package dev.lathe.ir.verify;

import static dev.lathe.ir.verify.Rules.require;
import static dev.lathe.ir.verify.Rules.requireType;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Value;
import java.util.HashSet;
import java.util.Set;

/** The rules of one instruction that hold wherever it stands in its function. */
public final class InstructionVerifier {
    private InstructionVerifier() {}

    /** Throws a diagnostic without a position. Neither the operands nor the blocks need their ids yet. */
    public static void check(IrFunction function, IrInstruction instruction, DataLayout layout) {
        if (instruction.type() != MarkerType.VOID || !mayLackResult(instruction.opcode())) {
            Rules.requireValueType(instruction.type());
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            Value operand = instruction.operand(index);
            if (!(operand instanceof LocalValue || operand instanceof Constant.Scalar)) {
                checkOtherOperand(operand, index == 0 && instruction.opcode().isCall());
            }
        }
        switch (instruction.opcode()) {
            case LOAD, STORE -> MemoryRules.checkLoadOrStore(instruction, layout);
            case CALL, INVOKE, CALLBR -> CallRules.check(instruction);
            case ALLOCA -> MemoryRules.checkAlloca(instruction, layout);
            case FENCE -> MemoryRules.checkFence(instruction);
            case CMPXCHG -> MemoryRules.checkCompareExchange(instruction, layout);
            case ATOMICRMW -> MemoryRules.checkAtomicUpdate(instruction, layout);
            case VA_ARG -> {
                MemoryRules.requireAddress(instruction.operand(0));
                IrTypes.requireSized(instruction.type());
            }
            case PHI -> checkPhi(instruction);
            case LANDINGPAD -> checkLandingPad(function, instruction);
            case BR -> {
                if (instruction.operandCount() > 0) {
                    requireType(instruction.operand(0), IntegerType.I1, "the condition");
                }
            }
            case RET -> checkReturn(function, instruction);
            case SWITCH -> checkSwitch(instruction);
            case INDIRECTBR -> MemoryRules.requireAddress(instruction.operand(0));
            case RESUME -> require(function.personality() != null, "a function with a resume needs a personality");
            case UNREACHABLE -> {}
            default -> ValueRules.check(instruction);
        }
    }

    private static boolean mayLackResult(IrOpcode opcode) {
        return opcode == IrOpcode.STORE || opcode == IrOpcode.CALL || opcode == IrOpcode.FENCE || opcode.isTerminator();
    }

    private static void checkOtherOperand(Value operand, boolean isCallee) {
        if (operand instanceof IrFunction named) {
            require(isCallee || !named.isIntrinsic(), "an intrinsic has no address");
        } else if (operand instanceof InlineAssembly) {
            require(isCallee, "inline assembly can only be called");
        } else if (operand instanceof Metadata.Wrapped wrapped && wrapped.value() instanceof LocalValue) {
            throw new UnsupportedInputException(null, "Lathe does not support local values as metadata here");
        } else if (operand instanceof Constant) {
            Rules.requireValueType(operand.type());
        }
    }

    private static void checkPhi(IrInstruction phi) {
        ValueRules.checkFlags(phi);
        require(phi.type() != MarkerType.TOKEN, "a phi cannot merge tokens");
        for (int index = 0; index < phi.operandCount(); index++) {
            requireType(phi.operand(index), phi.type(), "an incoming value");
        }
    }

    private static void checkLandingPad(IrFunction function, IrInstruction pad) {
        require(function.personality() != null, "a function with a landingpad needs a personality");
        require(pad.operandCount() > 0 || pad.isCleanup(), "a landingpad needs a clause or 'cleanup'");
        for (int index = 0; index < pad.operandCount(); index++) {
            IrType type = pad.operand(index).type();
            require(
                    pad.operand(index) instanceof Constant
                            && (type instanceof ArrayType array ? array.element() : type) instanceof PointerType,
                    "a clause must be a constant pointer, or an array of them");
        }
    }

    private static void checkReturn(IrFunction function, IrInstruction instruction) {
        IrType expected = function.signature().type().result();
        IrType actual = instruction.operandCount() == 0
                ? MarkerType.VOID
                : instruction.operand(0).type();
        if (!actual.equals(expected)) {
            throw new InvalidInputException(null, "the function returns '" + expected + "', not '" + actual + "'");
        }
    }

    private static void checkSwitch(IrInstruction instruction) {
        IrType type = instruction.operand(0).type();
        require(type instanceof IntegerType, "a switch takes an integer");
        Set<Number> seen = HashSet.newHashSet(instruction.operandCount());
        for (int index = 1; index < instruction.operandCount(); index++) {
            requireType(instruction.operand(index), type, "a case");
            if (!(instruction.operand(index) instanceof Constant.Scalar value)) {
                throw new InvalidInputException(null, "a case must be an integer constant");
            }
            if (!seen.add(value.wide() != null ? value.wide() : Long.valueOf(value.bits()))) {
                throw new InvalidInputException(null, "the switch has two cases for " + value.signedValue());
            }
        }
    }
}
