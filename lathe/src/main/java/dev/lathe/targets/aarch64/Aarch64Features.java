package dev.lathe.targets.aarch64;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import dev.lathe.target.KernelProcessorInfo;
import dev.lathe.target.MachineChoice;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a processor has beyond Armv8.0-A with Advanced SIMD, as far as Lathe makes use of it.
 *
 * @param outlinesAtomics whether atomics without LSE are calls of the runtime library, which uses LSE where it can
 * @param isStrictlyAligned whether every access must be aligned
 * @param reserved the registers that {@code +reserve-xN} keeps from the allocator
 */
record Aarch64Features(
        Set<Extension> extensions, boolean outlinesAtomics, boolean isStrictlyAligned, RegisterSet reserved) {
    /** Their names are those that rows of the instruction table ask for. */
    enum Extension {
        LSE,
        CRC,
        AES,
        SHA2,
        DOTPROD;

        String spelling() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final String RESERVE = "reserve-x";
    private static final List<String> REQUIRED = List.of("neon", "fp-armv8");

    /** Features that change nothing here, by how their names begin. */
    private static final List<String> UNUSED = List.of(
            "v8",
            "v9",
            "sve",
            "sme",
            "sha3",
            "sm4",
            "fp16",
            "fullfp16",
            "bf16",
            "i8mm",
            "rdm",
            "rcpc",
            "ras",
            "pauth",
            "bti",
            "fmv",
            "jsconv",
            "complxnum",
            "flagm",
            "mte",
            "ssbs",
            "sb",
            "perfmon",
            "lse2",
            "lse128",
            "mops",
            "cssc",
            "fuse-",
            "ccidx",
            "dit",
            "rand",
            "spe",
            "fix-cortex");

    static boolean knowsProcessor(String name) {
        return featuresOf(name) != null;
    }

    private static @Nullable String featuresOf(String processor) {
        return switch (processor) {
            case "", "generic" -> "";
            case "native" -> fromKernelNames(KernelProcessorInfo.features("Features"));
            case "cortex-a34",
                    "cortex-a35",
                    "cortex-a53",
                    "cortex-a57",
                    "cortex-a72",
                    "cortex-a73",
                    "thunderx",
                    "falkor",
                    "kryo",
                    "exynos-m3" -> "crc,crypto";
            case "thunderx2t99", "a64fx", "carmel" -> "v8.1a,crypto";
            case "cortex-a55",
                    "cortex-a65",
                    "cortex-a75",
                    "cortex-a76",
                    "cortex-a77",
                    "cortex-a78",
                    "cortex-a78c",
                    "cortex-x1",
                    "neoverse-e1",
                    "neoverse-n1",
                    "neoverse-v1",
                    "ampere1",
                    "ampere1a",
                    "tsv110",
                    "oryon-1",
                    "apple-m1",
                    "apple-m2",
                    "apple-m3",
                    "apple-m4" -> "v8.4a,crypto";
            case "cortex-a510",
                    "cortex-a520",
                    "cortex-a710",
                    "cortex-a715",
                    "cortex-a720",
                    "cortex-a725",
                    "cortex-x2",
                    "cortex-x3",
                    "cortex-x4",
                    "cortex-x925",
                    "neoverse-n2",
                    "neoverse-n3",
                    "neoverse-v2",
                    "neoverse-v3",
                    "grace" -> "v9a";
            default -> null;
        };
    }

    private static String fromKernelNames(List<String> names) {
        Map<String, String> own =
                Map.of("atomics", "lse", "crc32", "crc", "aes", "aes", "sha2", "sha2", "asimddp", "dotprod");
        return String.join(
                ",", names.stream().map(name -> own.getOrDefault(name, "")).toList());
    }

    static boolean knowsFeature(String name) {
        return !impliedBy(name).isEmpty()
                || REQUIRED.contains(name)
                || name.equals("outline-atomics")
                || name.equals("strict-align")
                || name.startsWith(RESERVE)
                || UNUSED.stream().anyMatch(name::startsWith);
    }

    private static Set<Extension> impliedBy(String name) {
        if (name.startsWith("v9") || (name.startsWith("v8.") && name.compareTo("v8.4a") >= 0)) {
            return EnumSet.of(Extension.LSE, Extension.CRC, Extension.DOTPROD);
        } else if (name.startsWith("v8.")) {
            return EnumSet.of(Extension.LSE, Extension.CRC);
        } else if (name.equals("crypto")) {
            return EnumSet.of(Extension.AES, Extension.SHA2);
        }
        for (Extension extension : Extension.values()) {
            if (extension.spelling().equals(name)) {
                return EnumSet.of(extension);
            }
        }
        return Set.of();
    }

    static Aarch64Features of(MachineChoice choice) {
        String all = Objects.requireNonNullElse(featuresOf(choice.processor()), "") + "," + choice.features();
        Set<Extension> extensions = EnumSet.noneOf(Extension.class);
        Map<String, Boolean> stated = new TreeMap<>();
        for (MachineChoice.Feature feature : MachineChoice.entries(all)) {
            stated.put(feature.name(), feature.isOn());
            if (feature.isOn()) {
                extensions.addAll(impliedBy(feature.name()));
            } else if (!feature.name().startsWith("v")) {
                extensions.removeAll(impliedBy(feature.name()));
            }
        }
        for (String name : REQUIRED) {
            if (!stated.getOrDefault(name, true)) {
                throw new UnsupportedInputException(
                        null, "the feature '-" + name + "' is not supported: Lathe needs Advanced SIMD");
            }
        }
        return new Aarch64Features(
                extensions,
                stated.getOrDefault("outline-atomics", false),
                stated.getOrDefault("strict-align", false),
                reservedBy(stated));
    }

    /** Registers that pass arguments, and those that frames and sequences need, cannot be given up. */
    private static RegisterSet reservedBy(Map<String, Boolean> stated) {
        IntList reserved = new IntList();
        for (Map.Entry<String, Boolean> feature : stated.entrySet()) {
            if (feature.getValue() && feature.getKey().startsWith(RESERVE)) {
                String number = feature.getKey().substring(RESERVE.length());
                if (!number.matches("9|1[0-58]|2[0-8]")) {
                    throw new UnsupportedInputException(null, "the register x" + number + " cannot be reserved");
                }
                reserved.add(Aarch64Registers.X0 + Integer.parseInt(number));
            }
        }
        return RegisterSet.of(reserved.toArray());
    }

    boolean has(Extension extension) {
        return extensions.contains(extension);
    }
}
