/**
 * Applies the calling convention: the first step of legalization, and the only one that knows where values cross calls.
 *
 * <p>{@link dev.lathe.legalize.calls.CallLowering} is the pass. An {@code Assignment} decides where each piece of a
 * value goes, from the target's {@link dev.lathe.target.Convention}; {@code ValuePieces} cuts and joins values with
 * generic operations, which the legalizer then treats like any others. {@code OwnBoundary} lowers a function's
 * parameters and returns, {@code OutgoingCall} its calls, and {@code TailCalls} finds those that become jumps.
 *
 * <p>The stack pointer does not move around a call. Stack arguments are stored to the frame's outgoing area, and stack
 * parameters are loaded from its incoming one.
 */
@NullMarked
package dev.lathe.legalize.calls;

import org.jspecify.annotations.NullMarked;
