package dev.lathe.targets.arm;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.Bits;
import dev.lathe.target.AssemblyConstraints;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The constraints of inline assembly on ARM. {@code docs/arm.md} lists them. */
record ArmAssemblyConstraints(RegisterSet unusable) implements AssemblyConstraints {
    private static final int QUADS = 16;

    @Override
    public @Nullable Registers registers(String code, MachineType type) {
        if (type.bits() > Long.SIZE) {
            return null;
        }
        boolean isWide = type.bits() > Integer.SIZE;
        return switch (code) {
            // The carrier of a pair is the one legal type of its size.
            case "r", "l", "g", "X" -> isWide ? any(F64, PAIR) : any(I32, GPR);
            case "w", "t" -> isWide ? any(F64, DPR) : any(F32, SPR);
            case "x" -> isWide ? any(F64, LOW_DPR) : any(F32, LOW_SPR);
            default -> fixed(named(code), isWide);
        };
    }

    private static Registers any(MachineType carrier, RegisterClass registers) {
        return new Registers(carrier, 1, registers, List.of());
    }

    private int named(String code) {
        int register = ArmOperandParser.registerNamed(AssemblyConstraints.nameIn(code));
        return unusable.contains(register) ? Operand.NO_REGISTER : register;
    }

    private static @Nullable Registers fixed(int register, boolean isWide) {
        if (GPR.contains(register)) {
            return !isWide
                    ? new Registers(I32, 1, GPR, List.of(register))
                    : register < R12 ? new Registers(I32, 2, GPR, List.of(register, register + 1)) : null;
        }
        if (DPR.contains(register)) {
            return new Registers(F64, 1, DPR, List.of(register));
        }
        return SPR.contains(register) && !isWide ? new Registers(F32, 1, SPR, List.of(register)) : null;
    }

    @Override
    public String memoryCodes() {
        return "Q";
    }

    @Override
    public OptionalLong immediate(String code, long value, int bits) {
        int word = (int) value;
        boolean fits = switch (code) {
            case "I" -> ArmImmediates.fits(word);
            case "J" -> ArmOperands.fitsOffset(ArmFormats.WORD_OFFSET, word);
            case "K" -> ArmImmediates.fits(~word);
            case "L" -> ArmImmediates.fits(-word);
            case "M" -> (word >= 0 && word <= Integer.SIZE) || Integer.bitCount(word) == 1;
            case "j" -> Bits.fitsUnsigned(word, Short.SIZE);
            default -> false;
        };
        return fits && word == value ? OptionalLong.of(value) : OptionalLong.empty();
    }

    @Override
    public @Nullable Registers clobbered(String code) {
        for (int quad = 0; code.startsWith("{q") && quad < QUADS; quad++) {
            if (code.equals("{q" + quad + "}") && !unusable.contains(D0 + 2 * quad)) {
                return new Registers(F64, 2, DPR, List.of(D0 + 2 * quad, D1 + 2 * quad));
            }
        }
        return fixed(named(code), false);
    }
}
