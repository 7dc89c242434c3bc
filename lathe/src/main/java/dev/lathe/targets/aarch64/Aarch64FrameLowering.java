package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Registers.*;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import java.util.Locale;

/** The frames of AArch64: which registers they take, and how code reaches the stack pointer and the stack guard. */
final class Aarch64FrameLowering extends CpuFrameLowering {
    static final int STACK_ALIGNMENT = 16;
    static final int FRAME_POINTER = X29;
    static final int BASE_POINTER = X19;

    /** Never allocated, so that a far offset or a constant can use it at any point. */
    static final int SCRATCH = X17;

    static final RegisterSet ALWAYS_RESERVED = RegisterSet.of(SCRATCH, X30, SP, ZR);

    Aarch64FrameLowering(RegisterSet reservedByUser) {
        super(
                STACK_ALIGNMENT,
                ALWAYS_RESERVED.union(reservedByUser),
                new Pointers(SP, FRAME_POINTER, BASE_POINTER),
                new Places(0, Long.BYTES, Aarch64VariadicArguments.LIST_BYTES));
    }

    @Override
    public Writer newWriter(PassContext context, FrameLowering.Contents contents) {
        return new Aarch64FrameWriter(context, contents);
    }

    @Override
    public int currentAddress(Builder builder, MachineType type, FrameObject object) {
        return pinned(builder, Aarch64Opcodes.ADDXi, type, Operand.frame(object, 0), Operand.immediate(0));
    }

    @Override
    public Jumps jumps() {
        return new Jumps(Aarch64Opcodes.RESUME_POINT, Aarch64Opcodes.LONG_JUMP);
    }

    @Override
    protected Instruction move(Builder builder, long destination, long source) {
        return builder.emit(Aarch64Opcodes.MOVXsp, destination, source);
    }

    @Override
    public int threadPointer(Builder builder, MachineType type) {
        return builder.value(Aarch64Opcodes.THREAD_POINTER, type);
    }

    @Override
    public int reference(Builder builder, MachineType type, long symbol) {
        return builder.value(Aarch64Opcodes.ADDRESS, type, symbol);
    }

    @Override
    public int loadStackGuard(Builder builder) {
        MachineFunction function = builder.function();
        if (!function.attributes().value("stack-protector-guard").equals("sysreg")) {
            return loadUsualGuard(builder, MachineType.I64);
        }
        String name = function.attributes().value("stack-protector-guard-reg");
        int register = Aarch64SystemRegisters.named(name.toLowerCase(Locale.ROOT));
        if (register == Aarch64SystemRegisters.NONE) {
            throw new InvalidInputException(
                    null, "the stack guard cannot be found from '" + name + "', which is no system register");
        }
        int base = builder.value(Aarch64Opcodes.MRS, MachineType.pointer(0, Long.SIZE), Operand.immediate(register));
        return loadGuardBeside(builder, MachineType.I64, base);
    }
}
