package dev.lathe.target;

/** Writes a machine's instructions to the output stream, as bytes or as text. */
public interface InstructionEmitter {}
