package dev.lathe.translate;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrType;
import dev.lathe.ir.Signature;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call that is being replaced by its callee's body: it hands over the arguments, and joins the returns. */
final class InlinedCall {
    private final BodyTranslator caller;
    private final Translation translation;
    private final Builder builder;
    private final Outline callee;
    private final @Nullable Unwinding unwinding;

    private boolean keepsTailCalls;
    private final List<Block> returnBlocks = new ArrayList<>(1);
    private final List<int[]> returnValues = new ArrayList<>(1);
    /** The markers that bound the life of a stack object by the call, where the callee has none of its own. */
    private final Map<FrameObject, Instruction> lifetimeStarts = new LinkedHashMap<>(0);

    /** {@code unwinding} is where the callee's exceptions go, unless they leave the machine function. */
    InlinedCall(BodyTranslator caller, Outline callee, @Nullable Unwinding unwinding, boolean isTailCall) {
        this.caller = caller;
        this.callee = callee;
        this.unwinding = unwinding;
        keepsTailCalls = isTailCall;
        translation = caller.translation;
        builder = translation.builder;
    }

    BodyTranslator caller() {
        return caller;
    }

    @Nullable
    Unwinding unwinding() {
        return unwinding;
    }

    /** Whether what the callee's {@code tail} marks promise about its own stack objects holds for the caller's too. */
    boolean keepsTailCalls() {
        return keepsTailCalls;
    }

    /** Builds the callee's body, and gives its results; null if it never returns. */
    int @Nullable [] expand(int[] arguments) {
        int savedStack = Objects.requireNonNull(callee.summary()).movesStackPointer
                ? translation.registers.create(translation.types.pointer())
                : NO_REGISTER;
        if (savedStack != NO_REGISTER) {
            builder.emit(Operation.STACK_SAVE, define(savedStack));
        }
        BodyTranslator walk = new BodyTranslator(translation, callee, this);
        walk.walk(withCopiesByValue(arguments));
        if (returnBlocks.isEmpty()) {
            return null;
        }
        int[] results = joinReturns();
        for (FrameObject object : lifetimeStarts.keySet()) {
            builder.emit(Operation.LIFETIME_END, Operand.frame(object, 0));
        }
        if (savedStack != NO_REGISTER) {
            builder.emit(Operation.STACK_RESTORE, use(savedStack));
        }
        return results;
    }

    private int[] withCopiesByValue(int[] arguments) {
        Signature signature = callee.function().signature();
        int field = 0;
        for (int index = 0; index < signature.type().parameters().size(); index++) {
            Attributes attributes = signature.parameterAttributes().get(index);
            Attributes.Attribute byValue = attributes.find("byval");
            if (byValue != null) {
                IrType type = Objects.requireNonNull(byValue.type());
                long alignment = Math.max(translation.layout.alignment(type), IntrinsicCall.alignmentIn(attributes));
                FrameObject copy = translation.stack.create(type, 1, alignment);
                adopt(copy);
                int address = builder.frameAddress(builder.type(arguments[field]), copy, 0);
                caller.memory.copy(Operation.MEMORY_COPY, address, arguments[field], type, false);
                arguments[field] = address;
                keepsTailCalls = false;
            }
            field += Types.fieldCount(signature.type().parameters().get(index));
        }
        return arguments;
    }

    /** Lets a stack object live from here to the end of the call. */
    void adopt(FrameObject object) {
        if (translation.level > 0) {
            lifetimeStarts.put(object, builder.emit(Operation.LIFETIME_START, Operand.frame(object, 0)));
        }
    }

    /** Leaves an object's life to the callee's own markers. */
    void release(FrameObject object) {
        Instruction start = lifetimeStarts.remove(object);
        if (start != null) {
            start.erase();
        }
    }

    /** Leaves the builder's block open, to be led to what follows the call. */
    void addReturn(int[] results) {
        returnBlocks.add(builder.block());
        returnValues.add(results);
    }

    private int[] joinReturns() {
        if (returnBlocks.size() == 1) {
            builder.atEnd(returnBlocks.getFirst());
            return returnValues.getFirst();
        }
        Block join = translation.function.newBlock();
        for (Block block : returnBlocks) {
            builder.atEnd(block).jump(join);
        }
        translation.begin(join);
        int[] results = new int[returnValues.getFirst().length];
        int[] inputs = new int[returnBlocks.size()];
        for (int field = 0; field < results.length; field++) {
            for (int index = 0; index < inputs.length; index++) {
                inputs[index] = returnValues.get(index)[field];
            }
            results[field] = translation.merge(join, inputs);
        }
        return results;
    }
}
