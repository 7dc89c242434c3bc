package dev.lathe.target;

/** Turns one function's generic instructions into a machine's. */
public interface Selector {}
