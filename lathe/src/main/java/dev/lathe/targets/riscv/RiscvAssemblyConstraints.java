package dev.lathe.targets.riscv;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.support.Bits;
import dev.lathe.target.AssemblyConstraints;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The constraints of inline assembly on RISC-V. */
final class RiscvAssemblyConstraints implements AssemblyConstraints {
    @Override
    public @Nullable Registers registers(String code, MachineType type) {
        int named = registerNamed(code);
        if (type.bits() > Long.SIZE || type.isVector() || RiscvFrameLowering.ALWAYS_RESERVED.contains(named)) {
            return null;
        }
        List<Integer> fixed = named == Operand.NO_REGISTER ? List.of() : List.of(named);
        if (code.equals("f") || RiscvRegisters.FPR.contains(named)) {
            MachineType carrier = type.bits() > Float.SIZE ? MachineType.F64 : MachineType.F32;
            return new Registers(carrier, 1, RiscvRegisters.FPR, fixed);
        }
        return code.equals("r") || !fixed.isEmpty()
                ? new Registers(MachineType.I64, 1, RiscvRegisters.GPR, fixed)
                : null;
    }

    private static int registerNamed(String code) {
        for (int register = 1; code.startsWith("{") && register < RiscvRegisters.FILE.limit(); register++) {
            String numbered = (RiscvRegisters.FPR.contains(register) ? "f" : "x") + RiscvRegisters.encoding(register);
            if (code.equals("{" + numbered + "}") || code.equals("{" + RiscvCode.nameOf(register) + "}")) {
                return register;
            }
        }
        return Operand.NO_REGISTER;
    }

    @Override
    public boolean passesThroughMemory(String code, MachineType type) {
        return false;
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
