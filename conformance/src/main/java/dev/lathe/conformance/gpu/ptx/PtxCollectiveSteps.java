package dev.lathe.conformance.gpu.ptx;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;

/** The instructions in which threads wait for each other: barriers, shuffles and votes. */
final class PtxCollectiveSteps {
    private PtxCollectiveSteps() {}

    static Consumer<PtxThread> decode(PtxStatement statement) {
        if (statement.opcode.equals("activemask")) {
            statement.takeType();
            return thread -> thread.waitFor(new PtxMeeting(
                    PtxMeeting.Kind.CONVERGED,
                    statement,
                    -1,
                    0,
                    (present, _) -> statement.operand(0).write(thread, present)));
        }
        if (!statement.take("sync")) {
            throw statement.unknown();
        }
        return switch (statement.opcode) {
            case "shfl" -> shuffle(statement);
            case "vote" -> vote(statement);
            default -> barrier(statement);
        };
    }

    private static Consumer<PtxThread> barrier(PtxStatement statement) {
        if (statement.take("warp")) {
            return thread -> thread.waitFor(new PtxMeeting(
                    PtxMeeting.Kind.WARP, statement, (int) statement.operand(0).read(thread), 0, (_, _) -> {}));
        }
        statement.take("cta");
        if (statement.operandCount() != 1) {
            throw statement.unknown();
        }
        boolean isAligned = statement.take("aligned") || statement.opcode.equals("bar");
        PtxMeeting.Kind kind = isAligned ? PtxMeeting.Kind.ALIGNED_BARRIER : PtxMeeting.Kind.BARRIER;
        PtxMeeting meeting = new PtxMeeting(kind, statement, -1, 0, (_, _) -> {});
        return thread -> thread.waitFor(meeting);
    }

    /** Waits for the lanes that the last operand names, and offers them the second operand. */
    private static void exchange(PtxThread thread, PtxStatement statement, PtxMeeting.Ending ending) {
        int members = (int) statement.operand(statement.operandCount() - 1).read(thread);
        thread.waitFor(new PtxMeeting(
                PtxMeeting.Kind.WARP, statement, members, statement.operand(1).read(thread), ending));
    }

    private static Consumer<PtxThread> shuffle(PtxStatement statement) {
        statement.takeType();
        String mode = statement.takeOneOf("up", "down", "bfly", "idx");
        List<PtxTerm> results = statement.operand(0).members();
        return thread -> exchange(thread, statement, (_, offers) -> {
            int source =
                    sourceLane(mode, thread.lane(), (int) statement.operand(2).read(thread) & 31, (int)
                            statement.operand(3).read(thread));
            results.getFirst().write(thread, offers[source < 0 ? thread.lane() : source]);
            if (results.size() > 1) {
                results.getLast().write(thread, source < 0 ? 0 : 1);
            }
        });
    }

    /** The lane that a shuffle reads, or a negative number if that is beyond the lane's segment. */
    private static int sourceLane(String mode, int lane, int operand, int limits) {
        int segment = (limits >> 8) & 31;
        int bound = (lane & segment) | (limits & 31 & ~segment);
        int source = switch (mode) {
            case "up" -> lane - operand;
            case "down" -> lane + operand;
            case "bfly" -> lane ^ operand;
            default -> (lane & segment) | (operand & ~segment);
        };
        return (mode.equals("up") ? source >= bound : source <= bound) ? source : -1;
    }

    private static Consumer<PtxThread> vote(PtxStatement statement) {
        statement.takeType();
        IntBinaryOperator verdict = switch (statement.takeOneOf("ballot", "all", "any", "uni")) {
            case "ballot" -> (ayes, _) -> ayes;
            case "all" -> (ayes, present) -> ayes == present ? 1 : 0;
            case "any" -> (ayes, _) -> ayes != 0 ? 1 : 0;
            case "uni" -> (ayes, present) -> ayes == 0 || ayes == present ? 1 : 0;
            default -> throw statement.unknown();
        };
        return thread -> exchange(thread, statement, (present, offers) -> {
            int ayes = 0;
            for (int lane = 0; lane < offers.length; lane++) {
                ayes |= (int) (offers[lane] & 1) << lane;
            }
            statement.operand(0).write(thread, verdict.applyAsInt(ayes & present, present));
        });
    }
}
