package dev.lathe.target;

/** What a {@link Selector} may ask of the pass that drives it. */
public interface Selection {}
