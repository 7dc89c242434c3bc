package dev.lathe.targets.riscv;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.support.Bits;
import dev.lathe.target.AssemblyConstraints;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The constraints of inline assembly on RISC-V. */
final class RiscvAssemblyConstraints implements AssemblyConstraints {
    @Override
    public @Nullable Registers registers(String code, MachineType type) {
        int named = RiscvOperandParser.registerNamed(AssemblyConstraints.nameIn(code));
        RegisterClass registers = switch (code) {
            case "r" -> RiscvRegisters.GPR;
            case "f" -> RiscvRegisters.FPR;
            case "^cr" -> RiscvRegisters.POPULAR_GPR;
            case "^cf" -> RiscvRegisters.POPULAR_FPR;
            default ->
                named == Operand.NO_REGISTER
                        ? null
                        : RiscvAllocationSupport.isFloat(named) ? RiscvRegisters.FPR : RiscvRegisters.GPR;
        };
        if (registers == null || type.bits() > Long.SIZE || RiscvFrameLowering.ALWAYS_RESERVED.contains(named)) {
            return null;
        }
        MachineType floatCarrier = type.bits() > Float.SIZE ? MachineType.F64 : MachineType.F32;
        MachineType carrier = RiscvAllocationSupport.isFloat(registers.register(0)) ? floatCarrier : MachineType.I64;
        return new Registers(carrier, 1, registers, named == Operand.NO_REGISTER ? List.of() : List.of(named));
    }

    /** A word is compared in all 64 bits with what {@code lw} or {@code lr.w} has loaded. */
    @Override
    public boolean extendsSignOf(MachineType type) {
        return type == MachineType.I32;
    }

    @Override
    public String memoryCodes() {
        return "A";
    }

    @Override
    public String symbolCodes() {
        return "S";
    }

    @Override
    public OptionalLong immediate(String code, long value, int bits) {
        boolean fits = switch (code) {
            case "I" -> RiscvConstants.fitsImmediate(value);
            case "J" -> value == 0;
            case "K" -> Bits.fitsUnsigned(value, 5);
            default -> false;
        };
        return fits ? OptionalLong.of(value) : OptionalLong.empty();
    }

    @Override
    public @Nullable Registers clobbered(String code) {
        return registers(code, MachineType.I64);
    }

    @Override
    public long[] address(int register, int addressSpace) {
        return new long[] {Operand.use(register), Operand.immediate(0)};
    }
}
