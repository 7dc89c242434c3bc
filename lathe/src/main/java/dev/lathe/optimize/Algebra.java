package dev.lathe.optimize;

import dev.lathe.analysis.BitAnalysis;
import dev.lathe.ir.Flags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import dev.lathe.transform.RuleSet;
import org.jspecify.annotations.Nullable;

/** The base of the rules in {@code algebra.desc}, with the helpers that they name. */
abstract class Algebra extends RuleSet {
    private static final int WRAP_FLAGS = Flags.NO_SIGNED_WRAP | Flags.NO_UNSIGNED_WRAP;
    private static final int DEEPEST_VIEW = 4;

    protected final Workbench bench;
    protected final BitAnalysis bits;

    Algebra(PassContext context) {
        this(new Workbench(context));
    }

    private Algebra(Workbench bench) {
        super(bench.function, bench.builder);
        this.bench = bench;
        this.bits = bench.bits;
    }

    @Override
    protected boolean canMake(Operation operation, MachineType type, MachineType operandType) {
        return bench.canMake(operation, type, operandType);
    }

    @Override
    protected boolean finish(int value) {
        bench.replace(root(), value);
        return true;
    }

    final int width() {
        return root().type(0).scalarBits();
    }

    final boolean isAmount(long amount) {
        return amount >= 0 && amount < width();
    }

    final long unsigned(long value) {
        return Bits.zeroExtend(value, width());
    }

    final boolean makes(Operation operation) {
        return canMake(operation, root().type(0), root().type(0));
    }

    /** Whether the target does an operation in one or a few instructions, so that spelling it out is no better. */
    final boolean prefers(Operation operation) {
        MachineType type = root().type(0);
        return bench.isEarly() ? type.isInteger() && bench.legality.has(operation, type) : makes(operation);
    }

    /** Whether no bits but the lowest {@code count} can be set. */
    final boolean fitsUnsigned(int value, int count) {
        return registers.type(value).scalarBits() <= Long.SIZE
                && bits.areZero(value, Bits.mask(registers.type(value).scalarBits()) & ~Bits.mask(count));
    }

    final boolean fitsSigned(int value, int count) {
        return bits.signBits(value) > registers.type(value).scalarBits() - count;
    }

    /** Whether a boolean is made only of comparisons, so that it is 0 or 1 even if their operands are poison. */
    final boolean isComparison(int value) {
        Instruction definition = registers.definition(value);
        return isComparison(definition)
                || switch (definition.operation()) {
                    case AND, OR -> isComparison(definition.source(1)) && isComparison(definition.source(2));
                    default -> false;
                };
    }

    private static boolean isComparison(Instruction definition) {
        return definition.operation() == Operation.COMPARE || definition.operation() == Operation.FLOAT_COMPARE;
    }

    /** Whether the root's only user adds it to a pointer, at once or after scaling it. */
    final boolean isIndex() {
        Instruction user = onlyUser(root());
        if (user != null && (user.operation() == Operation.SHIFT_LEFT || user.operation() == Operation.MULTIPLY)) {
            boolean scales = registers.isConstant(user.register(2)) && registers.useCount(user.result()) > 0;
            user = scales ? registers.user(user.result(), 0) : null;
        }
        return user != null && user.operation() == Operation.POINTER_ADD;
    }

    private @Nullable Instruction onlyUser(Instruction instruction) {
        return registers.hasOneUse(instruction.result()) ? registers.user(instruction.result(), 0) : null;
    }

    /** {@code value - constant} as an addition, which overflows exactly when the subtraction does. */
    final int subtractConstant(int value, long constant) {
        boolean negates = Bits.signExtend(-constant, width()) != constant;
        return builder.binary(
                Operation.ADD,
                value,
                builder.constant(root().type(0), -constant),
                negates ? root().flags() & Flags.NO_SIGNED_WRAP : 0);
    }

    /** The root adds {@code second} to {@code inner}, which adds {@code first} to a value. */
    final int addBoth(Instruction inner, long first, long second) {
        long sum = first + second;
        boolean keepsSign = (first ^ second) < 0 || ((first ^ sum) >= 0 && Bits.fitsSigned(sum, width()));
        int kept = first >= 0 && second >= 0 ? WRAP_FLAGS : Flags.NO_SIGNED_WRAP;
        int flags = keepsSign ? root().flags() & inner.flags() & kept : 0;
        return builder.binary(Operation.ADD, inner.register(1), builder.constant(root().type(0), sum), flags);
    }

    final int multiplyByShift(int value, long factor) {
        int exponent = Long.numberOfTrailingZeros(factor);
        int flags = root().flags() & (exponent < width() - 1 ? WRAP_FLAGS : 0);
        return builder.binary(Operation.SHIFT_LEFT, value, builder.constant(root().type(0), exponent), flags);
    }

    /** The root extends an operation that cannot wrap: the same operation on extended operands. */
    final int widened(Instruction narrow) {
        Operation extension = root().operation();
        MachineType type = root().type(0);
        int flags = extension == Operation.SIGN_EXTEND ? Flags.NO_SIGNED_WRAP : Flags.NO_UNSIGNED_WRAP;
        return builder.binary(
                narrow.operation(),
                builder.convert(extension, type, narrow.register(1)),
                builder.convert(extension, type, narrow.register(2)),
                flags);
    }

    /** Whether a value is, or is computed without signed wrap from, the narrow view of a value of the root's type. */
    final boolean isNarrowView(int value) {
        return isNarrowView(registers.definition(value), 0);
    }

    private boolean isNarrowView(Instruction definition, int depth) {
        return definition.hasFlag(Flags.NO_SIGNED_WRAP)
                && depth < DEEPEST_VIEW
                && switch (definition.operation()) {
                    case TRUNCATE -> definition.type(1) == root().type(0);
                    case ADD, SUBTRACT, MULTIPLY ->
                        isNarrowView(definition.source(1), depth + 1) || isNarrowView(definition.source(2), depth + 1);
                    case SHIFT_LEFT ->
                        registers.isConstant(definition.register(2)) && isNarrowView(definition.source(1), depth + 1);
                    default -> false;
                };
    }

    /** Whether truncating a value to the root's type takes no instruction, and may even save one. */
    final boolean truncatesFreely(int value) {
        Instruction definition = registers.definition(value);
        return definition.operation() == Operation.CONSTANT
                || (Workbench.isExtension(definition.operation()) && definition.type(1) == root().type(0));
    }

    final boolean canNarrow(Instruction wide) {
        MachineType type = root().type(0);
        return bench.isEarly()
                && !type.isVector()
                && (type == MachineType.I1 || bench.legality.isLegal(wide.operation(), type));
    }

    /** The low bits of {@code value}, or its extension like {@code extension}, whichever gives the root's type. */
    final int resized(Instruction extension, int value) {
        return builder.resize(extension.operation(), root().type(0), value);
    }

    final boolean canResize(Instruction extension, int value) {
        MachineType source = registers.type(value);
        return canMake(
                source.scalarBits() > width() ? Operation.TRUNCATE : extension.operation(), root().type(0), source);
    }

    final int quotient(int dividend, long divisor) {
        Operation operation = root().operation();
        boolean signed = operation == Operation.SIGNED_DIVIDE || operation == Operation.SIGNED_REMAINDER;
        ConstantDivision division = new ConstantDivision(bench, root().type(0));
        if (root().hasFlag(Flags.EXACT)) {
            return division.exact(signed, dividend, divisor);
        }
        return signed ? division.signed(dividend, divisor) : division.unsigned(dividend, divisor);
    }

    /** Whether a float constant is a power of two whose reciprocal is a normal number too. */
    final boolean hasExactReciprocal(long constant) {
        double magnitude = Math.abs(FloatConstants.valueOf(root().type(0), constant));
        return magnitude >= 0x1p-100
                && magnitude <= 0x1p100
                && magnitude == Math.scalb(1.0, Math.getExponent(magnitude));
    }

    final long reciprocal(long constant) {
        return FloatConstants.bitsOf(root().type(0), 1 / FloatConstants.valueOf(root().type(0), constant));
    }

    final boolean isFloat(long constant, long value) {
        return FloatConstants.valueOf(root().type(0), constant) == (double) value;
    }

    /** The root's operation, with its flags, on another pair of floats. */
    final int floatOperation(Operation operation, int left, int right) {
        return builder.binary(operation, left, right, root().flags());
    }

    final int inverted(Instruction compare) {
        return builder.compare(
                compare.type(0), compare.predicate().inverse(), compare.register(1), compare.register(2), 0);
    }

    final int swappedSelect(int condition) {
        return builder.select(condition, root().register(3), root().register(2), root().flags());
    }
}
