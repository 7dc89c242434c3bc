package dev.lathe.targets.riscv;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.target.MachineChoice;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What Lathe uses beyond RV64GC, which every processor here must have. Any other extensions are left unused.
 *
 * @param allowsMisaligned whether a misaligned access is fast
 */
record RiscvFeatures(boolean zba, boolean zbb, boolean allowsMisaligned) {
    private static final List<String> REQUIRED =
            List.of("64bit", "i", "m", "zmmul", "a", "zaamo", "zalrsc", "f", "d", "zicsr", "c", "zca", "zcd");

    /** These take registers away, or ask for checks in the code. */
    private static final List<String> REFUSED = List.of(
            "32bit",
            "e",
            "zfinx",
            "zdinx",
            "zcmp",
            "zcmt",
            "zce",
            "tagged-globals",
            "experimental-zicfilp",
            "experimental-zicfiss");

    /** The extension B, and the profiles that include it. */
    private static final List<String> WITH_B =
            List.of("b", "rva22u64", "rva22s64", "rva23u64", "rva23s64", "rvb23u64", "rvb23s64");

    /** Extensions and profiles, and then the names of tunings. */
    private static final String KNOWN = "[bhqv]|[zxs][a-z0-9]+|rv[abi]\\d+[us]64|experimental.*|reserve-x\\d+|relax"
            + "|save-restore|unaligned-.*|.*-fusion|(no|prefer|disable|optimized|short-forward)-.*|forced-atomics";

    private static final List<String> PLAIN_PROCESSORS = List.of(
            "",
            "generic",
            "generic-rv64",
            "rocket",
            "rocket-rv64",
            "sifive-s54",
            "sifive-s76",
            "sifive-u54",
            "sifive-u74",
            "andes-ax25",
            "andes-ax45",
            "andes-ax45mpv",
            "andes-nx45",
            "syntacore-scr5-rv64");
    private static final List<String> BIT_PROCESSORS = List.of(
            "mips-p8700",
            "sifive-p450",
            "sifive-p470",
            "sifive-p550",
            "sifive-p670",
            "sifive-p870",
            "sifive-x280",
            "sifive-x390",
            "spacemit-x60",
            "syntacore-scr7",
            "tt-ascalon-d8",
            "veyron-v1",
            "xiangshan-kunminghu",
            "xiangshan-nanhu");

    static boolean knowsProcessor(String name) {
        return PLAIN_PROCESSORS.contains(name) || BIT_PROCESSORS.contains(name);
    }

    static boolean knowsFeature(String name) {
        return REQUIRED.contains(name) || REFUSED.contains(name) || name.matches(KNOWN);
    }

    static RiscvFeatures of(MachineChoice choice) {
        Set<String> present = new HashSet<>(REQUIRED);
        if (BIT_PROCESSORS.contains(choice.processor())) {
            present.addAll(List.of("zba", "zbb"));
        }
        List<MachineChoice.Feature> entries = choice.entries();
        for (MachineChoice.Feature entry : entries) {
            if (entry.isOn()) {
                present.addAll(WITH_B.contains(entry.name()) ? List.of("zba", "zbb") : List.of(entry.name()));
            } else {
                present.remove(entry.name());
            }
        }
        for (MachineChoice.Feature entry : entries) {
            String name = entry.name();
            if (present.contains(name)
                    ? REFUSED.contains(name) || name.startsWith("reserve-x")
                    : REQUIRED.contains(name)) {
                throw new UnsupportedInputException(
                        null, "the feature '" + entry + "' is not supported: Lathe needs RV64GC");
            }
        }
        return new RiscvFeatures(
                present.contains("zba"), present.contains("zbb"), present.contains("unaligned-scalar-mem"));
    }
}
