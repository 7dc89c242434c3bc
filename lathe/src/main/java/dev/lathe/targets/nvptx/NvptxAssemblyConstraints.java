package dev.lathe.targets.nvptx;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.target.AssemblyConstraints;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The constraints of inline PTX. Each letter asks for a register of one size. */
final class NvptxAssemblyConstraints implements AssemblyConstraints {
    @Override
    public @Nullable Registers registers(String code, MachineType type) {
        MachineType carrier = switch (code) {
            case "b" -> MachineType.I1;
            case "c", "h" -> MachineType.I16;
            case "r" -> MachineType.I32;
            case "l", "N" -> MachineType.I64;
            case "f" -> MachineType.F32;
            case "d" -> MachineType.F64;
            default -> null;
        };
        return carrier == null || type.bits() > carrier.bits()
                ? null
                : new Registers(carrier, 1, NvptxSelector.classOfBits(carrier.bits()), List.of());
    }

    @Override
    public boolean passesThroughMemory(String code, MachineType type) {
        return false;
    }

    @Override
    public OptionalLong immediate(String code, long value, int bits) {
        return OptionalLong.empty();
    }

    @Override
    public @Nullable Registers clobbered(String code) {
        return null;
    }

    @Override
    public long[] address(int register, int addressSpace) {
        return new long[] {Operand.use(register)};
    }
}
