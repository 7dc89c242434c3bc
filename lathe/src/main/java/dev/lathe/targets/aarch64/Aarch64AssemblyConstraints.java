package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.support.Bits;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.FlagCondition;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The constraint codes of inline assembly on AArch64. */
final class Aarch64AssemblyConstraints implements AssemblyConstraints {

    @Override
    public @Nullable Registers registers(String code, MachineType type) {
        return switch (code) {
            case "r" -> general(type, List.of());
            case "w" -> simd(Aarch64Registers.SIMD, type, List.of());
            case "x" -> simd(Aarch64Registers.LOW_SIMD, type, List.of());
            case "y" -> simd(Aarch64Registers.LOWEST_SIMD, type, List.of());
            case "X" -> registers(type.isFloat() || type.isVector() ? "w" : "r", type);
            default -> named(code, type);
        };
    }

    private static @Nullable Registers named(String code, MachineType type) {
        if (conditionOf(code) != FlagCondition.NONE) {
            return type.isInteger() ? general(MachineType.I32, List.of()) : null;
        }
        int register = Aarch64Parser.registerNamed(AssemblyConstraints.nameIn(code));
        if (register == Operand.NO_REGISTER || Aarch64FrameLowering.ALWAYS_RESERVED.contains(register)) {
            return null;
        }
        return Aarch64Registers.GPR.contains(register)
                ? general(type, List.of(register))
                : simd(Aarch64Registers.SIMD, type, List.of(register));
    }

    /** The condition that an output such as <code>{&#64;cceq}</code> tests, if the code is one. */
    static int conditionOf(String code) {
        int condition = FlagCondition.named(AssemblyConstraints.conditionIn(code));
        return FlagCondition.isTest(condition) ? condition : FlagCondition.NONE;
    }

    private static @Nullable Registers general(MachineType type, List<Integer> fixed) {
        if (type.bits() > Long.SIZE) {
            return null;
        }
        MachineType integer = type.bits() > Integer.SIZE ? MachineType.I64 : MachineType.I32;
        return new Registers(type.isPointer() && !type.isVector() ? type : integer, 1, Aarch64Registers.GPR, fixed);
    }

    private static @Nullable Registers simd(RegisterClass registers, MachineType type, List<Integer> fixed) {
        if (type.bits() > MachineType.I128.bits()) {
            return null;
        }
        MachineType scalar = type.bits() > Float.SIZE ? MachineType.F64 : MachineType.F32;
        return new Registers(type.bits() > Double.SIZE ? scalar.withLanes(2) : scalar, 1, registers, fixed);
    }

    @Override
    public String memoryCodes() {
        return "Q";
    }

    @Override
    public String symbolCodes() {
        return "S";
    }

    @Override
    public OptionalLong immediate(String code, long value, int bits) {
        long word = Bits.zeroExtend(value, Integer.SIZE);
        boolean fits = switch (code) {
            case "I" -> isAddend(value);
            case "J" -> isAddend(-value);
            case "K" -> Aarch64Immediates.fitsLast(ANDWi, value);
            case "L" -> Aarch64Immediates.fitsLast(ANDXi, value);
            case "M" -> Aarch64Constants.instructionCount(word) == 1;
            case "N" -> Aarch64Constants.instructionCount(value) == 1;
            case "z", "Z" -> value == 0;
            default -> false;
        };
        return fits ? OptionalLong.of(value) : OptionalLong.empty();
    }

    private static boolean isAddend(long value) {
        return Aarch64Immediates.fitsLast(ADDXi, value) || Aarch64Immediates.fitsLast(ADDXh, value);
    }

    @Override
    public @Nullable Registers clobbered(String code) {
        return named(code, MachineType.I64);
    }
}
