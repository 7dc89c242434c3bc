package dev.lathe.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an instruction says besides its operands. Comparisons have a {@link Predicate}. */
public sealed interface Detail
        permits Predicate,
                Detail.Access,
                Detail.Allocation,
                Detail.Indexing,
                Detail.Indices,
                Detail.Call,
                Detail.Clauses {

    /**
     * Of {@code load}, {@code store}, {@code fence}, {@code cmpxchg} and {@code atomicrmw}.
     *
     * @param alignment in bytes; a reader fills in the default
     * @param scope the {@code syncscope}, empty for the whole system
     */
    record Access(
            long alignment,
            boolean isVolatile,
            Ordering ordering,
            Ordering failureOrdering,
            String scope,
            boolean weak,
            @Nullable AtomicUpdate update)
            implements Detail {
        private static final Access[] PLAIN = new Access[Long.numberOfTrailingZeros(Limits.ALIGNMENT) + 1];

        static {
            for (int exponent = 0; exponent < PLAIN.length; exponent++) {
                PLAIN[exponent] =
                        new Access(1L << exponent, false, Ordering.NOT_ATOMIC, Ordering.NOT_ATOMIC, "", false, null);
            }
        }

        /** The shared description of a load or store that is neither volatile nor atomic. */
        public static Access plain(long alignment) {
            return PLAIN[Long.numberOfTrailingZeros(alignment)];
        }
    }

    /** Of {@code alloca}, whose one operand is the element count. */
    record Allocation(IrType elementType, long alignment) implements Detail {}

    /** Of {@code getelementptr}. */
    record Indexing(IrType sourceType) implements Detail {}

    /** The path of {@code extractvalue} and {@code insertvalue}; the mask of {@code shufflevector}, -1 for poison. */
    record Indices(List<Integer> values) implements Detail {}

    /** Of {@code call}, {@code invoke} and {@code callbr}. The bundles' operands follow the arguments. */
    record Call(Signature signature, TailKind tail, List<Bundle> bundles) implements Detail {
        public int argumentCount() {
            return signature.parameterAttributes().size();
        }
    }

    enum TailKind {
        NONE,
        TAIL,
        MUSTTAIL,
        NOTAIL
    }

    record Bundle(String tag, int firstOperand, int operandCount) {}

    /** Of {@code landingpad}, whose operands are its clauses: an array is a filter, anything else a catch. */
    record Clauses(boolean cleanup) implements Detail {}
}
