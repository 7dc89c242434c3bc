package dev.lathe.target;

/** Which types and operations a machine has, and what becomes of the others. */
public interface Legality {}
