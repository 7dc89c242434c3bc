package dev.lathe.translate;

import dev.lathe.ir.Body;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;

/** A body that is ready to be walked many times, and what stands in the way of inlining it. Immutable. */
final class Outline {
    private final IrFunction function;
    private final Body body;
    private final BodyOrder order;
    private boolean needsOwnFrame;
    private boolean movesStackPointer;
    private boolean handlesExceptions;
    private boolean returns;

    Outline(IrFunction function, Body body, DataLayout layout) {
        this.function = function;
        this.body = body;
        order = new BodyOrder(body);
        for (IrBlock block : body.blocks()) {
            needsOwnFrame |= block.isAddressTaken();
        }
        for (int position = 0; position < order.size(); position++) {
            for (IrInstruction instruction : order.block(position).instructions()) {
                examine(instruction, position == 0, layout);
            }
        }
    }

    private void examine(IrInstruction instruction, boolean inEntry, DataLayout layout) {
        switch (instruction.opcode()) {
            case ALLOCA -> movesStackPointer |= !inEntry || !MemoryInstructions.hasFixedSize(instruction, layout);
            case INDIRECTBR -> needsOwnFrame = true;
            case LANDINGPAD -> handlesExceptions = true;
            case RET -> returns = true;
            case CALL, INVOKE -> needsOwnFrame |= dependsOnFrame(instruction);
            default -> {}
        }
    }

    private static boolean dependsOnFrame(IrInstruction call) {
        Detail.Call detail = call.detail(Detail.Call.class);
        if (detail.tail() == Detail.TailKind.MUSTTAIL
                || detail.signature().attributes().has("returns_twice")) {
            return true;
        }
        return call.operand(0) instanceof IrFunction callee
                && (callee.signature().attributes().has("returns_twice")
                        || callee.name().startsWith("llvm.va_start")
                        || callee.name().startsWith("llvm.eh.sjlj.")
                        || callee.name().equals("llvm.eh.unwind.init"));
    }

    IrFunction function() {
        return function;
    }

    Body body() {
        return body;
    }

    BodyOrder order() {
        return order;
    }

    /** Whether it would mean something else within another function. */
    boolean needsOwnFrame() {
        return needsOwnFrame;
    }

    boolean movesStackPointer() {
        return movesStackPointer;
    }

    boolean handlesExceptions() {
        return handlesExceptions;
    }

    boolean returns() {
        return returns;
    }
}
