package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.KnownBits;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;

/**
 * Simplifies comparisons of integers and pointers: decides those that known bits decide, makes the predicate strict,
 * and compares extended values at their own width. Rules that are plain algebra are in {@code algebra.desc}.
 */
final class Comparisons {
    private final Workbench bench;
    private final RegisterTable registers;
    private final Builder builder;

    Comparisons(Workbench bench) {
        this.bench = bench;
        this.registers = bench.registers;
        this.builder = bench.builder;
    }

    /** A value that can replace the comparison, or {@link Operand#NO_REGISTER}. */
    int simplify(Instruction compare) {
        Verdict verdict = ofAddresses(compare);
        verdict = verdict == Verdict.UNKNOWN ? ofRange(compare) : verdict;
        if (verdict != Verdict.UNKNOWN) {
            return builder.truth(compare.type(0), verdict == Verdict.TRUE);
        }
        if (compare.type(1).isVector() || !compare.type(1).isInteger()) {
            return NO_REGISTER;
        }
        if (!registers.isConstant(compare.register(2))) {
            return ofExtensions(compare);
        }
        long constant = registers.constantValue(compare.register(2));
        int value = withStrictPredicate(compare, constant);
        value = value != NO_REGISTER ? value : ofBoolean(compare, constant);
        value = value != NO_REGISTER ? value : ofSelect(compare);
        return value != NO_REGISTER ? value : ofExtension(compare, constant);
    }

    private Verdict ofAddresses(Instruction compare) {
        Instruction left = compare.source(1);
        Instruction right = compare.source(2);
        boolean isStack = left.operation() == Operation.FRAME_ADDRESS;
        if (!isStack && left.operation() != Operation.SYMBOL_ADDRESS) {
            return Verdict.UNKNOWN;
        }
        // The distance of two addresses in one object tells their order only if neither has wrapped around.
        boolean areClose = right.operation() == left.operation()
                && left.operand(1) == right.operand(1)
                && (compare.predicate().isEquality()
                        || (isSmallOffset(left)
                                && isSmallOffset(right)
                                && !compare.predicate().isSigned()));
        if (areClose) {
            return Verdict.of(compare.predicate().holdsFor(Long.compare(left.immediate(2), right.immediate(2))));
        }
        // An address that has become an integer no longer tells its address space.
        boolean isNeverNull = isSmallOffset(left)
                && left.type(0).isPointer()
                && left.type(0).addressSpace() == 0
                && (isStack || !left.symbol(1).mayBeNull());
        return isNeverNull
                        && compare.predicate().isEquality()
                        && registers.isConstant(compare.register(2), 0)
                        && !bench.function.attributes().has("null_pointer_is_valid")
                ? Verdict.of(compare.predicate() == Predicate.NE)
                : Verdict.UNKNOWN;
    }

    private static boolean isSmallOffset(Instruction address) {
        return Bits.fitsUnsigned(address.immediate(2), Short.SIZE);
    }

    private Verdict ofRange(Instruction compare) {
        if (!registers.isConstant(compare.register(2))) {
            return Verdict.UNKNOWN;
        }
        int left = compare.register(1);
        int width = compare.type(1).scalarBits();
        long constant = registers.constantValue(compare.register(2));
        Predicate predicate = compare.predicate();
        KnownBits known = bench.bits.known(left);
        if (predicate.isEquality() && ((constant & known.zeros()) != 0 || (~constant & known.ones()) != 0)) {
            return Verdict.of(predicate == Predicate.NE);
        }
        Instruction source = compare.source(1);
        ValueRange range = source.operation() == Operation.SIGN_EXTEND
                ? ValueRange.withSignBits(bench.bits.signBits(left), width)
                : ValueRange.of(known, width);
        return range.decide(predicate, constant);
    }

    /** The comparisons that hold for every value have been decided, so the constant cannot wrap. */
    private int withStrictPredicate(Instruction compare, long constant) {
        return switch (compare.predicate()) {
            case ULE -> remake(compare, Predicate.ULT, compare.register(1), constant + 1);
            case SLE -> remake(compare, Predicate.SLT, compare.register(1), constant + 1);
            case UGE -> remake(compare, Predicate.UGT, compare.register(1), constant - 1);
            case SGE -> remake(compare, Predicate.SGT, compare.register(1), constant - 1);
            case ULT ->
                Bits.zeroExtend(constant, compare.type(1).bits()) == 1
                        ? remake(compare, Predicate.EQ, compare.register(1), 0)
                        : NO_REGISTER;
            case UGT -> constant == 0 ? remake(compare, Predicate.NE, compare.register(1), 0) : NO_REGISTER;
            default -> NO_REGISTER;
        };
    }

    private int remake(Instruction compare, Predicate predicate, int left, long right) {
        return builder.compare(compare.type(0), predicate, left, builder.constant(registers.type(left), right), 0);
    }

    private int ofBoolean(Instruction compare, long constant) {
        if (!compare.predicate().isEquality() || !bench.isBoolean(compare.register(1), compare.type(0))) {
            return NO_REGISTER;
        }
        boolean keeps = (constant == 0) == (compare.predicate() == Predicate.NE);
        if (keeps) {
            return compare.register(1);
        }
        return bench.isEarly() ? builder.not(compare.register(1)) : NO_REGISTER;
    }

    private int ofSelect(Instruction compare) {
        Instruction select = compare.source(1);
        if (!bench.isEarly()
                || select.operation() != Operation.SELECT
                || !registers.isConstant(select.register(2))
                || !registers.isConstant(select.register(3))) {
            return NO_REGISTER;
        }
        return builder.select(
                select.register(1),
                builder.compare(compare.predicate(), select.register(2), compare.register(2)),
                builder.compare(compare.predicate(), select.register(3), compare.register(2)));
    }

    private int ofExtension(Instruction compare, long constant) {
        Instruction extension = compare.source(1);
        if (!isWorthNarrowing(compare, extension)) {
            return NO_REGISTER;
        }
        int width = extension.type(1).bits();
        boolean fits = extension.operation() == Operation.SIGN_EXTEND
                ? Bits.fitsSigned(constant, width)
                : Bits.fitsUnsigned(constant, width);
        return fits
                ? remake(compare, narrowed(compare.predicate(), extension), extension.register(1), constant)
                : NO_REGISTER;
    }

    private int ofExtensions(Instruction compare) {
        Instruction left = compare.source(1);
        Instruction right = compare.source(2);
        if (left.operation() != right.operation()
                || !isWorthNarrowing(compare, left)
                || !isWorthNarrowing(compare, right)
                || left.type(1) != right.type(1)) {
            return NO_REGISTER;
        }
        return builder.compare(
                compare.type(0), narrowed(compare.predicate(), left), left.register(1), right.register(1), 0);
    }

    /** If the extended value is needed anyway, comparing the narrow one would only keep that alive too. */
    private boolean isWorthNarrowing(Instruction compare, Instruction extension) {
        if (extension.operation() != Operation.ZERO_EXTEND && extension.operation() != Operation.SIGN_EXTEND) {
            return false;
        }
        MachineType narrow = extension.type(1);
        // A machine with registers for booleans need not be able to compare them.
        return (narrow == MachineType.I1 && bench.isEarly())
                || (registers.hasOneUse(extension.result())
                        && bench.legality.isLegal(Operation.COMPARE, narrow)
                        && bench.canMake(Operation.COMPARE, compare.type(0), narrow));
    }

    private static Predicate narrowed(Predicate predicate, Instruction extension) {
        return extension.operation() == Operation.ZERO_EXTEND ? predicate.unsigned() : predicate;
    }
}
