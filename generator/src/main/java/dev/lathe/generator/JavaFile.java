package dev.lathe.generator;

/** A generated class: its simple name, and its source without the package line. */
record JavaFile(String name, String source) {}
