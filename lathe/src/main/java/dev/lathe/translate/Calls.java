package dev.lathe.translate;

import static dev.lathe.mir.Operand.use;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Prototype;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates the calls of one walk: to a call, to the callee's body, to an intrinsic's operations or to assembly. */
final class Calls {
    private final BodyTranslator walk;
    private final Translation translation;
    private final Builder builder;
    private final Values values;

    Calls(BodyTranslator walk) {
        this.walk = walk;
        translation = walk.translation;
        builder = translation.builder;
        values = walk.values;
    }

    /** Tells whether control can go on after the call. {@code unwinding} is where its exceptions go. */
    boolean translate(IrInstruction call, IrBlock block, @Nullable Unwinding unwinding) {
        Value target = call.operand(0);
        Detail.Call detail = call.callDetail();
        if (target instanceof IrFunction function && function.isIntrinsic()) {
            if (StackMapCalls.handles(function)) {
                translation.stackMaps.translate(walk, call, function, unwinding);
            } else {
                new IntrinsicCall(walk, call, function).translate();
            }
            return true;
        }
        if (target instanceof InlineAssembly) {
            refuseBundles(detail);
            new AssemblyCalls(walk, translation.target.assemblyConstraints()).call(call, unwinding);
            return true;
        }
        IrFunction callee =
                target instanceof IrFunction function ? function : translation.references.functionAt(values.of(target));
        Attributes attributes = attributesOf(detail.signature(), callee);
        if (callee != null && translation.level > 0) {
            attributes = translation.module.survey().withInferred(attributes, callee);
        }
        Unwinding exceptions = unwinding == null || attributes.has("nounwind") ? null : unwinding;
        int[] arguments = values.fieldsOf(call, 1, detail.argumentCount());
        boolean mayInline = translation.stackMaps.admit(detail);
        Outline outline = callee == null || !mayInline ? null : translation.inlining.choose(walk, call, block, callee);
        if (outline != null) {
            boolean isTailCall = tailOf(detail) == CallSite.Tail.ALLOWED;
            int[] results = new InlinedCall(walk, outline, exceptions, isTailCall).expand(arguments);
            if (results != null) {
                values.setFields(call, results);
            }
            return results != null;
        }
        Instruction instruction = emit(call, callee, attributes, arguments);
        translation.stackMaps.noteCall(walk, call, block, instruction);
        if (exceptions != null) {
            exceptions.guard(instruction);
        }
        return true;
    }

    static boolean returnsTwice(IrInstruction call) {
        return call.signature().attributes().has("returns_twice")
                || (call.operand(0) instanceof IrFunction callee
                        && (callee.signature().attributes().has("returns_twice")
                                || callee.name().equals("llvm.eh.sjlj.setjmp")));
    }

    static void refuseBundles(Detail.Call call) {
        if (!call.bundles().isEmpty()) {
            throw unsupported(call.bundles().getFirst());
        }
    }

    static UnsupportedInputException unsupported(Detail.Bundle bundle) {
        return new UnsupportedInputException(null, "the operand bundle '" + bundle.tag() + "' is not supported");
    }

    private Instruction emit(IrInstruction call, @Nullable IrFunction callee, Attributes attributes, int[] arguments) {
        Detail.Call detail = call.callDetail();
        Signature signature = detail.signature();
        boolean declared = callee != null && IrTypes.areEqual(callee.signature().type(), signature.type());
        Prototype prototype = translation.prototypes.ofCall(
                call, signature, declared ? Objects.requireNonNull(callee).signature() : signature);
        int address = values.of(call, 0);
        int[] results = translation.newRegisters(call.type());
        Instruction instruction =
                builder.emit(Operation.CALL, Translation.callOperands(use(address), results, arguments));
        instruction.setAttachment(CallSite.of(signature.convention(), attributes, prototype, tailOf(detail)));
        values.setFields(call, results);
        noteEffects(attributes);
        return instruction;
    }

    private void noteEffects(Attributes attributes) {

        if (attributes.has("returns_twice")) {
            translation.function.frame().require(Frame.Need.RETURNS_TWICE);
        }
        if (attributes.has("cold")) {
            translation.branches.markRare(builder.block());
        }
        if (attributes.has("dontcall-error")) {
            throw new InvalidInputException(
                    null, "call to a function marked 'dontcall-error': " + attributes.value("dontcall-error"));
        }
    }

    private static Attributes attributesOf(Signature call, @Nullable IrFunction callee) {
        Attributes declared =
                callee == null ? Attributes.NONE : callee.signature().attributes();
        if (declared.isEmpty()) {
            return call.attributes();
        }
        return call.attributes().isEmpty() ? declared : call.attributes().plus(declared.all());
    }

    private CallSite.Tail tailOf(Detail.Call call) {
        return switch (call.tail()) {
            case NONE -> CallSite.Tail.UNMARKED;
            case TAIL ->
                walk.inlined == null || walk.inlined.keepsTailCalls() ? CallSite.Tail.ALLOWED : CallSite.Tail.UNMARKED;
            case MUSTTAIL -> CallSite.Tail.REQUIRED;
            case NOTAIL -> CallSite.Tail.FORBIDDEN;
        };
    }
}
