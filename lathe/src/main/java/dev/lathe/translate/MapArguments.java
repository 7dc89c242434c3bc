package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Prototype;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The arguments of a stack map, a patchpoint, a statepoint or one of its projections. The first three start alike: an
 * id, a number of bytes, and for those that call, the callee and how many arguments it gets.
 */
record MapArguments(BodyTranslator walk, IrInstruction call, String name) {
    static final String DEOPT = "deopt";
    private static final Detail.Bundle NO_BUNDLE = new Detail.Bundle("", 0, 0);

    private static final int CALLEE = 2;
    private static final int PASSED_COUNT = 3;
    private static final int MOST_BYTES = 1 << 20;

    Detail.Call detail() {
        return call.callDetail();
    }

    Value get(int index) {
        require(index < detail().argumentCount(), "has too few arguments");
        return call.operand(1 + index);
    }

    /** An argument that must be a constant, sign-extended. */
    long number(int index) {
        if (get(index) instanceof Constant.Scalar scalar && scalar.type() instanceof IntegerType) {
            return scalar.bits();
        }
        throw invalid("needs a constant as argument " + (index + 1));
    }

    long id() {
        return number(0);
    }

    int byteCount() {
        return checkByteCount(number(1));
    }

    static int checkByteCount(long count) {
        if (count < 0 || count > MOST_BYTES) {
            throw new UnsupportedInputException(
                    null, "a patch or a shadow must have from 0 to " + MOST_BYTES + " bytes");
        }
        return (int) count;
    }

    /** How many arguments, from {@code first} on, go to the callee. */
    int passedCount(int first) {
        long count = number(PASSED_COUNT);
        require(count >= 0 && count <= detail().argumentCount() - first, "has fewer arguments than it says");
        return (int) count;
    }

    /** The registers of all arguments from one on. */
    int[] fieldsFrom(int first) {
        return walk.values.fieldsOf(call, 1 + first, detail().argumentCount() - first);
    }

    /** The type of a function that takes some of the arguments, and gives the intrinsic's result. */
    FunctionType typeOfPassing(int first, int count) {
        List<IrType> parameters = new ArrayList<>();
        for (int index = first; index < first + count; index++) {
            parameters.add(get(index).type());
        }
        return IrTypes.function(call.type(), parameters, false);
    }

    /** The callee's type, as a statepoint states it. */
    FunctionType statedType() {
        Attributes.Attribute stated =
                detail().signature().parameterAttributes().get(CALLEE).find("elementtype");
        if (stated != null && stated.type() instanceof FunctionType type) {
            return type;
        }
        throw invalid("needs the callee's type as its elementtype");
    }

    /** Emits the call that the intrinsic wraps, as an ordinary one. */
    Instruction emitCall(FunctionType type, int first, int count, int[] results) {
        Value[] operands = new Value[1 + count];
        operands[0] = get(CALLEE);
        require(operands[0].type() instanceof PointerType, "needs a pointer as its callee");
        int fixed = type.parameters().size();
        require(type.variadic() ? count >= fixed : count == fixed, "passes the wrong number of arguments");
        for (int index = 0; index < count; index++) {
            operands[1 + index] = get(first + index);
            require(
                    index >= fixed
                            || operands[1 + index]
                                    .type()
                                    .equals(type.parameters().get(index)),
                    "passes an argument of the wrong type");
        }
        Signature outer = detail().signature();
        Signature signature = new Signature(
                type,
                outer.convention(),
                outer.attributes(),
                outer.resultAttributes(),
                outer.parameterAttributes().subList(first, first + count));
        Signature declared = operands[0] instanceof IrFunction callee
                        && callee.signature().type().equals(type)
                ? callee.signature()
                : signature;
        IrInstruction inner = new IrInstruction(IrOpcode.CALL, type.result(), operands, 0, null);
        Translation translation = walk.translation;
        Prototype prototype = translation.prototypes.ofCall(inner, signature, declared);
        long[] callOperands = Translation.callOperands(
                Operand.use(walk.values.of(operands[0])), results, walk.values.fieldsOf(inner, 1, count));
        Instruction emitted = translation.builder.emit(Operation.CALL, callOperands);
        emitted.setAttachment(CallSite.of(outer.convention(), outer.attributes(), prototype, CallSite.Tail.FORBIDDEN));
        return emitted;
    }

    void setResults(int... registers) {
        walk.values.setFields(call, registers);
    }

    /** Refuses a bundle of any other tag, or a second one of a tag. */
    static void checkBundles(Detail.Call call, List<String> tags) {
        Set<String> seen = new HashSet<>();
        for (Detail.Bundle bundle : call.bundles()) {
            if (!tags.contains(bundle.tag())) {
                throw Calls.unsupported(bundle);
            } else if (!seen.add(bundle.tag())) {
                throw new InvalidInputException(null, "a call has two '" + bundle.tag() + "' bundles");
            }
        }
    }

    /** A call's bundle of some tag, or an empty one without a tag. */
    static Detail.Bundle bundle(IrInstruction call, String tag) {
        for (Detail.Bundle bundle : call.callDetail().bundles()) {
            if (bundle.tag().equals(tag)) {
                return bundle;
            }
        }
        return NO_BUNDLE;
    }

    static int[] bundleFields(Values values, IrInstruction call, String tag) {
        Detail.Bundle bundle = bundle(call, tag);
        return values.fieldsOf(call, bundle.firstOperand(), bundle.operandCount());
    }

    void require(boolean condition, String complaint) {
        if (!condition) {
            throw invalid(complaint);
        }
    }

    InvalidInputException invalid(String complaint) {
        return new InvalidInputException(null, "the intrinsic '" + name + "' " + complaint);
    }
}
