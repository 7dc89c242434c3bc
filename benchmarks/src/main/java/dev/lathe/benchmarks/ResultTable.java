package dev.lathe.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Prints a table in Markdown, each row as soon as it is known. */
final class ResultTable {
    private final List<double[]> rows = new ArrayList<>();

    ResultTable(String title, String... headings) {
        System.out.println("\n" + title + "\n\n| " + String.join(" | ", headings) + " |");
        System.out.println("|---" + "|--:".repeat(headings.length - 1) + "|");
    }

    void add(String name, double... values) {
        rows.add(values);
        print(name, Arrays.stream(values));
    }

    void addGeometricMeans() {
        if (rows.size() > 1) {
            print("geometric mean", IntStream.range(0, rows.getFirst().length).mapToDouble(this::geometricMean));
        }
    }

    private double geometricMean(int column) {
        return Math.exp(rows.stream()
                .mapToDouble(row -> Math.log(row[column]))
                .average()
                .orElseThrow());
    }

    private static void print(String name, DoubleStream values) {
        String cells = values.mapToObj(value -> String.format(Locale.ROOT, "%.2f", value))
                .collect(Collectors.joining(" | "));
        System.out.println("| " + name + " | " + cells + " |");
    }
}
