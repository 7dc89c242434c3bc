package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the calls of one function into jumps where it must ({@code musttail}, and {@code tail} between functions of a
 * convention that guarantees it) and, when optimizing, wherever the callee can use the caller's own argument area.
 *
 * <p>A call is in tail position if only the return of its results follows, in its own block or the one it jumps to.
 */
final class TailCalls {
    private final MachineFunction function;
    private final CallingConventions machine;
    private final OwnBoundary caller;
    private final int stackAlignment;
    private final boolean takesChances;

    /** Whether no callee can know an address in this frame, so that even an unmarked call may become a jump. */
    private final boolean frameIsPrivate;

    private boolean leftBlocksEmpty;

    TailCalls(PassContext context, OwnBoundary caller) {
        this.function = context.function();
        this.machine = context.target().conventions();
        this.caller = caller;
        this.stackAlignment = context.target().frames().stackAlignment();
        this.takesChances = context.optimizes()
                && !function.frame().needs(Frame.Need.RETURNS_TWICE)
                && !function.attributes().value("disable-tail-calls").equals("true");
        this.frameIsPrivate = takesChances && isFramePrivate(function);
    }

    private static boolean isFramePrivate(MachineFunction function) {
        if (function.frame().needs(Frame.Need.DYNAMIC_SIZE) || function.frame().needs(Frame.Need.FRAME_POINTER)) {
            return false;
        }
        if (function.frame().objects().isEmpty()) {
            return true;
        }
        for (Instruction leaf : function.leaves()) {
            if (leaf.operation() == Operation.FRAME_ADDRESS
                    && function.registers().useCount(leaf.result()) > 0) {
                return false;
            }
        }
        return true;
    }

    /** Lowers the call as a jump, if it is to be one. */
    boolean lower(OutgoingCall call) {
        Instruction instruction = call.instruction();
        CallSite.Tail wish = instruction.attachment(CallSite.class).tail();
        boolean isGuaranteed = wish == CallSite.Tail.REQUIRED
                || (wish == CallSite.Tail.ALLOWED
                        && call.shape().poppedBytes() > 0
                        && caller.shape().poppedBytes() > 0);
        boolean isWanted = isGuaranteed
                || (wish == CallSite.Tail.ALLOWED && takesChances)
                || (wish == CallSite.Tail.UNMARKED && frameIsPrivate);
        Instruction exit = isWanted ? returnAfter(instruction) : null;
        long callee = exit != null && returnsAlike(call, exit) && fitsInFrame(call.shape(), isGuaranteed)
                ? calleeOperand(call)
                : Operand.NONE;
        if (callee == Operand.NONE) {
            if (wish == CallSite.Tail.REQUIRED) {
                throw instruction.unsupported("this musttail call cannot be made a jump under its convention");
            }
            return false;
        }
        removeWhatFollows(instruction);
        call.lowerAsTailCall(caller, callee);
        return true;
    }

    private static @Nullable Instruction returnAfter(Instruction call) {
        Instruction next = firstThatMatters(call.next());
        if (next != null && next.operation() == Operation.JUMP) {
            next = firstThatMatters(call.block().successor(0).firstOrdinary());
        }
        return next != null && next.operation() == Operation.RETURN ? next : null;
    }

    private static @Nullable Instruction firstThatMatters(@Nullable Instruction start) {
        Instruction cursor = start;
        while (cursor != null && (cursor.operation() == Operation.LIFETIME_END || cursor.isDead())) {
            cursor = cursor.next();
        }
        return cursor;
    }

    /** Whether the callee leaves its results just as the return would leave the caller's. */
    private boolean returnsAlike(OutgoingCall call, Instruction exit) {
        CallShape own = caller.shape();
        CallShape callee = call.shape();
        if (!returnsSameAddress(call)) {
            return false;
        }
        List<Passing> results = own.prototype().results();
        if (results.isEmpty()) {
            return !callee.hasResultsInMemory() && !callee.results().usesFloatStack();
        }
        if (results.size() != callee.prototype().results().size()
                || !own.results().takesSameRegisters(callee.results())) {
            return false;
        }
        for (int index = 0; index < results.size(); index++) {
            Passing wanted = results.get(index);
            Passing given = callee.prototype().results().get(index);
            boolean alike = wanted.type() == given.type()
                    && wanted.offset() == given.offset()
                    && (wanted.extension() == Passing.Extension.NONE || wanted.extension() == given.extension());
            if (!alike || !isResult(call.instruction(), index, exit)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a return takes the call's result at {@code index}, or anything at all. */
    private boolean isResult(Instruction call, int index, Instruction exit) {
        int returned = exit.register(index);
        Instruction source = exit.source(index);
        if (source.isPhi() && source.isIn(exit.block()) && !call.isIn(exit.block())) {
            returned = source.phiInput(call.block().successorEdge(0));
        }
        return returned == call.register(1 + index)
                || function.registers().definition(returned).operation() == Operation.UNDEFINED;
    }

    /** A function with an {@code sret} parameter returns it, so its callee must return the same. */
    private boolean returnsSameAddress(OutgoingCall call) {
        if (caller.resultAddress() == NO_REGISTER) {
            return true;
        }
        int[] arguments = call.arguments(caller.resultAddress());
        for (int index = 0; index < arguments.length; index++) {
            if (call.shape().arguments().values().get(index).passing().role() == Passing.Role.RESULT_ADDRESS) {
                return arguments[index] == caller.resultAddress();
            }
        }
        return false;
    }

    private boolean fitsInFrame(CallShape callee, boolean isGuaranteed) {
        CallShape own = caller.shape();
        RegisterSet preserved = own.convention().preserved();
        // The epilogue restores the caller's preserved registers, and the callee must then leave them alone.
        boolean keepsRegisters = callee.convention().preserved().containsAll(preserved)
                && !callee.arguments().takesAnyOf(preserved)
                && !callee.results().takesAnyOf(preserved)
                && !(callee.prototype().isVariadic()
                        && preserved.contains(machine.linkage().floatCountRegister()));
        if (!keepsRegisters || (own.poppedBytes() > 0) != (callee.poppedBytes() > 0)) {
            return false;
        }
        return isGuaranteed
                || (callee.arguments().stackBytes() <= own.arguments().stackBytes()
                        && callee.arguments().stackAlignment() <= stackAlignment
                        && !callee.arguments().hasByValue());
    }

    /** An address in a register must outlive the epilogue. Gives {@link Operand#NONE} if no register allows that. */
    private long calleeOperand(OutgoingCall call) {
        long operand = call.instruction().operand(0);
        Instruction source = call.instruction().source(0);
        if (source.operation() == Operation.SYMBOL_ADDRESS && source.immediate(2) == 0) {
            return operand;
        }
        CallShape callee = call.shape();
        for (int register : machine.linkage().tailCalleeRegisters()) {
            boolean holdsCount = callee.prototype().isVariadic()
                    && register == machine.linkage().floatCountRegister();
            if (!holdsCount
                    && !callee.arguments().takes(register)
                    && !caller.shape().convention().preserved().contains(register)) {
                return Operand.fixed(operand, register);
            }
        }
        return Operand.NONE;
    }

    private void removeWhatFollows(Instruction call) {
        Block block = call.block();
        if (block.successorCount() > 0) {
            Block next = block.successor(0);
            block.removeSuccessors();
            if (next.predecessorCount() == 0) {
                eraseAfter(next, null);
                leftBlocksEmpty = true;
            }
        }
        eraseAfter(block, call);
    }

    private static void eraseAfter(Block block, @Nullable Instruction kept) {
        while (block.last() != kept) {
            block.terminator().erase();
        }
    }

    /** Drops the blocks that only tail calls led to, unless their address is taken. */
    void removeEmptyBlocks() {
        if (!leftBlocksEmpty) {
            return;
        }
        List<Block> kept = new ArrayList<>();
        for (Block block : function.blocks()) {
            if (block.first() == null && block.label() != null) {
                new Builder(function).atEnd(block).emit(Operation.UNREACHABLE);
            }
            if (block.first() != null) {
                kept.add(block);
            }
        }
        function.setBlocks(kept);
    }
}
