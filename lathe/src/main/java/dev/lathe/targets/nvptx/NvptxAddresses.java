package dev.lathe.targets.nvptx;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.AddressSpace;
import org.jspecify.annotations.Nullable;

/** Addresses in PTX: a register, a variable or a stack object plus a constant, in one of the state spaces. */
final class NvptxAddresses {
    /** The address space of parameters and results. */
    static final int PARAMETER = 101;

    static final MachineType GENERIC_POINTER = pointerInto(AddressSpace.GENERIC);
    static final MachineType PRIVATE_POINTER = pointerInto(AddressSpace.PRIVATE);

    private NvptxAddresses() {}

    static MachineType pointerInto(int space) {
        return MachineType.pointer(space, Long.SIZE);
    }

    /** The directive for an address space: empty for the generic one, and null if PTX has no such space. */
    static @Nullable String stateSpace(int space) {
        return switch (space) {
            case AddressSpace.GENERIC -> "";
            case AddressSpace.GLOBAL -> ".global";
            case AddressSpace.SHARED -> ".shared";
            case AddressSpace.CONSTANT -> ".const";
            case AddressSpace.PRIVATE -> ".local";
            case PARAMETER -> ".param";
            default -> null;
        };
    }

    /** The base and the offset for an access. In a generic one, a name would stand for another number than it has. */
    static long[] match(MachineFunction function, int address, int space) {
        RegisterTable registers = function.registers();
        Instruction definition = registers.definition(address);
        long base = Operand.use(address);
        long offset = 0;
        switch (definition.operation()) {
            case ADD, POINTER_ADD -> {
                if (registers.isConstant(definition.register(2))) {
                    base = definition.operand(1);
                    offset = registers.constantValue(definition.register(2));
                }
            }
            case SYMBOL_ADDRESS, FRAME_ADDRESS -> {
                if (space != AddressSpace.GENERIC) {
                    base = definition.operand(1);
                    offset = definition.immediate(2);
                }
            }
            default -> {}
        }
        // The place of a stack object is added later, and the sum must still fit 32 bits.
        return Bits.fitsSigned(offset, Integer.SIZE - 1)
                ? new long[] {base, Operand.immediate(offset)}
                : new long[] {Operand.use(address), Operand.immediate(0)};
    }

    /** Between two specific spaces the way leads through the generic one. */
    static int cast(Builder builder, int pointer, MachineType type) {
        int generic = toGeneric(builder, pointer);
        return switch (type.addressSpace()) {
            case AddressSpace.GLOBAL -> builder.value(NvptxOpcodes.TO_GLOBAL, type, Operand.use(generic));
            case AddressSpace.SHARED -> builder.value(NvptxOpcodes.TO_SHARED, type, Operand.use(generic));
            case AddressSpace.CONSTANT -> builder.value(NvptxOpcodes.TO_CONST, type, Operand.use(generic));
            case AddressSpace.PRIVATE -> builder.value(NvptxOpcodes.TO_LOCAL, type, Operand.use(generic));
            default -> generic;
        };
    }

    private static int toGeneric(Builder builder, int pointer) {
        Instruction definition = builder.function().registers().definition(pointer);
        if (definition.operation() == Operation.FRAME_ADDRESS) {
            return builder.value(
                    NvptxOpcodes.GENERIC_FRAME_ADDRESS, GENERIC_POINTER, definition.operand(1), definition.operand(2));
        }
        return switch (builder.type(pointer).addressSpace()) {
            case AddressSpace.GLOBAL -> builder.value(NvptxOpcodes.FROM_GLOBAL, GENERIC_POINTER, Operand.use(pointer));
            case AddressSpace.SHARED -> builder.value(NvptxOpcodes.FROM_SHARED, GENERIC_POINTER, Operand.use(pointer));
            case AddressSpace.CONSTANT -> builder.value(NvptxOpcodes.FROM_CONST, GENERIC_POINTER, Operand.use(pointer));
            case AddressSpace.PRIVATE -> builder.value(NvptxOpcodes.FROM_LOCAL, GENERIC_POINTER, Operand.use(pointer));
            default -> pointer;
        };
    }
}
