package dev.lathe.targets.riscv;

import static dev.lathe.mir.MachineType.I64;

import dev.lathe.legalize.calls.LibraryCalls;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * Lowers what the ABI defines besides calls: thread-local addresses, and the {@code va_list},
 * which is a pointer into one array of all unnamed arguments.
 */
final class RiscvAbi {
    private static final MachineType POINTER = MachineType.pointer(0, Long.SIZE);
    private static final MemoryAccess WORD = MemoryAccess.of(Long.BYTES, Long.BYTES);

    private final PassContext context;
    private final MachineFunction function;
    private final Builder builder;
    private final Instruction instruction;

    RiscvAbi(PassContext context, Instruction instruction) {
        this.context = context;
        this.function = context.function();
        this.builder = context.newBuilder().before(instruction);
        this.instruction = instruction;
    }

    static void lowerVariadicStarts(
            Builder builder, CallingConventions.UnnamedArguments unnamed, List<Instruction> starts) {
        builder.function().frame().require(Frame.Need.ARGUMENT_HOME);
        long first = unnamed.stackOffset();
        for (int register : RiscvCallingConventions.INTEGER_ARGUMENTS.reversed()) {
            Integer value = unnamed.registers().get(register);
            if (value != null) {
                first -= Long.BYTES;
                builder.store(value, builder.frameAddress(POINTER, unnamed.stack(), first), WORD.asVolatile());
            }
        }
        for (Instruction start : starts) {
            builder.before(start).store(builder.frameAddress(POINTER, unnamed.stack(), first), start.register(0), WORD);
            start.erase();
        }
    }

    void lower() {
        switch (instruction.operation()) {
            case VARIADIC_ARGUMENT -> instruction.replaceWith(nextArgument());
            case THREAD_LOCAL_ADDRESS ->
                instruction.replaceWith(builder.offset(threadLocal(), Operand.offset(instruction.operand(1))));
            default -> new RiscvFrameIntrinsics(context, instruction).lower();
        }
    }

    /** A value of more than two words is passed by reference. */
    private int nextArgument() {
        MachineType type = instruction.type(0);
        if (type.isVector()) {
            throw instruction.unsupported("va_arg of a vector is not supported on RISC-V");
        }
        boolean isCopy = type.bytes() > 2 * Long.BYTES;
        long size = isCopy ? Long.BYTES : Bits.alignUp(type.bytes(), Long.BYTES);
        int address = builder.load(I64, instruction.register(1), WORD);
        if (size > Long.BYTES) {
            address = builder.binaryWith(Operation.AND, builder.offset(address, size - 1), -size);
        }
        builder.store(builder.offset(address, size), instruction.register(1), WORD);
        int place = builder.bitcast(POINTER, address);
        return builder.load(
                type, isCopy ? builder.load(POINTER, place, WORD) : place, MemoryAccess.of(type.bytes(), Long.BYTES));
    }

    private int threadLocal() {
        MachineType type = instruction.type(0);
        return switch (instruction.symbol(1).threadModel()) {
            case LOCAL_EXEC -> fromThreadPointer(type, SymbolModifier.TLS_THREAD_OFFSET);
            case INITIAL_EXEC -> fromThreadPointer(type, SymbolModifier.TLS_GOT_OFFSET);
            case NONE, GENERAL_DYNAMIC, LOCAL_DYNAMIC ->
                LibraryCalls.emit(
                        context, builder, "__tls_get_addr", type, reference(SymbolModifier.TLS_GENERAL_DYNAMIC));
        };
    }

    private int fromThreadPointer(MachineType type, SymbolModifier offset) {
        return builder.value(
                RiscvOpcodes.ADD, type, Operand.use(reference(offset)), Operand.physical(RiscvRegisters.TP));
    }

    private int reference(SymbolModifier modifier) {
        return builder.value(RiscvOpcodes.ADDRESS, I64, function.symbol(instruction.symbol(1), modifier, 0));
    }
}
