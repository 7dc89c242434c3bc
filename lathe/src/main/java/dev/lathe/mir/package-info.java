/**
 * Machine IR: the one form that a function has from translation to emission.
 *
 * <p>A {@link dev.lathe.mir.MachineFunction} is a list of blocks, each a linked list of instructions that ends in
 * exactly one terminator. Generic and target opcodes mix freely, and passes see both through {@link
 * dev.lathe.mir.Opcode}. These rules hold throughout:
 *
 * <ul>
 *   <li><b>Edges, not block operands.</b> A terminator means its block's successors by position, and a phi's inputs are
 *       in the order of its block's predecessors. Two blocks may be joined by several edges.
 *   <li><b>Constants float.</b> Until selection, constants and fixed addresses are <i>leaves</i>: instructions in no
 *       block, one for each value, usable anywhere. Selection places a copy at each use that needs a register.
 *   <li><b>SSA until allocation.</b> Where a value must be in a certain register, the operand says so. Apart from
 *       reserved ones, physical registers do not appear before allocation.
 *   <li><b>A register's type gives its size,</b> and its class the physical registers that it may take. A copy between
 *       two sizes moves the low bytes and leaves the rest undefined.
 *   <li><b>Condition flags</b> are written and read as the opcodes say, and never live across blocks.
 * </ul>
 */
@NullMarked
package dev.lathe.mir;

import org.jspecify.annotations.NullMarked;
