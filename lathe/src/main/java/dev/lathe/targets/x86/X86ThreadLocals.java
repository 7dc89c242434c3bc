package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.physical;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.x86.X86Registers.RDI;
import static dev.lathe.targets.x86.X86Registers.RIP;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Signature;
import dev.lathe.legalize.calls.ThreadLocalAddresses;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The four ways to find a thread-local variable. Linkers rewrite the two that call {@code __tls_get_addr} into cheaper
 * ones in place, so those must have exactly the bytes that the ABI gives.
 */
final class X86ThreadLocals {
    private static final Symbol RESOLVER = Symbol.external("__tls_get_addr");

    private X86ThreadLocals() {}

    static void lower(Builder builder, Instruction instruction) {
        MachineFunction function = builder.function();
        MachineType type = instruction.type(0);
        Symbol variable = instruction.symbol(1);
        int address = switch (variable.threadModel()) {
            case NONE, GENERAL_DYNAMIC ->
                call(builder, type, function.symbol(variable, SymbolModifier.TLS_GENERAL_DYNAMIC, 0));
            case LOCAL_DYNAMIC -> {
                int block = call(builder, type, function.symbol(variable, SymbolModifier.TLS_LOCAL_DYNAMIC, 0));
                yield offset(builder, block, function.symbol(variable, SymbolModifier.TLS_MODULE_OFFSET, 0));
            }
            case INITIAL_EXEC -> {
                long entry = function.symbol(variable, SymbolModifier.TLS_GOT_OFFSET, 0);
                int offset = loadConstant(builder, MachineType.I64, X86Places.atSymbol(physical(RIP), entry));
                yield builder.binary(Operation.POINTER_ADD, threadPointer(builder, type), offset);
            }
            case LOCAL_EXEC ->
                offset(
                        builder,
                        threadPointer(builder, type),
                        function.symbol(variable, SymbolModifier.TLS_THREAD_OFFSET, 0));
        };
        ThreadLocalAddresses.replace(instruction, builder, address);
    }

    /** The thread's control block starts with its own address. */
    static int threadPointer(Builder builder, MachineType type) {
        return loadConstant(builder, type, threadPointerPlace());
    }

    /**
     * Takes into the address of an access what {@link #lower} made of its base: a variable's offset becomes the
     * displacement, and the thread pointer the segment, as in {@code %fs:counter@TPOFF}.
     */
    static void foldInto(long[] address, RegisterTable registers) {
        Instruction base = definitionOfBase(address, registers);
        long displacement = address[X86Places.DISPLACEMENT];
        if (base != null && addsVariableOffset(base) && Operand.isImmediate(displacement)) {
            long distance = base.function().immediateValue(displacement);
            if (X86AddressMatcher.isNearSymbol(distance)) {
                address[0] = base.operand(1);
                address[X86Places.DISPLACEMENT] =
                        Operand.withOffset(base.operand(1 + X86Places.DISPLACEMENT), (int) distance);
                base = definitionOfBase(address, registers);
            }
        }
        if (base != null && isThreadPointer(base)) {
            long scale = base.function().immediateValue(address[X86Places.SCALE]);
            address[0] = Operand.NONE;
            address[X86Places.SCALE] = Operand.immediate(scale | X86Places.FS);
            if (scale == 1) {
                // An address without a base needs four bytes of displacement.
                address[0] = address[1];
                address[1] = Operand.NONE;
            }
        }
    }

    private static @Nullable Instruction definitionOfBase(long[] address, RegisterTable registers) {
        return Operand.isVirtual(address[0]) ? registers.definition(Operand.register(address[0])) : null;
    }

    private static boolean addsVariableOffset(Instruction instruction) {
        if (instruction.opcode() != X86Opcodes.LEA64rm) {
            return false;
        }
        long displacement = instruction.operand(1 + X86Places.DISPLACEMENT);
        return Operand.isSymbol(displacement)
                && (Operand.modifier(displacement) == SymbolModifier.TLS_THREAD_OFFSET
                        || Operand.modifier(displacement) == SymbolModifier.TLS_MODULE_OFFSET);
    }

    private static boolean isThreadPointer(Instruction instruction) {
        return instruction.opcode() == X86Opcodes.MOV64rm
                && instruction.attachment() instanceof MemoryAccess access
                && access.invariant()
                && Arrays.equals(instruction.operands(), X86Places.from(instruction.operand(0), threadPointerPlace()));
    }

    private static long[] threadPointerPlace() {
        return X86Places.inSegment(X86Places.FS, 0);
    }

    private static int loadConstant(Builder builder, MachineType type, long[] address) {
        int value = builder.value(X86Opcodes.MOV64rm, type, address);
        builder.function().registers().definition(value).setAttachment(MemoryAccess.constant(Long.BYTES, Long.BYTES));
        return value;
    }

    private static int offset(Builder builder, int base, long symbol) {
        return builder.value(X86Opcodes.LEA64rm, builder.type(base), X86Places.atSymbol(use(base), symbol));
    }

    private static int call(Builder builder, MachineType type, long variable) {
        int address = builder.value(X86Opcodes.TLS_CALL, type, variable);
        CallSite site = CallSite.lowered(Signature.C_CONVENTION, Attributes.NONE, X86CallingConventions.C.clobbered());
        builder.function().registers().definition(address).setAttachment(site);
        return address;
    }

    /** Replaces a {@code TLS_CALL} once nothing more will be put between instructions. */
    static void expandCall(Builder builder, Instruction call) {
        long variable = call.operand(1);
        boolean isPadded = Operand.modifier(variable) == SymbolModifier.TLS_GENERAL_DYNAMIC;
        builder.before(call);
        if (isPadded) {
            builder.emit(X86Opcodes.DATA16);
        }
        builder.emit(X86Opcodes.LEA64rm, X86Places.from(physical(RDI), X86Places.atSymbol(physical(RIP), variable)));
        if (isPadded) {
            builder.emit(X86Opcodes.DATA16);
            builder.emit(X86Opcodes.DATA16);
            builder.emit(X86Opcodes.REX64);
        }
        long resolver = builder.function().symbol(RESOLVER);
        builder.emit(X86Opcodes.CALL64pcrel, resolver, call.operand(0), physical(RDI))
                .setAttachment(call.attachment());
        call.erase();
    }
}
