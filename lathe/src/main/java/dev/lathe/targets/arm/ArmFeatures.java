package dev.lathe.targets.arm;

import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import dev.lathe.target.MachineChoice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
    private static final List<String> PLAIN_PROCESSORS = List.of("", "generic", "cortex-a8", "cortex-a9");
    private static final List<String> DIVIDING_PROCESSORS = List.of(
            "cortex-a7",
            "cortex-a12",
            "cortex-a15",
            "cortex-a17",
            "krait",
            "cortex-a32",
            "cortex-a35",
            "cortex-a53",
            "cortex-a55",
            "cortex-a57",
            "cortex-a72",
            "cortex-a73",
            "cortex-a75",
            "cortex-a76");
    private static final String FUSING_PROCESSOR = "cortex-a5";

    private static final List<String> REQUIRED =
            List.of("fpregs", "fp64", "vfp2", "vfp2sp", "vfp3d16", "vfp3d16sp", "dsp", "db", "v6t2", "v7");
    private static final List<String> REFUSED =
            List.of("soft-float", "thumb-mode", "long-calls", "execute-only", "no-movt");
    private static final List<String> OTHERS = List.of(
            "neon",
            "d32",
            "hwdiv",
            "hwdiv-arm",
            "strict-align",
            "reserve-r9",
            "thumb2",
            "fp16",
            "fullfp16",
            "fp16fml",
            "crc",
            "crypto",
            "aes",
            "sha2",
            "dotprod",
            "bf16",
            "i8mm",
            "mp",
            "trustzone",
            "virtualization",
            "aclass");
    private static final List<String> FAMILIES =
            List.of("vfp3", "vfp4", "fp-armv8", "armv7", "armv8", "v8", "read-tp-");

    static boolean knowsProcessor(String name) {
        return PLAIN_PROCESSORS.contains(name) || DIVIDING_PROCESSORS.contains(name) || name.equals(FUSING_PROCESSOR);
    }

    static boolean knowsFeature(String name) {
        for (String family : FAMILIES) {
            if (name.startsWith(family)) {
                return true;
            }
        }
        return REQUIRED.contains(name) || REFUSED.contains(name) || OTHERS.contains(name);
    }

    static ArmFeatures of(MachineChoice choice) {
        Map<String, Boolean> stated = new LinkedHashMap<>();
        for (MachineChoice.Feature feature : choice.entries()) {
            stated.put(feature.name(), feature.isOn());
        }
        stated.forEach((name, isOn) -> {
            if ((isOn ? REFUSED : REQUIRED).contains(name)) {
                throw new UnsupportedInputException(
                        null,
                        "the feature '" + new MachineChoice.Feature(name, isOn)
                                + "' is not supported: Lathe makes A32 code for ARMv7 with VFPv3");
            }
        });
        boolean isRecent = DIVIDING_PROCESSORS.contains(choice.processor())
                || choice.triple().startsWith("armv8");
        boolean fuses = stated.getOrDefault("vfp4", false)
                || stated.getOrDefault("vfp4d16", isRecent || choice.processor().equals(FUSING_PROCESSOR));
        boolean allowsAllDoubles = stated.getOrDefault("d32", true);
        boolean hasNeon = allowsAllDoubles && stated.getOrDefault("vfp3", true) && stated.getOrDefault("neon", true);
        return new ArmFeatures(
                stated.getOrDefault("hwdiv-arm", isRecent),
                fuses,
                allowsAllDoubles && (hasNeon || stated.containsKey("d32") || stated.getOrDefault("vfp3", false)),
                hasNeon,
                stated.getOrDefault("strict-align", false),
                stated.getOrDefault("reserve-r9", false),
                passesFloatsInOwnRegisters(choice));
    }

    private static boolean passesFloatsInOwnRegisters(MachineChoice choice) {
        return choice.floatAbi().equals("hard")
                || (!choice.floatAbi().equals("soft") && !choice.triple().endsWith("eabi"));
    }

    RegisterSet unusableRegisters() {
        IntList unusable = new IntList();
        unusable.add(SP);
        unusable.add(PC);
        if (reservesR9) {
            unusable.add(R9);
        }
        for (int register = D16; !hasAllDoubles && register <= D31; register++) {
            unusable.add(register);
        }
        return RegisterSet.of(unusable.toArray());
    }
}
