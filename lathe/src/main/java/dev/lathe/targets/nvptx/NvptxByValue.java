package dev.lathe.targets.nvptx;

import static dev.lathe.targets.nvptx.NvptxAddresses.PRIVATE_POINTER;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.GpuTarget;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes memory {@code byval}: the parameter variable holds the bytes themselves. */
final class NvptxByValue {
    private NvptxByValue() {}

    /** An argument variable has no address that a register could hold, so no loop can fill it. */
    static void send(Builder builder, NvptxParameter parameter, int variable, int pointer) {
        long size = parameter.fields().getFirst().size();
        long offset = 0;
        while (offset < size) {
            long alignment = Bits.alignmentAt(parameter.alignment(), offset);
            int bytes = (int) Math.min(Long.highestOneBit(size - offset), Math.min(alignment, Long.BYTES));
            MemoryAccess access = parameter.access(offset, bytes);
            int chunk = builder.load(
                    MachineType.integer(bytes * Byte.SIZE),
                    builder.offset(pointer, offset),
                    access.inSpace(builder.type(pointer).addressSpace()));
            builder.store(chunk, builder.offset(variable, offset), access.asVolatile());
            offset += bytes;
        }
    }

    /** Gives the users of a parameter's pointer its bytes: where they are if they only read, and else on the stack. */
    static void receive(Builder builder, NvptxParameter parameter, int variable, int pointer) {
        MachineFunction function = builder.function();
        boolean isKernel = GpuTarget.isKernel(function);
        List<Instruction> users = readersOf(function.registers(), pointer, isKernel);
        if (users != null) {
            readInPlace(function, users, variable, pointer);
            return;
        }
        int copy;
        if (isKernel) {
            FrameObject object = function.frame()
                    .create(
                            FrameObject.Kind.LOCAL,
                            parameter.size(),
                            parameter.fields().getFirst().alignment());
            copy = builder.frameAddress(PRIVATE_POINTER, object, 0);
            copy(builder, copy, variable, parameter.size(), parameter.alignment());
        } else {
            // Taking the address of a device function's parameter makes ptxas put it on the stack.
            copy = builder.value(
                    NvptxOpcodes.SET64,
                    PRIVATE_POINTER,
                    function.registers().definition(variable).operand(1));
        }
        MachineType type = builder.type(pointer);
        function.registers()
                .replaceUses(pointer, type == PRIVATE_POINTER ? copy : NvptxAddresses.cast(builder, copy, type));
    }

    static void copy(Builder builder, int to, int from, long size, long alignment) {
        long bytes = Operand.use(builder.constant(MachineType.I64, size));
        long aligned = Operand.immediate(alignment);
        builder.emit(Operation.MEMORY_COPY, Operand.use(to), Operand.use(from), bytes, aligned, aligned);
    }

    /**
     * The loads through a pointer and the offsets that lead to them, each after its operand; or null if it has another
     * use. Only a kernel can read its parameters at an offset that is not constant.
     */
    private static @Nullable List<Instruction> readersOf(RegisterTable registers, int pointer, boolean isKernel) {
        List<Instruction> found = new ArrayList<>();
        IntList pending = new IntList();
        pending.add(pointer);
        while (!pending.isEmpty()) {
            int address = pending.removeLast();
            for (int use = 0; use < registers.useCount(address); use++) {
                Instruction user = registers.user(address, use);
                if (user.operation() == Operation.POINTER_ADD
                        && (isKernel || isSmallConstant(registers, user.register(2)))) {
                    pending.add(user.result());
                } else if (user.operation() != Operation.LOAD || !user.access().isPlain()) {
                    return null;
                }
                found.add(user);
            }
        }
        return found;
    }

    private static boolean isSmallConstant(RegisterTable registers, int offset) {
        return registers.isConstant(offset) && Bits.fitsSigned(registers.constantValue(offset), Short.SIZE);
    }

    private static void readInPlace(MachineFunction function, List<Instruction> users, int variable, int pointer) {
        Builder builder = new Builder(function);
        function.registers().replaceUses(pointer, variable);
        for (Instruction user : users) {
            if (user.operation() == Operation.LOAD) {
                user.setAttachment(
                        user.access().inSpace(NvptxAddresses.PARAMETER).asInvariant());
            } else {
                user.replaceWith(
                        builder.before(user).binary(Operation.POINTER_ADD, user.register(1), user.register(2)));
            }
        }
    }
}
