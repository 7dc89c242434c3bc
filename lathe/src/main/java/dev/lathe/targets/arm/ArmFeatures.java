package dev.lathe.targets.arm;

import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.mir.RegisterSet;
import dev.lathe.target.FeatureTable;
import dev.lathe.target.MachineChoice;
import java.util.Set;

/**
 * What a processor has beyond ARMv7 with VFPv3 and sixteen doubles, and what its ABI asks for.
 *
 * @param hasNeon no instruction of it is used, but with it vectors are passed in float registers
 */
record ArmFeatures(
        boolean divides,
        boolean fuses,
        boolean hasAllDoubles,
        boolean hasNeon,
        boolean needsAlignment,
        boolean reservesR9,
        boolean hardFloat) {
    static final FeatureTable TABLE = new FeatureTable("ARMv7 in A32 with VFPv3", """
            required fpregs fpregs64 fp64 vfp2 vfp2sp vfp3d16 vfp3d16sp dsp db v6t2 v7
            refused soft-float thumb-mode noarm mclass long-calls execute-only no-movt harden-sls-* big-endian-*
            ignored armv7-a v8* v9* fp-armv8* hwdiv thumb2 fullfp16 fp16fml crc bf16 i8mm mp ras sb trustzone aclass
              perfmon acquire-release read-tp-* slow* fuse-*

            feature hwdiv-arm d32 fp16 vfp4d16sp vfp4sp strict-align reserve-r9
            feature vfp3sp = d32
            feature vfp3 = vfp3sp
            feature neon = vfp3
            feature aes sha2 crypto dotprod = neon
            feature vfp4d16 = vfp4d16sp fp16
            feature fp-armv8d16 = vfp4d16
            feature vfp4 = vfp4d16 vfp4sp vfp3
            feature fp-armv8 = vfp4
            feature virtualization armv7ve = hwdiv-arm
            feature armv8* armv9* = hwdiv-arm fp-armv8

            processor generic cortex-a8 cortex-a9 = neon
            processor cortex-a5 = vfp4
            processor cortex-a7 cortex-a12 cortex-a15 cortex-a17 krait cortex-a32 cortex-a35 cortex-a53 cortex-a55
              cortex-a57 cortex-a72 cortex-a73 cortex-a75 cortex-a76 cortex-a77 cortex-a78 cortex-a510 cortex-a710
              cortex-x1 neoverse-n1 neoverse-n2 neoverse-v1 = vfp4 hwdiv-arm

            host Features
            kernel idiva = hwdiv-arm
            kernel vfpv4 = vfp4
            """);

    /** The first part of a triple such as {@code armv8a-linux-gnueabihf} counts as a feature. */
    static ArmFeatures of(MachineChoice choice) {
        String architecture = choice.triple().split("-", -1)[0];
        Set<String> present = TABLE.resolve(choice.processor(), architecture + "," + choice.features());
        return new ArmFeatures(
                present.contains("hwdiv-arm"),
                present.contains("vfp4d16"),
                present.contains("d32") && (present.contains("neon") || asksForAllDoubles(choice)),
                present.contains("neon"),
                present.contains("strict-align"),
                present.contains("reserve-r9"),
                passesFloatsInOwnRegisters(choice));
    }

    /** Most processors without NEON have sixteen doubles, so there the others are used only on request. */
    private static boolean asksForAllDoubles(MachineChoice choice) {
        return TABLE.resolve("", "-d32," + choice.features()).contains("d32");
    }

    private static boolean passesFloatsInOwnRegisters(MachineChoice choice) {
        String triple = choice.triple();
        boolean isSoft = (triple.contains("eabi") && !triple.contains("eabihf")) || triple.contains("android");
        return choice.floatAbi().equals("hard") || (!choice.floatAbi().equals("soft") && !isSoft);
    }

    RegisterSet unusableRegisters() {
        RegisterSet core = reservesR9 ? RegisterSet.of(SP, PC, R9) : RegisterSet.of(SP, PC);
        return hasAllDoubles ? core : core.union(RegisterSet.range(D16, D31));
    }
}
