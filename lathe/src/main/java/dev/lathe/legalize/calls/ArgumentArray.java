package dev.lathe.legalize.calls;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import java.util.List;

/**
 * Lowers {@code va_start} and {@code va_arg} for an ABI whose {@code va_list} is one pointer. The callee stores its
 * last argument registers just below its stack parameters, so that all unnamed arguments lie in one array.
 */
public final class ArgumentArray {
    private final MachineType word;
    private final MachineType pointer;
    private final MemoryAccess wordAccess;
    private final List<Integer> registers;

    /** Here {@code registers} are those that unnamed arguments take, in order. */
    public ArgumentArray(MachineType word, List<Integer> registers) {
        this.word = word;
        this.registers = registers;
        pointer = MachineType.pointer(0, word.bits());
        wordAccess = MemoryAccess.of(word.bytes(), word.bytes());
    }

    public void lowerStarts(Builder builder, CallingConventions.UnnamedArguments unnamed, List<Instruction> starts) {
        builder.function().frame().require(Frame.Need.ARGUMENT_HOME);
        long first = unnamed.stackOffset();
        for (int register : registers.reversed()) {
            Integer value = unnamed.registers().get(register);
            if (value != null) {
                first -= word.bytes();
                builder.store(value, builder.frameAddress(pointer, unnamed.stack(), first), wordAccess);
            }
        }
        for (Instruction start : starts) {
            int array = builder.frameAddress(pointer, unnamed.stack(), first);
            builder.before(start).store(array, start.register(0), wordAccess);
            start.erase();
        }
    }

    /** Replaces a {@code va_arg}. A value of more than a word is aligned to two. */
    public void lowerNext(Builder builder, Instruction next) {
        MachineType type = next.type(0);
        long size = Bits.alignUp(type.bytes(), word.bytes());
        int address = builder.before(next).load(word, next.register(1), wordAccess);
        if (size > word.bytes()) {
            long alignment = 2L * word.bytes();
            address = builder.binaryWith(Operation.AND, builder.offset(address, alignment - 1), -alignment);
        }
        builder.store(builder.offset(address, size), next.register(1), wordAccess);
        next.replaceWith(
                builder.load(type, builder.bitcast(pointer, address), MemoryAccess.of(type.bytes(), word.bytes())));
    }
}
