package dev.lathe.targets.nvptx;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.target.MachineChoice;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The GPU and the version of PTX that a module is written for.
 *
 * @param version times ten: 78 is PTX 7.8
 */
record NvptxProcessor(String name, int version) {
    private static final List<String> NAMES = List.of("sm_80", "sm_86", "sm_87", "sm_89", "sm_90", "sm_90a");
    private static final String VERSION_FEATURE = "ptx";

    /** The first that has all the processors and instructions here. It came with CUDA 12.0. */
    private static final int OLDEST_VERSION = 80;

    static boolean isKnown(String name) {
        return NAMES.contains(name);
    }

    static String names() {
        return String.join(", ", NAMES);
    }

    static boolean isFeature(String name) {
        return isKnown(name) || versionIn(name) != 0;
    }

    /** {@code -mcpu} decides, or else the newest that a function names. The version is the newest that is asked for. */
    static NvptxProcessor of(MachineChoice choice, IrModule module) {
        int newest = 0;
        Set<String> featureLists = new HashSet<>(Set.of(choice.features()));
        for (Global global : module.globals()) {
            if (global instanceof IrFunction function && !function.isDeclaration()) {
                Attributes attributes = function.signature().attributes();
                newest = Math.max(newest, NAMES.indexOf(attributes.value("target-cpu")));
                featureLists.add(attributes.value("target-features"));
            }
        }
        String name = choice.processor().isEmpty() ? NAMES.get(newest) : choice.processor();
        int version = OLDEST_VERSION;
        for (String features : featureLists) {
            for (MachineChoice.Feature feature : MachineChoice.entries(features)) {
                version = Math.max(version, feature.isOn() ? versionIn(feature.name()) : 0);
            }
        }
        return new NvptxProcessor(name, version);
    }

    /** 0 unless the feature is one like {@code ptx78}. */
    private static int versionIn(String feature) {
        return feature.matches(VERSION_FEATURE + "[0-9]{2}")
                ? Integer.parseInt(feature.substring(VERSION_FEATURE.length()))
                : 0;
    }

    /** Whether it has all that an older processor has. */
    boolean includes(String other) {
        return NAMES.indexOf(name) >= NAMES.indexOf(other);
    }

    boolean hasClusters() {
        return includes("sm_90");
    }

    String header() {
        return ".version " + version / 10 + "." + version % 10 + "\n.target " + name + "\n.address_size 64\n";
    }
}
