package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Body;
import dev.lathe.ir.ConventionNames;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.Signature;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.StackMapSite;
import dev.lathe.mir.StackMapSite.Kind;
import dev.lathe.support.FixedList;
import dev.lathe.translate.gc.MapDraft;
import dev.lathe.translate.gc.ReferenceRelocation;
import dev.lathe.translate.gc.StackRoots;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Translates what becomes a {@link Operation#STACK_MAP} in one machine function: the intrinsics of stack maps,
 * patchpoints and statepoints, calls with a {@code deopt} bundle, and the calls of a function whose collector may move
 * objects during them.
 */
final class StackMapCalls {
    private static final String PREFIX = "llvm.experimental.";
    private static final String STATEPOINT = PREFIX + "gc.statepoint";
    private static final String COLLECTOR = "statepoint-example";

    /** The ids that LLVM gives to the statepoints that it makes, for a collector and for a deopt bundle alone. */
    private static final long INSERTED_ID = 0xABCD_EF00L;

    private static final long DEOPT_ID = 0xABCD_EF0FL;

    private final Translation translation;
    private final List<MapDraft> drafts = new ArrayList<>(0);
    private final List<MapDraft> inserted = new ArrayList<>(0);

    /** A function that has statepoints has been through such a pass, or its front end has done the work. */
    private final boolean isWrittenOut;

    /** Null unless statepoints are to be inserted. */
    private final @Nullable StackRoots roots;

    private @Nullable ExplicitStatepoints explicit;

    StackMapCalls(Translation translation) {
        this.translation = translation;
        boolean isCollected = isCollected(translation.root.function());
        isWrittenOut = isCollected && hasStatepoints(translation.root.body());
        roots = isCollected && !isWrittenOut ? new StackRoots(translation.layout) : null;
    }

    /** A variable may hold a derived pointer, whose base only SSA form shows. So they are promoted at every level. */
    static Body prepare(IrFunction function, Body body) {
        return isCollected(function) ? VariablePromotion.promote(body) : body;
    }

    private static boolean isCollected(IrFunction function) {
        return COLLECTOR.equals(function.collector());
    }

    /** Whether an intrinsic is one that {@link #translate} takes. */
    static boolean handles(IrFunction intrinsic) {
        String name = intrinsic.name();
        return name.startsWith(PREFIX)
                && (name.equals(PREFIX + "stackmap")
                        || name.startsWith(PREFIX + "patchpoint")
                        || name.startsWith(STATEPOINT)
                        || name.startsWith(PREFIX + "gc.result")
                        || name.startsWith(PREFIX + "gc.relocate"));
    }

    private static boolean hasStatepoints(Body body) {
        for (IrBlock block : body.blocks()) {
            for (IrInstruction instruction : block.instructions()) {
                if (instruction.detail() instanceof Detail.Call
                        && instruction.operand(0) instanceof IrFunction callee
                        && callee.name().startsWith(STATEPOINT)) {
                    return true;
                }
            }
        }
        return false;
    }

    void translate(BodyTranslator walk, IrInstruction call, IrFunction intrinsic, @Nullable Unwinding unwinding) {
        MapArguments arguments = new MapArguments(walk, call, intrinsic.name());
        String name = intrinsic.name().substring(PREFIX.length());
        if (name.equals("stackmap")) {
            stackMap(arguments);
        } else if (name.startsWith("patchpoint")) {
            patchpoint(arguments, unwinding);
        } else {
            explicit = explicit != null ? explicit : new ExplicitStatepoints(translation, this);
            explicit.translate(name, arguments, unwinding);
        }
    }

    private void stackMap(MapArguments arguments) {
        Calls.refuseBundles(arguments.detail());
        CallSite none = CallSite.lowered(Signature.C_CONVENTION, Attributes.NONE, RegisterSet.EMPTY);
        StackMapSite site = StackMapSite.of(Kind.STACK_MAP, arguments.id(), arguments.byteCount(), none);
        int[] live = arguments.fieldsFrom(2);
        draft(translation.builder.emit(Operation.STACK_MAP, Operand.NONE), site).addValues(live);
    }

    private void patchpoint(MapArguments arguments, @Nullable Unwinding unwinding) {
        Calls.refuseBundles(arguments.detail());
        int passed = arguments.passedCount(4);
        int[] live = arguments.fieldsFrom(4 + passed);
        int[] results = translation.newRegisters(arguments.call().type());
        Instruction call = arguments.emitCall(arguments.typeOfPassing(4, passed), 4, passed, results);
        CallSite inner = call.attachment(CallSite.class);
        draft(call, StackMapSite.of(Kind.PATCHPOINT, arguments.id(), arguments.byteCount(), inner))
                .addValues(live);
        arguments.setResults(results);
        if (unwinding != null) {
            unwinding.guard(call);
        }
    }

    private MapDraft draft(Instruction instruction, StackMapSite site) {
        MapDraft draft = new MapDraft(instruction, site);
        drafts.add(draft);
        return draft;
    }

    /** Turns a call into a statepoint, whose record has all but its references. */
    MapDraft statepoint(Instruction call, long id, int patchBytes, long flags, int[] deoptValues) {
        CallSite inner = call.attachment(CallSite.class);
        MapDraft draft = draft(call, StackMapSite.of(Kind.STATEPOINT, id, patchBytes, inner));
        draft.addConstant(numberOf(inner.convention()));
        draft.addConstant(flags);
        draft.addConstant(deoptValues.length);
        draft.addValues(deoptValues);
        return draft;
    }

    private static int numberOf(String convention) {
        int number = 0;
        while (!ConventionNames.of(number).equals(convention) && !convention.startsWith("cc ")) {
            number++;
        }
        return number;
    }

    /** Checks an ordinary call, and tells whether it may be inlined without losing a record or a guarantee. */
    boolean admit(Detail.Call call) {
        if (roots != null) {
            refuseCopies(call.signature());
        }
        if (!call.bundles().isEmpty()) {
            MapArguments.checkBundles(call, List.of(MapArguments.DEOPT));
            return false;
        }
        // The guaranteed tail calls of an inlined body would become statepoints, which return.
        return !isWrittenOut && (roots == null || !guaranteesTailCalls(call.signature()));
    }

    /** Such a copy lies among the arguments, where neither side's statepoints list it. */
    private static void refuseCopies(Signature signature) {
        for (Attributes attributes : signature.parameterAttributes()) {
            Attributes.Attribute copy = attributes.find("byval");
            if (copy != null && copy.type() != null && StackRoots.holdsReferences(copy.type())) {
                throw new UnsupportedInputException(null, "references cannot be passed in a byval argument");
            }
        }
    }

    /** Makes a statepoint of an ordinary call, the last instruction so far, if it is to be one. */
    void noteCall(BodyTranslator walk, IrInstruction source, IrBlock block, Instruction call) {
        boolean hasDeopt = !source.callDetail().bundles().isEmpty();
        if (!hasDeopt && (roots == null || needsNoStatepoint(call.attachment(CallSite.class)))) {
            return;
        }
        CallSite site = call.attachment(CallSite.class);
        if (!hasDeopt && walk.inlined == null && isGuaranteedJump(source, block)) {
            call.setAttachment(
                    CallSite.of(site.convention(), site.attributes(), site.prototype(), CallSite.Tail.REQUIRED));
            return;
        }
        if (site.tail() == CallSite.Tail.REQUIRED) {
            throw call.unsupported("a musttail call cannot have a deopt bundle");
        }
        translation.builder.at(call.block(), call);
        int[] deoptValues = MapArguments.bundleFields(walk.values, source, MapArguments.DEOPT);
        translation.builder.atEnd(call.block());
        long id = number(site, "statepoint-id", roots != null ? INSERTED_ID : DEOPT_ID);
        int patchBytes = MapArguments.checkByteCount(number(site, "statepoint-num-patch-bytes", 0));
        inserted.add(statepoint(call, id, patchBytes, 0, deoptValues));
    }

    /** The callee never lets the collector run, or the frame is gone by the time that it does. */
    private static boolean needsNoStatepoint(CallSite site) {
        return site.attributes().has("gc-leaf-function")
                || site.attributes().has("returns_twice")
                || site.tail() == CallSite.Tail.REQUIRED;
    }

    private boolean isGuaranteedJump(IrInstruction call, IrBlock block) {
        Detail.Call detail = call.callDetail();
        FixedList<IrInstruction> instructions = block.instructions();
        IrInstruction exit = block.terminator();
        return detail.tail() == Detail.TailKind.TAIL
                && guaranteesTailCalls(detail.signature())
                && guaranteesTailCalls(translation.root.function().signature())
                && exit.opcode() == IrOpcode.RET
                && instructions.get(instructions.size() - 2) == call
                && (exit.operandCount() == 0 || exit.operand(0) == call);
    }

    private static boolean guaranteesTailCalls(Signature signature) {
        return signature.convention().equals("tailcc");
    }

    private static long number(CallSite site, String attribute, long otherwise) {
        String text = site.attributes().value(attribute);
        try {
            return text.isEmpty() ? otherwise : Long.parseUnsignedLong(text);
        } catch (NumberFormatException malformed) {
            throw new InvalidInputException(null, "'" + attribute + "' takes a number, not '" + text + "'");
        }
    }

    /** Here {@code object} is null for an alloca that has no fixed place in the frame. */
    void noteAllocation(IrInstruction alloca, @Nullable FrameObject object) {
        IrType element = alloca.allocation().elementType();
        if (roots == null || !StackRoots.holdsReferences(element)) {
            return;
        }
        if (object == null) {
            throw new UnsupportedInputException(
                    null, "an alloca that holds references must have a fixed size and lie in the entry block");
        }
        roots.add(object, element);
    }

    /** Completes the records, once the function has its blocks. */
    void finish() {
        if (explicit != null) {
            explicit.finish();
        }
        if (roots != null && !inserted.isEmpty()) {
            refuseCopies(translation.root.function().signature());
            ReferenceRelocation.run(translation.function, translation.types.pointer(), inserted, roots);
        }
        for (int index = 0; index < drafts.size(); index++) {
            drafts.get(index).finish();
        }
    }
}
