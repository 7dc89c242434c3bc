package dev.lathe.legalize.calls;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.FrameLinks;
import dev.lathe.target.PassContext;

/**
 * Finds a thread-local variable in the plainest way that ELF has: at an offset from the thread pointer, which is a
 * constant or lies in the GOT, or else by asking {@code __tls_get_addr}.
 */
public final class ThreadLocalAddresses {
    private ThreadLocalAddresses() {}

    public static void lower(PassContext context, Instruction address) {
        FrameLinks links = FrameLinks.of(context);
        Builder builder = context.newBuilder().before(address);
        MachineType word = context.target().conventions().linkage().word();
        MachineType pointer = MachineType.pointer(0, word.bits());
        Symbol variable = address.symbol(1);
        SymbolModifier modifier = switch (variable.threadModel()) {
            case LOCAL_EXEC -> SymbolModifier.TLS_THREAD_OFFSET;
            case INITIAL_EXEC -> SymbolModifier.TLS_GOT_OFFSET;
            case NONE, GENERAL_DYNAMIC, LOCAL_DYNAMIC -> SymbolModifier.TLS_GENERAL_DYNAMIC;
        };
        int reference = links.reference(builder, word, context.function().symbol(variable, modifier, 0));
        int start = modifier == SymbolModifier.TLS_GENERAL_DYNAMIC
                ? LibraryCalls.emit(context, builder, "__tls_get_addr", pointer, reference)
                : links.fromThreadPointer(builder, pointer, reference);
        replace(address, builder, start);
    }

    /** Replaces the address of a variable, or of a place within it, given where the variable starts. */
    public static void replace(Instruction address, Builder builder, int start) {
        address.replaceWith(
                builder.offset(builder.bitcast(address.type(0), start), Operand.offset(address.operand(1))));
    }
}
