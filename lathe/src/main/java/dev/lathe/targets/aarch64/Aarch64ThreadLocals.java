package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.legalize.calls.LibraryCalls;
import dev.lathe.legalize.calls.ThreadLocalAddresses;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.PassContext;

/**
 * Finds thread-local variables. Both dynamic models go through a descriptor; code for this process calls {@code
 * __tls_get_addr} instead, as that is what the JIT supplies.
 */
final class Aarch64ThreadLocals {
    private Aarch64ThreadLocals() {}

    static void lower(PassContext context, Instruction reference) {
        Builder builder = context.newBuilder().before(reference);
        ThreadLocalAddresses.replace(reference, builder, addressOf(context, builder, reference.symbol(1)));
    }

    private static int addressOf(PassContext context, Builder builder, Symbol variable) {
        MachineFunction function = builder.function();
        long dynamic = function.symbol(variable, SymbolModifier.TLS_GENERAL_DYNAMIC, 0);
        if (context.options().inProcess()) {
            return LibraryCalls.emit(context, builder, "__tls_get_addr", I64, builder.value(ADDRESS, I64, dynamic));
        }
        if (variable.threadModel() == Symbol.ThreadModel.LOCAL_EXEC) {
            long offset = function.symbol(variable, SymbolModifier.TLS_THREAD_OFFSET, 0);
            int high = builder.value(ADDXh, I64, use(builder.value(THREAD_POINTER, I64)), offset);
            return builder.value(ADDXi, I64, use(high), offset);
        }
        int offset = variable.threadModel() == Symbol.ThreadModel.INITIAL_EXEC
                ? builder.value(ADDRESS, I64, function.symbol(variable, SymbolModifier.TLS_GOT_OFFSET, 0))
                : builder.value(DESCRIPTOR_CALL, I64, dynamic);
        return builder.binary(Operation.ADD, builder.value(THREAD_POINTER, I64), offset);
    }
}
