package dev.lathe.target;

import java.util.function.Consumer;

/**
 * One step of the pipeline.
 *
 * @param name what {@code -stop-after} and {@code -run-pass} call it
 * @param leastLevel the lowest optimization level at which it runs
 */
public record Pass(String name, int leastLevel, Consumer<PassContext> action) {}
