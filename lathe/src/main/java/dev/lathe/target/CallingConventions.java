package dev.lathe.target;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Where a machine's conventions pass arguments and results. */
public interface CallingConventions {
    /** What a value is to its call. */
    enum Purpose {
        RESULT,
        ARGUMENT,
        ARGUMENT_OF_VARIADIC
    }

    /**
     * What all conventions of a machine have in common. A register that the machine has no use for is {@link
     * Operand#NO_REGISTER}.
     *
     * @param word the type of an address, and the least that a stack argument takes
     * @param pushesReturnAddress whether a call leaves its return address just below the stack arguments
     * @param nestRegister holds the static chain
     * @param resultAddressRegister returns the address of a result in memory
     * @param floatCountRegister tells a variadic callee how many float and vector registers hold arguments
     * @param exceptionRegister holds the exception at a landing pad
     * @param selectorRegister holds the exception's selector there
     * @param tailCalleeRegisters may hold the address to which a tail call jumps, the best first
     */
    record Linkage(
            MachineType word,
            boolean pushesReturnAddress,
            int nestRegister,
            int resultAddressRegister,
            int floatCountRegister,
            int exceptionRegister,
            int selectorRegister,
            List<Integer> tailCalleeRegisters) {}

    /**
     * Where the arguments that follow a function's {@code ...} may be.
     *
     * @param registers for each argument register that no named parameter took, the virtual register with its value
     * @param stack the arguments on the stack, of which those from {@code stackOffset} on are unnamed
     */
    record UnnamedArguments(SortedMap<Integer, Integer> registers, FrameObject stack, long stackOffset) {}

    /** A routine of the runtime library, and the convention that it follows. */
    record Routine(String name, String convention) {}

    Linkage linkage();

    /** The conventions that say how the values of one call travel, on a machine where that differs between calls. */
    default CallingConventions forCall(String convention, boolean isVariadic) {
        return this;
    }

    /** The routine that does here what libgcc's or libm's of this name does on most machines. */
    default Routine routine(String name) {
        return new Routine(name, dev.lathe.ir.Signature.C_CONVENTION);
    }

    /** The argument registers that share storage with one, and so are taken with it. */
    default RegisterSet overlapping(int register) {
        return RegisterSet.EMPTY;
    }

    /**
     * Whether a {@code byval} argument or a block of integers starts in the integer registers that are left, and goes on
     * in memory, provided that no argument is there yet.
     */
    default boolean splitsAggregates() {
        return false;
    }

    /** The convention that IR calls by this name, or null if the machine has no such one. */
    @Nullable
    Convention named(String name);

    /** What is passed in place of an argument, under the convention of this name. */
    default Reshaping reshaping(String convention, Passing argument) {
        return Reshaping.NONE;
    }

    /** How a value travels, unless it is passed {@code byval}. */
    Carrier carrier(Passing value, Purpose purpose);

    /** How an argument travels that follows the {@code ...}. */
    default Carrier unnamedCarrier(Passing value) {
        return carrier(value, Purpose.ARGUMENT_OF_VARIADIC);
    }

    /** How a value travels instead, once too few registers of its carrier's kind are left; null if no other way. */
    default @Nullable Carrier fallback(Carrier carrier) {
        return null;
    }

    /**
     * Whether the fields of one aggregate argument, which all have one type, travel as a block: in registers if there
     * are enough for all, and otherwise side by side on the stack, after which no argument gets a register of that kind.
     */
    default boolean travelAsBlock(List<Passing> fields) {
        return false;
    }

    /** The register that passes the address for a result in memory, if that is not an argument like any other. */
    default int resultAddressArgument() {
        return Operand.NO_REGISTER;
    }

    /** Results of more pieces than this go to memory, though registers may be left. */
    default int mostResultPieces() {
        return Integer.MAX_VALUE;
    }

    /** The type that holds all of an argument register. */
    MachineType wholeType(int register);

    /** How many bytes a callee that guarantees tail calls removes from the stack, if its arguments take so many. */
    long poppedBytes(long argumentBytes);

    /** Puts a result on top of the stack of float registers. Only for machines whose rules name one. */
    default void pushFloat(Builder builder, int value) {
        throw new IllegalStateException("this machine has no stack of float registers");
    }

    /** Takes a result off the stack of float registers. */
    default int popFloat(Builder builder, MachineType type) {
        throw new IllegalStateException("this machine has no stack of float registers");
    }

    /** Saves the unnamed arguments at the builder, and replaces the function's {@code va_start} instructions. */
    void lowerVariadicStarts(Builder builder, UnnamedArguments unnamed, List<Instruction> starts);

    /**
     * Replaces an instruction whose meaning the machine's ABI gives: {@code va_arg}, the address of a thread-local
     * variable, or an intrinsic about frames or argument lists. Other intrinsics are left alone.
     */
    void lowerByAbi(PassContext context, Instruction instruction);

    /** The registers that a function of this convention must give back as it found them. */
    default RegisterSet calleeSaved(MachineFunction function) {
        return Objects.requireNonNull(named(function.header().convention())).preserved();
    }
}
