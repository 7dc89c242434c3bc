package dev.lathe.mir;

import dev.lathe.ir.Attributes;

/**
 * What a call says about its callee.
 *
 * @param prototype {@link Prototype#EMPTY} once the calling convention has been applied
 * @param clobbers the registers that the callee may destroy; empty until the calling convention has been applied
 */
public record CallSite(String convention, Attributes attributes, Prototype prototype, Tail tail, RegisterSet clobbers)
        implements Attachment {
    /** Whether a call may become a jump. Call lowering finds out whether it is in a position to. */
    public enum Tail {
        /** The callee may look at the caller's stack objects. */
        UNMARKED,
        /** It does not: {@code tail}. A lowered call has this only if it is a library call that could still jump. */
        ALLOWED,
        /** {@code musttail}. */
        REQUIRED,
        /** {@code notail}. */
        FORBIDDEN
    }

    /** A call to which no convention has been applied yet. */
    public static CallSite of(String convention, Attributes attributes, Prototype prototype, Tail tail) {
        return new CallSite(convention, attributes, prototype, tail, RegisterSet.EMPTY);
    }

    /** A call whose operands say where its values travel. */
    public static CallSite lowered(String convention, Attributes attributes, RegisterSet clobbers) {
        return new CallSite(convention, attributes, Prototype.EMPTY, Tail.UNMARKED, clobbers);
    }
}
