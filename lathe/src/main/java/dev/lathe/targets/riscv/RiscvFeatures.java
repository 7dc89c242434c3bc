package dev.lathe.targets.riscv;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.target.MachineChoice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The extensions beyond RV64GC, which every processor here must have. Any others are left unused. */
record RiscvFeatures(boolean zba, boolean zbb) {
    private static final List<String> REQUIRED = List.of("64bit", "i", "m", "a", "f", "d", "c", "zca");
    private static final List<String> HARMLESS = List.of("b", "v", "relax", "save-restore", "unaligned-scalar-mem");
    private static final List<String> PLAIN_PROCESSORS =
            List.of("", "generic", "generic-rv64", "rocket-rv64", "sifive-u54", "sifive-u74");
    private static final List<String> BIT_PROCESSORS =
            List.of("sifive-p450", "sifive-p550", "sifive-p670", "sifive-x280", "spacemit-x60", "veyron-v1");

    static boolean knowsProcessor(String name) {
        return PLAIN_PROCESSORS.contains(name) || BIT_PROCESSORS.contains(name);
    }

    static boolean knowsFeature(String name) {
        return REQUIRED.contains(name) || HARMLESS.contains(name) || name.startsWith("z");
    }

    /** A list such as {@code +zba,-zbb} changes what the processor has; its later entries win. */
    static RiscvFeatures of(String processor, String list) {
        Map<String, Boolean> stated = new LinkedHashMap<>();
        for (MachineChoice.Feature entry : MachineChoice.entries(list)) {
            stated.put(entry.name(), entry.isOn());
        }
        stated.forEach((name, isOn) -> {
            if (isOn ? name.startsWith("reserve-x") || name.equals("e") : REQUIRED.contains(name)) {
                throw new UnsupportedInputException(
                        null, "the feature '" + (isOn ? "+" : "-") + name + "' is not supported: Lathe needs RV64GC");
            }
        });
        boolean hasBoth = BIT_PROCESSORS.contains(processor) || stated.getOrDefault("b", false);
        return new RiscvFeatures(stated.getOrDefault("zba", hasBoth), stated.getOrDefault("zbb", hasBoth));
    }
}
