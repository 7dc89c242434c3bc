package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * Turns the calls of one function into jumps where it must ({@code musttail}, and {@code tail} between functions of a
 * convention that guarantees it) and, when optimizing, wherever the callee can use the caller's own argument area.
 */
final class TailCalls {
    private final MachineFunction function;
    private final CallingConventions machine;
    private final OwnBoundary caller;
    private final int stackAlignment;
    private final boolean takesChances;

    private final boolean frameIsPrivate;
    private final TailPositions positions;

    TailCalls(PassContext context, OwnBoundary caller, TailPositions positions) {
        this.positions = positions;
        this.function = context.function();
        this.machine = context.target().conventions();
        this.caller = caller;
        this.stackAlignment = context.target().frames().stackAlignment();
        this.takesChances = TailPositions.allowsJumps(context);
        this.frameIsPrivate = takesChances && TailPositions.isFramePrivate(function);
    }

    /** Lowers the call as a jump, if it is to be one. */
    boolean lower(OutgoingCall call) {
        Instruction instruction = call.instruction();
        CallSite.Tail wish = instruction.attachment(CallSite.class).tail();
        boolean isGuaranteed = wish == CallSite.Tail.REQUIRED
                || (wish == CallSite.Tail.ALLOWED && pops(call.shape()) && pops(caller.shape()));
        boolean isWanted = isGuaranteed
                || (wish == CallSite.Tail.ALLOWED && takesChances)
                || (wish == CallSite.Tail.UNMARKED && frameIsPrivate);
        Instruction exit = isWanted ? TailPositions.returnAfter(instruction) : null;
        long callee = exit != null && returnsAlike(call, exit) && fitsInFrame(call.shape(), isGuaranteed)
                ? calleeOperand(call)
                : Operand.NONE;
        if (callee == Operand.NONE) {
            if (wish == CallSite.Tail.REQUIRED) {
                throw instruction.unsupported("this musttail call cannot be made a jump under its convention");
            }
            return false;
        }
        positions.removeWhatFollows(instruction);
        call.lowerAsTailCall(caller, callee);
        return true;
    }

    /** Whether a callee removes its stack arguments, though it may have none. */
    private static boolean pops(CallShape shape) {
        return shape.convention().guaranteesTailCalls() && !shape.prototype().isVariadic();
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
        int returned = TailPositions.returnedAfter(call, exit, index);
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
        if (!keepsRegisters || pops(own) != pops(callee)) {
            return false;
        }
        return isGuaranteed
                || (callee.arguments().stackBytes() <= own.arguments().stackBytes()
                        && callee.arguments().stackAlignment() <= stackAlignment
                        && !callee.arguments().has(Passing.Role.BY_VALUE));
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
}
