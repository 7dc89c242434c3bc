/**
 * An interpreter of PTX text, written from NVIDIA's description of the ISA. {@code PtxParser} reads a module and turns
 * each statement into a step; {@code PtxInterpreter} runs the threads of a group in turns, each until it must wait.
 */
@NullMarked
package dev.lathe.conformance.gpu.ptx;

import org.jspecify.annotations.NullMarked;
