package dev.lathe.object;

/**
 * What holds when a routine is entered, in the terms of DWARF's call frame information.
 *
 * @param stackPointer its DWARF number
 * @param returnAddress the DWARF number of the register or column that holds it
 * @param pushedByCall the bytes by which a call lowers the stack pointer; if any, the return address lies there
 * @param codeUnit the factor of all distances in code
 * @param dataUnit the factor of all offsets of saved registers
 */
public record FrameConvention(int stackPointer, int returnAddress, int pushedByCall, int codeUnit, int dataUnit) {}
