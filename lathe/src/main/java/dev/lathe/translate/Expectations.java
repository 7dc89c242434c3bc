package dev.lathe.translate;

import dev.lathe.ir.Constant;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.support.Bits;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what the front end says about a branch: {@code !prof}, {@code !unpredictable} and {@code llvm.expect}. */
final class Expectations {
    private static final float LIKELY = 2000f / 2001;
    /** Keeps a way that the profile never saw from being taken for impossible. */
    private static final float LEAST_SHARE = 1f / (1 << 20);

    private Expectations() {}

    /** {@link InstructionFlags#UNPREDICTABLE}, or 0. */
    static int predictability(IrInstruction instruction) {
        return instruction.metadata("unpredictable") != null ? InstructionFlags.UNPREDICTABLE : 0;
    }

    /** The probability of each successor of a {@code br} or a {@code switch}, or null if nothing is said. */
    static float @Nullable [] sharesOfSuccessors(IrInstruction terminator) {
        Metadata.Node profile = terminator.metadata("prof");
        return profile != null ? fromWeights(profile.operands(), terminator.blockCount()) : fromExpect(terminator);
    }

    private static float @Nullable [] fromWeights(List<Metadata> fields, int count) {
        if (fields.size() <= count
                || !(fields.getFirst() instanceof Metadata.Text kind
                        && kind.text().equals("branch_weights"))) {
            return null;
        }
        float[] shares = new float[count];
        float total = 0;
        for (int index = 0; index < count; index++) {
            if (!(fields.get(fields.size() - count + index) instanceof Metadata.Wrapped wrapped
                    && wrapped.value() instanceof Constant.Scalar weight)) {
                return null;
            }
            shares[index] = (float) Bits.zeroExtend(weight.bits(), Integer.SIZE);
            total += shares[index];
        }
        for (int index = 0; index < count; index++) {
            shares[index] = Math.clamp(shares[index] / total, LEAST_SHARE, 1 - LEAST_SHARE);
        }
        return total > 0 ? shares : null;
    }

    private static float @Nullable [] fromExpect(IrInstruction terminator) {
        if (!(terminator.operand(0) instanceof IrInstruction condition)) {
            return null;
        }
        boolean compares = terminator.opcode() == IrOpcode.BR && condition.opcode() == IrOpcode.ICMP;
        if (!((compares ? condition.operand(0) : condition) instanceof IrInstruction call)
                || call.opcode() != IrOpcode.CALL
                || !(call.operand(0) instanceof IrFunction callee
                        && callee.name().startsWith("llvm.expect."))
                || !(call.operand(2) instanceof Constant.Scalar expected)) {
            return null;
        }
        int likely = compares ? successorForComparison(condition, expected) : successorFor(terminator, expected);
        if (likely < 0) {
            return null;
        }
        float share = call.operandCount() > 3 && call.operand(3) instanceof Constant.Scalar stated
                ? (float) Double.longBitsToDouble(stated.bits())
                : LIKELY;
        share = share >= LEAST_SHARE ? Math.min(share, 1 - LEAST_SHARE) : LEAST_SHARE;
        float[] shares = new float[terminator.blockCount()];
        Arrays.fill(shares, (1 - share) / (shares.length - 1));
        shares[likely] = share;
        return shares;
    }

    private static int successorForComparison(IrInstruction comparison, Constant.Scalar expected) {
        Predicate predicate = comparison.predicate();
        if (!predicate.isEquality() || !(comparison.operand(1) instanceof Constant.Scalar other)) {
            return -1;
        }
        return predicate.holdsFor(Long.compare(expected.bits(), other.bits())) ? 0 : 1;
    }

    private static int successorFor(IrInstruction terminator, Constant.Scalar expected) {
        if (terminator.opcode() == IrOpcode.BR) {
            return expected.bits() != 0 ? 0 : 1;
        }
        for (int index = 1; index < terminator.operandCount(); index++) {
            if (terminator.operand(index) instanceof Constant.Scalar label && label.bits() == expected.bits()) {
                return index;
            }
        }
        return 0;
    }
}
