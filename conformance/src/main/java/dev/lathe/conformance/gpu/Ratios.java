package dev.lathe.conformance.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lathe's figures beside llc's. */
final class Ratios {
    private final List<Double> logarithms = new ArrayList<>();
    private double worst;
    private String worstName = "";

    void add(String name, long lathe, long llc) {
        double ratio = (double) lathe / llc;
        logarithms.add(Math.log(ratio));
        if (ratio > worst) {
            worst = ratio;
            worstName = name;
        }
    }

    double geometricMean() {
        return Math.exp(
                logarithms.stream().mapToDouble(Double::doubleValue).average().orElse(Double.NaN));
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%.3f of llc's (geometric mean of %d; worst %.2f, %s)",
                geometricMean(),
                logarithms.size(),
                worst,
                worstName);
    }
}
