package dev.lathe.translate;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Argument;
import dev.lathe.ir.Body;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.support.FixedList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One walk of a body: that of the function being translated, or that of a callee being inlined into it. */
final class BodyTranslator {
    final Translation translation;
    final Outline outline;
    final Values values;
    final Entrances entrances;
    final MemoryInstructions memory;
    /** The call that this walk replaces, if there is one. */
    final @Nullable InlinedCall inlined;
    /** Landing pads by their handler, and by the block of their invoke. */
    final Map<IrBlock, Block> sharedPads = new HashMap<>(0);

    final Map<IrBlock, Block> privatePads = new HashMap<>(0);

    private final Builder builder;
    private final Body body;
    private final BodyOrder order;
    private final Calls calls;
    private final Branches branches;
    private final @Nullable BodyDebugging debugging;
    /** After linking, a callee may come from another file, whose offsets mean nothing to this function. */
    private final boolean keepsLocations;

    BodyTranslator(Translation translation, Outline outline, @Nullable InlinedCall inlined) {
        this.translation = translation;
        this.outline = outline;
        body = outline.body();
        this.inlined = inlined;
        builder = translation.builder;
        order = outline.order();
        values = new Values(translation, body.valueCount());
        keepsLocations =
                outline.function().source().equals(translation.root.function().source());
        entrances = new Entrances(translation, values, body, order, keepsLocations);
        memory = new MemoryInstructions(translation, values, body);
        calls = new Calls(this);
        branches = new Branches(translation, values, entrances);
        debugging = translation.debugging == null ? null : new BodyDebugging(translation, translation.debugging, this);
    }

    /** Where exceptions go that leave this body; null if they leave the machine function. */
    @Nullable
    Unwinding outerUnwinding() {
        return inlined == null ? null : inlined.unwinding();
    }

    /** Walks the body from where the builder is. {@code arguments} has the fields of all its parameters. */
    void walk(int[] arguments) {
        int next = 0;
        for (Argument argument : body.arguments()) {
            int count = Types.fieldCount(argument.type());
            values.setFields(argument, Arrays.copyOfRange(arguments, next, next + count));
            next += count;
        }
        translateBlock(order.block(0));
        for (int position = 1; position < order.size(); position++) {
            if (entrances.enter(order.block(position))) {
                translateBlock(order.block(position));
            }
        }
        if (!translation.prunedTooMuch) {
            entrances.closeLoops();
        }
        if (inlined == null) {
            defineRemainingLabels();
        }
    }

    /** An address to which no jump leads can only be compared, so any place in the function will do for it. */
    private void defineRemainingLabels() {
        for (IrBlock block : body.blocks()) {
            if (block.isAddressTaken() && !entrances.isEntered(block)) {
                translation.begin(translation.function.newBlock());
                builder.block().setLabel(translation.references.labelOf(block));
                builder.emit(Operation.UNREACHABLE);
            }
        }
    }

    private void translateBlock(IrBlock block) {
        FixedList<IrInstruction> instructions = block.instructions();
        boolean goesOn = true;
        for (int index = 0; goesOn && index < instructions.size(); index++) {
            IrInstruction instruction = instructions.get(index);
            if (debugging != null) {
                debugging.enter(instruction, keepsLocations);
            } else if (keepsLocations) {
                builder.setLocation(instruction.sourceOffset());
            }
            try {
                goesOn = translate(instruction, block, index);
            } catch (CompileException e) {
                throw e.orAt(outline.function().source().position(instruction.sourceOffset()));
            }
        }
    }

    /** Tells whether control can reach the next instruction, which it cannot after an inlined callee that never returns. */
    private boolean translate(IrInstruction instruction, IrBlock block, int index) {
        switch (instruction.opcode()) {
            case PHI, LANDINGPAD -> {}
            case LOAD -> memory.load(instruction, block.instructions().get(index + 1));
            case STORE -> memory.store(instruction);
            case ALLOCA -> allocate(instruction, block);
            case FENCE -> memory.fence(instruction);
            case ATOMICRMW -> memory.atomicUpdate(instruction);
            case CMPXCHG -> memory.compareExchange(instruction);
            case VA_ARG -> memory.variadicArgument(instruction);
            case EXTRACTVALUE -> values.computations().extractValue(instruction);
            case INSERTVALUE -> values.computations().insertValue(instruction);
            case CALL -> {
                return calls.translate(instruction, block, outerUnwinding());
            }
            case INVOKE -> {
                if (calls.translate(instruction, block, new Unwinding(this, block, instruction.block(1)))) {
                    entrances.jump(block, instruction.block(0));
                }
            }
            case CALLBR -> new AssemblyCalls(this, translation.target.assemblyConstraints()).branch(instruction, block);
            case BR -> branches.branch(instruction, block);
            case SWITCH -> branches.multiway(instruction, block);
            case INDIRECTBR -> branches.indirect(instruction, block);
            case RET -> leave(values.fieldsOf(instruction, 0, instruction.operandCount()));
            case RESUME -> resume(values.fieldsOf(instruction.operand(0)));
            case UNREACHABLE -> builder.emit(Operation.UNREACHABLE);
            default -> compute(instruction);
        }
        return true;
    }

    private void compute(IrInstruction instruction) {
        if (Types.isSingle(instruction.type())) {
            values.set(instruction, values.computations().compute(instruction));
        } else {
            values.setFields(instruction, values.computations().computeFields(instruction));
        }
    }

    private void allocate(IrInstruction alloca, IrBlock block) {
        if (block.id() != 0 || !MemoryInstructions.hasFixedSize(alloca, translation.layout)) {
            translation.stackMaps.noteAllocation(alloca, null);
            memory.allocateDynamically(alloca);
            return;
        }
        FrameObject object = memory.allocateInFrame(alloca);
        translation.stackMaps.noteAllocation(alloca, object);
        if (inlined != null) {
            inlined.adopt(object);
        }
    }

    private void leave(int[] results) {
        if (inlined != null) {
            inlined.addReturn(results);
        } else {
            Instrumentation.emit(translation, Instrumentation.Event.EXIT);
            builder.emit(Operation.RETURN, Translation.uses(results));
        }
    }

    private void resume(int[] exception) {
        if (exception.length == 0 || builder.type(exception[0]) != translation.types.pointer()) {
            throw new UnsupportedInputException(null, "'resume' must pass on a value of the type { ptr, i32 }");
        }
        Unwinding outer = outerUnwinding();
        if (outer != null) {
            outer.resume(exception);
        } else {
            if (endsCleanups()) {
                translation.callRuntime(Symbol.external("__cxa_end_cleanup"));
            } else {
                translation.callRuntime(Symbol.external("_Unwind_Resume"), exception[0]);
            }
            builder.emit(Operation.UNREACHABLE);
        }
    }

    /** Whether the personality routine has noted the exception, and wants to be told when a cleanup ends. */
    private boolean endsCleanups() {
        Symbol personality = translation.function.header().personality();
        return translation.target.emitter().unwindIndex() != null
                && personality != null
                && personality.name().equals("__gxx_personality_v0");
    }
}
