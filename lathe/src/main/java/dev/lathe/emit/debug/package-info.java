/**
 * Describes finished code, and the source that it came from, in DWARF.
 *
 * <p>All that concerns one function happens on its worker, in {@link dev.lathe.emit.debug.FunctionDebugging}:
 *
 * <ol>
 *   <li>{@code Listing} numbers the instructions that take bytes, and gives each its line, its scope and the
 *       assignments of its variables.
 *   <li>{@code Holdings} is the dataflow pass: it finds which value each register and spill slot holds.
 *   <li>{@code VariableRanges} walks the code with both, and notes wherever a variable's location changes.
 *   <li>The code is emitted, with marks where they are needed. Then {@code ScopeEntries} makes its entries, and {@code
 *       Descriptions} those of the types and declarations that it is the first to mention.
 * </ol>
 *
 * <p>The entry of a metadata node depends on nothing but the node, so it does not matter which worker makes it. The
 * serial end, {@code UnitLinker}, only puts entries into trees, in the order of the source.
 */
@NullMarked
package dev.lathe.emit.debug;

import org.jspecify.annotations.NullMarked;
