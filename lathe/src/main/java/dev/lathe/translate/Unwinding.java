package dev.lathe.translate;

import static dev.lathe.mir.Operand.define;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.Value;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Handlers;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Where exceptions go from within one {@code invoke}: from the call itself, or from any call of its inlined callee. */
final class Unwinding {
    private static final float PROBABILITY = 1f / (1 << 20);

    private final BodyTranslator walk;
    private final Translation translation;
    private final IrBlock from;
    private final IrBlock handler;
    private final IrInstruction landingPad;

    Unwinding(BodyTranslator walk, IrBlock from, IrBlock handler) {
        this.walk = walk;
        this.from = from;
        this.handler = handler;
        translation = walk.translation;
        int index = 0;
        while (handler.instructions().get(index).opcode() != IrOpcode.LANDINGPAD) {
            index++;
        }
        landingPad = handler.instructions().get(index);
    }

    /** Makes a call, the last instruction so far, end its block, and goes on in a new block for when it returns. */
    void guard(Instruction call) {
        call.setFlags(call.flags() | InstructionFlags.ENDS_BLOCK);
        Block onward = translation.function.newBlock();
        call.block().addSuccessor(onward, 1 - PROBABILITY);
        call.block().addSuccessor(pad(), PROBABILITY, Edge.Kind.UNWIND);
        translation.begin(onward);
    }

    /** Passes on an exception that has landed, or that an inlined callee has cleaned up after. */
    void resume(int[] exception) {
        requireTypeOfPad(exception);
        walk.entrances.jumpWithException(from, handler, exception);
    }

    /** A handler with phis has a pad for each invoke, since an unwind edge can take no moves. */
    private Block pad() {
        IrBlock key = landingPad == handler.instructions().getFirst() ? handler : from;
        Map<IrBlock, Block> pads = key == handler ? walk.sharedPads : walk.privatePads;
        Block pad = pads.get(key);
        if (pad == null) {
            pad = translation.function.newBlock();
            pads.put(key, pad);
            translation.begin(pad);
            translation.branches.markRare(pad);
            resume(land());
        }
        return pad;
    }

    private int[] land() {
        Builder builder = translation.builder;
        int exception = translation.registers.create(translation.types.pointer());
        int selector = translation.registers.create(MachineType.I32);
        builder.emit(Operation.LANDING_PAD, define(exception), define(selector)).setAttachment(handlers());
        return new int[] {exception, selector};
    }

    private void requireTypeOfPad(int[] exception) {
        List<Types.Field> fields = translation.types.fieldsOf(landingPad.type());
        boolean fits = fields.size() <= exception.length;
        for (int index = 0; fits && index < fields.size(); index++) {
            fits = fields.get(index).type() == translation.builder.type(exception[index]);
        }
        if (!fits) {
            throw new UnsupportedInputException(null, "a landing pad and a 'resume' must have the type { ptr, i32 }");
        }
    }

    /** The unwinder sees one frame, so it must also stop for what the callers that the body is inlined into take. */
    private Handlers handlers() {
        boolean cleanup = false;
        List<Handlers.Clause> clauses = new ArrayList<>();
        for (Unwinding level = this; level != null; level = level.walk.outerUnwinding()) {
            cleanup |= level.landingPad.isCleanup();
            for (int index = 0; index < level.landingPad.operandCount(); index++) {
                Handlers.Clause clause = clause(level.landingPad.operand(index));
                if (!clauses.contains(clause)) {
                    clauses.add(clause);
                }
            }
        }
        return new Handlers(cleanup, clauses);
    }

    private Handlers.Clause clause(Value operand) {
        if (!(operand.type() instanceof ArrayType array)) {
            return new Handlers.Clause(false, List.of(typeId(translation, operand)));
        }
        List<Integer> typeIds = new ArrayList<>();
        if (operand instanceof Constant.Aggregate filter) {
            for (Constant element : filter.elements()) {
                typeIds.add(typeId(translation, element));
            }
        } else if (array.length() > 0) {
            typeIds.add(translation.function.typeId(null));
        }
        return new Handlers.Clause(true, typeIds);
    }

    /** The selector value of a type's description. */
    static int typeId(Translation translation, Value typeInfo) {

        if (typeInfo instanceof Global global) {
            return translation.function.typeId(translation.references.symbolOf(global));
        } else if (typeInfo instanceof Constant.Zero) {
            return translation.function.typeId(null);
        }
        throw new UnsupportedInputException(null, "the type of an exception must be a global or null");
    }
}
