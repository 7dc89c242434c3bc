package dev.lathe.target;

import java.util.ArrayList;
import java.util.List;

/**
 * What llc's flags, and then a function's attributes, ask of a target. Each part but the triple may be empty.
 *
 * @param features a list such as {@code +zba,-zbb}, whose later entries win
 * @param abi the value of {@code -target-abi}
 * @param floatAbi that of {@code -float-abi}: {@code default}, {@code soft} or {@code hard}
 */
public record MachineChoice(String triple, String processor, String features, String abi, String floatAbi) {
    /** One entry of the list of features. One without a sign is on. */
    public record Feature(String name, boolean isOn) {
        @Override
        public String toString() {
            return (isOn ? "+" : "-") + name;
        }
    }

    /** The entries of a list of features, from left to right. */
    public static List<Feature> entries(String features) {
        List<Feature> entries = new ArrayList<>();
        for (String entry : features.split(",", -1)) {
            boolean removes = entry.startsWith("-");
            String name = removes || entry.startsWith("+") ? entry.substring(1) : entry;
            if (!name.isEmpty()) {
                entries.add(new Feature(name, !removes));
            }
        }
        return entries;
    }

    public List<Feature> entries() {
        return entries(features);
    }

    /** As in llc, {@code -mcpu} is for functions that name no processor, and {@code -mattr} applies to all. */
    MachineChoice forFunction(String ownProcessor, String ownFeatures) {
        return new MachineChoice(
                triple, ownProcessor.isEmpty() ? processor : ownProcessor, ownFeatures + "," + features, abi, floatAbi);
    }
}
