package dev.lathe.mir;

import java.util.List;

/**
 * The values that go into a function and come out of it. {@link Operation#PARAMETERS} has the function's own, and a
 * {@link CallSite} has its callee's, until the calling convention has been applied.
 *
 * <p>The instructions have one operand for each of these values, in order, whether or not it is used: the definitions
 * of {@code PARAMETERS}, the uses of {@link Operation#RETURN}, and after the callee of a {@link Operation#CALL} first
 * its results and then its arguments.
 *
 * @param parameters at a call, all the arguments
 * @param fixedCount how many of them come before the {@code ...}, or {@link #NOT_VARIADIC}
 */
public record Prototype(List<Passing> results, List<Passing> parameters, int fixedCount) implements Attachment {
    public static final int NOT_VARIADIC = -1;
    public static final Prototype EMPTY = new Prototype(List.of(), List.of(), NOT_VARIADIC);

    public boolean isVariadic() {
        return fixedCount != NOT_VARIADIC;
    }
}
