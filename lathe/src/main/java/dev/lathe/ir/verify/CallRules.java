package dev.lathe.ir.verify;

import static dev.lathe.ir.verify.Rules.require;
import static dev.lathe.ir.verify.Rules.requireType;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.support.FixedList;
import java.util.List;

/** The rules of calls and signatures. */
final class CallRules {
    private CallRules() {}

    static void check(IrInstruction call) {
        ValueRules.checkFlags(call);
        Detail.Call detail = call.callDetail();
        Signature signature = detail.signature();
        Value callee = call.operand(0);
        require(callee.type() instanceof PointerType, "the callee must be a pointer");
        FixedList<IrType> parameters = signature.type().parameters();
        int count = detail.argumentCount();
        if (signature.type().variadic() ? count < parameters.size() : count != parameters.size()) {
            throw new InvalidInputException(null, "expected " + parameters.size() + " arguments, not " + count);
        }
        boolean intrinsic = callee instanceof IrFunction function && function.isIntrinsic();
        for (int index = 0; index < count; index++) {
            Value argument = call.operand(index + 1);
            if (index < parameters.size()) {
                requireType(argument, parameters.get(index), "an argument");
            }
            require(
                    intrinsic || !(argument.type() instanceof MarkerType),
                    "only an intrinsic takes metadata or tokens");
            checkAttributes(signature.parameterAttributes().get(index), argument.type());
        }
        if (intrinsic) {
            require(
                    IrTypes.areEqual(signature.type(), ((IrFunction) callee).valueType()),
                    "the call does not have the type of the intrinsic");
        } else {
            require(call.type() != MarkerType.TOKEN, "only an intrinsic gives a token");
        }
        require(
                call.opcode() != IrOpcode.CALLBR || callee instanceof InlineAssembly,
                "callbr calls only inline assembly");
    }

    static void checkAttributes(Attributes attributes, IrType type) {
        FixedList<Attributes.Attribute> all = attributes.all();
        for (int index = 0; index < all.size(); index++) {
            Attributes.Attribute attribute = all.get(index);
            if (attribute.type() != null) {
                if (!(type instanceof PointerType)) {
                    throw new InvalidInputException(null, "'" + attribute.name() + "' applies only to a pointer");
                } else if (!attribute.name().equals("elementtype")) {
                    IrTypes.requireSized(attribute.type());
                }
            }
        }
    }

    /** Checks a {@code musttail} call, given the instructions that follow it in its block. */
    static void checkGuaranteedTailCall(IrFunction caller, IrInstruction call, List<IrInstruction> following) {
        Signature own = caller.signature();
        Signature called = call.signature();
        require(!(call.operand(0) instanceof InlineAssembly), "musttail cannot call inline assembly");
        require(own.convention().equals(called.convention()), "musttail needs the caller's calling convention");
        require(own.type().result().equals(called.type().result()), "musttail needs the caller's result type");
        require(
                own.convention().endsWith("tailcc") || own.type().equals(called.type()),
                "musttail needs the caller's parameter types");
        Value result = call;
        IrInstruction next = following.get(0);
        if (next.opcode() == IrOpcode.BITCAST && result.equals(next.operand(0))) {
            result = next;
            next = following.get(1);
        }
        require(
                next.opcode() == IrOpcode.RET
                        && (next.operandCount() == 0
                                || result.equals(next.operand(0))
                                || next.operand(0) instanceof Constant.Undefined),
                "a musttail call must be followed by the return of its result");
    }
}
