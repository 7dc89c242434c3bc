package dev.lathe.conformance.gpu.ptx;

/**
 * What a thread waits for.
 *
 * @param members the lanes of its warp that must come, unless they have exited
 * @param offer the value that it shows to the others
 */
record PtxMeeting(Kind kind, PtxStatement statement, int members, long offer, Ending ending) {
    enum Kind {
        /** The whole group. */
        BARRIER,
        /** The whole group, where the threads of a warp must all be at one instruction. */
        ALIGNED_BARRIER,
        /** The members, at an instruction of the same kind. */
        WARP,
        /** Whichever lanes are at the same instruction when no thread can run. */
        CONVERGED
    }

    @FunctionalInterface
    interface Ending {
        void run(int presentLanes, long[] offers);
    }

    boolean isBarrier() {
        return kind == Kind.BARRIER || kind == Kind.ALIGNED_BARRIER;
    }

    boolean joins(PtxMeeting other) {
        return kind == Kind.CONVERGED
                ? statement.equals(other.statement)
                : other.kind == kind && other.members == members && other.statement.opcode.equals(statement.opcode);
    }
}
