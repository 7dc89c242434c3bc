package dev.lathe.target;

/** What the optimizer needs to know about a machine to tell a gain from a loss. */
public interface Costs {}
