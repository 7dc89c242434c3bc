package dev.lathe.builder;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Limits;
import dev.lathe.ir.Ordering;
import org.jspecify.annotations.Nullable;

/** How memory is read or written. It is immutable; start from {@link #PLAIN}. */
public final class Access {
    /** Aligned as its type is, and neither volatile nor atomic. */
    public static final Access PLAIN = new Access(0, false, Ordering.NOT_ATOMIC);

    /** The memory order of an atomic access or a fence, as in C++. */
    public enum Order {
        /** Atomic, and orders nothing else. */
        RELAXED(Ordering.MONOTONIC),
        /** Later accesses stay after it. */
        ACQUIRE(Ordering.ACQUIRE),
        /** Earlier accesses stay before it. */
        RELEASE(Ordering.RELEASE),
        /** Both {@link #ACQUIRE} and {@link #RELEASE}. */
        ACQUIRE_RELEASE(Ordering.ACQ_REL),
        /** All threads see all such accesses in one order. */
        SEQUENTIAL(Ordering.SEQ_CST);

        private final Ordering ir;

        Order(Ordering ir) {
            this.ir = ir;
        }
    }

    /** What an atomic update does to the value in memory. */
    public enum Update {
        /** Replaces it. */
        EXCHANGE(AtomicUpdate.XCHG, AtomicUpdate.XCHG),
        /** Adds to it. */
        ADD(AtomicUpdate.ADD, AtomicUpdate.FADD),
        /** Subtracts from it. */
        SUBTRACT(AtomicUpdate.SUB, AtomicUpdate.FSUB),
        /** Clears bits. */
        AND(AtomicUpdate.AND, AtomicUpdate.AND),
        /** Sets bits. */
        OR(AtomicUpdate.OR, AtomicUpdate.OR),
        /** Flips bits. */
        XOR(AtomicUpdate.XOR, AtomicUpdate.XOR),
        /** Keeps the greater, of signed integers or floats. */
        MAXIMUM(AtomicUpdate.MAX, AtomicUpdate.FMAX),
        /** Keeps the lesser, of signed integers or floats. */
        MINIMUM(AtomicUpdate.MIN, AtomicUpdate.FMIN),
        /** Keeps the greater, of unsigned integers. */
        UNSIGNED_MAXIMUM(AtomicUpdate.UMAX, AtomicUpdate.UMAX),
        /** Keeps the lesser, of unsigned integers. */
        UNSIGNED_MINIMUM(AtomicUpdate.UMIN, AtomicUpdate.UMIN);

        private final AtomicUpdate forIntegers;
        private final AtomicUpdate forFloats;

        Update(AtomicUpdate forIntegers, AtomicUpdate forFloats) {
            this.forIntegers = forIntegers;
            this.forFloats = forFloats;
        }

        AtomicUpdate of(IrType type) {
            return type.scalar() instanceof FloatType ? forFloats : forIntegers;
        }
    }

    private final long alignment;
    private final boolean isVolatile;
    private final Ordering ordering;

    private Access(long alignment, boolean isVolatile, Ordering ordering) {
        this.alignment = alignment;
        this.isVolatile = isVolatile;
        this.ordering = ordering;
    }

    /** {@return a copy whose address is only known to be a multiple of so many bytes} */
    public Access aligned(long bytes) {
        return new Access(Misuse.checked(() -> Limits.checkAlignment(bytes)), isVolatile, ordering);
    }

    /** {@return a copy that is never removed, merged, or reordered with other volatile accesses} */
    public Access asVolatile() {
        return new Access(alignment, true, ordering);
    }

    /** {@return a copy that is atomic} */
    public Access atomic(Order order) {
        return new Access(alignment, isVolatile, order.ir);
    }

    Detail.Access detail(IrType type, DataLayout layout, @Nullable AtomicUpdate update, Ordering onFailure) {
        Misuse.check(() -> IrTypes.requireSized(type));
        long natural =
                ordering == Ordering.NOT_ATOMIC ? layout.alignment(type) : Long.highestOneBit(layout.storeSize(type));
        return new Detail.Access(
                alignment != 0 ? alignment : natural, isVolatile, ordering, onFailure, "", false, update);
    }

    /** The strongest order that a compare-and-exchange of this order may have when it fails and so only reads. */
    Ordering onFailure() {
        return switch (ordering) {
            case RELEASE -> Ordering.MONOTONIC;
            case ACQ_REL -> Ordering.ACQUIRE;
            default -> ordering;
        };
    }
}
