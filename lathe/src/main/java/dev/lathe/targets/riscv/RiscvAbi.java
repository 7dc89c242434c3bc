package dev.lathe.targets.riscv;

import static dev.lathe.mir.MachineType.I64;

import dev.lathe.legalize.calls.ArgumentArray;
import dev.lathe.legalize.calls.LibraryCalls;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.PassContext;

/**
 * Lowers what the ABI defines besides calls: thread-local addresses, and the {@code va_list}, which is a pointer into
 * one array of all unnamed arguments.
 */
final class RiscvAbi {

    static final ArgumentArray UNNAMED = new ArgumentArray(I64, RiscvCallingConventions.INTEGER_ARGUMENTS);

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

    void lower() {
        switch (instruction.operation()) {
            case VARIADIC_ARGUMENT -> lowerNextArgument();
            case THREAD_LOCAL_ADDRESS ->
                instruction.replaceWith(builder.offset(threadLocal(), Operand.offset(instruction.operand(1))));
            default -> new RiscvFrameIntrinsics(context, instruction).lower();
        }
    }

    private void lowerNextArgument() {
        MachineType type = instruction.type(0);
        if (type.isVector() || type.bytes() > 2 * Long.BYTES) {
            throw instruction.unsupported("va_arg of " + type + " is not supported on RISC-V");
        }
        UNNAMED.lowerNext(builder, instruction);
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
