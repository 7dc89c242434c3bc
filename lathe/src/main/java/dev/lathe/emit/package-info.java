/**
 * The last stage: orders a function's blocks, and writes functions, data and their tables to the output stream.
 *
 * <p>{@link dev.lathe.emit.BlockLayout} is the pass. {@link dev.lathe.emit.ModuleEmitter} makes one independent
 * fragment of each definition, on any thread, and then joins the fragments into a file. Beside it, {@link
 * dev.lathe.emit.LiveOuts} is the pass for patchpoints, and {@link dev.lathe.emit.LiteralIslands} the base of a target's
 * own. The subpackages assemble text and write debug information.
 */
@NullMarked
package dev.lathe.emit;

import org.jspecify.annotations.NullMarked;
