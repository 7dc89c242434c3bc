package dev.lathe.optimize;

import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a narrow loop counter that indexes memory the width of an address, so that it is not extended on every trip.
 * The old counter becomes a truncation of the new one, marked as losing nothing, which the combiner then cancels
 * against the extensions. It needs generic SSA.
 *
 * <pre>
 * %i:i32 = phi [0, entry], [%n, loop]          %w:i64 = phi [0, entry], [%m, loop]
 * %x:i64 = sext %i                       =>    %m:i64 = add nsw %w, 1
 * %n:i32 = add nsw %i, 1
 * </pre>
 */
public final class InductionWidening {
    private static final int DEEPEST = 3;
    private static final int MOST_USES = 32;

    private final RegisterTable registers;
    private final Builder builder;
    private final MachineType wide;

    private InductionWidening(PassContext context) {
        registers = context.function().registers();
        builder = context.newBuilder();
        wide = context.target().legality().addressType();
    }

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        ControlFlowEdits.addPreheaders(function);
        InductionWidening pass = new InductionWidening(context);
        int count = 0;
        for (Loop loop : Loops.of(function).all()) {
            Block preheader = loop.preheader();
            for (Induction counter : preheader == null ? List.<Induction>of() : Induction.allOf(loop)) {
                Operation extension = pass.extensionFor(counter, loop);
                if (extension != null) {
                    pass.widen(counter, extension, loop);
                    count++;
                }
            }
        }
        if (count > 0) {
            context.statistics().add("optimize.counters-widened", count);
            Combiner.run(context);
            CommonSubexpressions.run(context);
        }
    }

    /** The extension that the loop applies to the counter and that commutes with its increment, if there is one. */
    private @Nullable Operation extensionFor(Induction counter, Loop loop) {
        MachineType type = counter.phi().type(0);
        if (!type.isInteger() || type.bits() >= wide.bits()) {
            return null;
        }
        if (counter.increment().hasFlag(Flags.NO_SIGNED_WRAP)
                && isExtended(counter.phi(), Operation.SIGN_EXTEND, loop, DEEPEST)) {
            return Operation.SIGN_EXTEND;
        }
        boolean neverWraps = counter.increment().hasFlag(Flags.NO_UNSIGNED_WRAP) || staysBelowBound(counter, loop);
        return neverWraps && isExtended(counter.phi(), Operation.ZERO_EXTEND, loop, 0) ? Operation.ZERO_EXTEND : null;
    }

    private boolean isExtended(Instruction value, Operation extension, Loop loop, int depth) {
        for (int use = Math.min(registers.useCount(value.result()), MOST_USES) - 1; use >= 0; use--) {
            Instruction user = registers.user(value.result(), use);
            boolean passesOn = depth > 0
                    && user.hasFlag(Flags.NO_SIGNED_WRAP)
                    && user.operation() != Operation.TRUNCATE
                    && user.type(0) == value.type(0);
            if (loop.contains(user.block())
                    && (user.operation() == extension
                            ? user.type(0) == wide
                            : passesOn && isExtended(user, extension, loop, depth - 1))) {
                return true;
            }
        }
        return false;
    }

    /** A counter that goes up by one, and only goes on while it is below something, never passes the largest value. */
    private boolean staysBelowBound(Induction counter, Loop loop) {
        Edge backEdge = Objects.requireNonNull(loop.onlyBackEdge());
        Instruction branch = backEdge.from().terminator();
        if (branch.operation() != Operation.BRANCH || branch.source(0).operation() != Operation.COMPARE) {
            return false;
        }
        Instruction compare = branch.source(0);
        return registers.isConstant(counter.step(), 1)
                && registers.isConstant(counter.start())
                && registers.constantValue(counter.start()) >= 0
                && compare.source(1) == counter.increment()
                && compare.predicate() == (backEdge.successorIndex() == 0 ? Predicate.ULT : Predicate.UGE);
    }

    private void widen(Induction narrow, Operation extension, Loop loop) {
        Instruction beforeLoop = Objects.requireNonNull(loop.preheader()).terminator();
        int promise = extension == Operation.SIGN_EXTEND ? Flags.NO_SIGNED_WRAP : Flags.NO_UNSIGNED_WRAP;
        int start = builder.before(beforeLoop).convert(extension, wide, narrow.start());
        int step = builder.convert(extension, wide, narrow.step());
        Induction counter = narrow.sibling(builder, start, step, promise);
        MachineType type = narrow.phi().type(0);
        widenComparisons(narrow.increment().result(), counter.increment().result(), extension, loop);
        widenComparisons(narrow.phi().result(), counter.phi().result(), extension, loop);
        builder.after(counter.increment());
        narrow.increment()
                .replaceWith(builder.convert(
                        Operation.TRUNCATE, type, counter.increment().result(), promise));
        builder.at(loop.header(), loop.header().firstOrdinary());
        narrow.phi()
                .replaceWith(
                        builder.convert(Operation.TRUNCATE, type, counter.phi().result(), promise));
    }

    /** Extending signs keeps both orders; extending with zeros only the unsigned one. */
    private void widenComparisons(int narrow, int widened, Operation extension, Loop loop) {
        for (int use = registers.useCount(narrow) - 1; use >= 0; use--) {
            Instruction compare = registers.user(narrow, use);
            int index = registers.useOperandIndex(narrow, use);
            if (compare.operation() == Operation.COMPARE
                    && loop.contains(compare.block())
                    && Induction.isInvariant(compare.source(3 - index), loop)
                    && (extension == Operation.SIGN_EXTEND
                            || !compare.predicate().isSigned())) {
                builder.before(Objects.requireNonNull(loop.preheader()).terminator());
                compare.setRegister(3 - index, builder.convert(extension, wide, compare.register(3 - index)));
                compare.setRegister(index, widened);
                compare.setFlags(0);
            }
        }
    }
}
