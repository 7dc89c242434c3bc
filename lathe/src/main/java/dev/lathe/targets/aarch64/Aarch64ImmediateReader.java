package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Formats.*;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.emit.assembler.ExpressionParser;
import dev.lathe.emit.assembler.RowParser;
import dev.lathe.mir.Operand;
import dev.lathe.object.Expression;
import dev.lathe.support.Bits;
import dev.lathe.target.ByteFloats;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.OperandKind;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads immediates as {@link Aarch64Syntax} spells them, and in the other ways that assemblers allow. */
final class Aarch64ImmediateReader {
    private static final int PREFETCH_OPERATIONS = 32;

    private final AssemblyScanner scanner;
    private final ExpressionParser expressions;

    /** Whether the operand that is being read has turned out to be of another kind. */
    private boolean failed;

    Aarch64ImmediateReader(Assembler assembler) {
        scanner = assembler.scanner();
        expressions = assembler.expressions();
    }

    /** The operand's value, which may yet be out of range. */
    OptionalLong read(OperandKind kind) {
        failed = false;
        long value = switch (kind.codec()) {
            case OFFSET, SIGNED_OFFSET -> scanner.accept(',') ? number() : 0;
            case UNSIGNED, HIGH, LANE_BYTE -> shiftedNumber();
            case LOGICAL, MOVED, MOVED_NOT -> ofWidth(number(), kind.bits());
            case HALFWORD -> halfword();
            case SHIFT, ROTATION -> name(Aarch64Syntax.SHIFTS) << 6 | bounded(number(), 6);
            case EXTENSION ->
                name(Aarch64Syntax.EXTENSIONS) << 3 | (scanner.atStatementEnd() ? 0 : bounded(number(), 3));
            case INDEX -> index(kind);
            case EXTRACTED, INSERTED -> bitField();
            case CONDITION, INVERTED -> FlagCondition.named(word());
            case FLOAT -> ByteFloats.encode(decimal());
            case BYTE_MASK -> Aarch64Immediates.byteMask(number());
            case BARRIER -> atName() ? name(Aarch64Syntax.BARRIERS) : number();
            case PREFETCH -> atName() ? prefetch(word()) : number();
            case SYSTEM -> Aarch64SystemRegisters.named(word());
            default -> number();
        };
        return failed ? OptionalLong.empty() : OptionalLong.of(value);
    }

    /** Null if something else comes next, such as a register. */
    @Nullable
    Expression expression() {
        boolean isOther = scanner.atStatementEnd()
                || "[]{},:".indexOf(scanner.peek()) >= 0
                || Aarch64Parser.registerNamed(scanner.peekWord()) != Operand.NO_REGISTER;
        return isOther ? null : expressions.expression();
    }

    private long number() {
        scanner.accept('#');
        Expression value = expression();
        require(value != null && value.isConstant());
        return value == null ? 0 : value.addend();
    }

    private void require(boolean holds) {
        failed |= !holds;
    }

    private long bounded(long value, int bits) {
        require(Bits.fitsUnsigned(value, bits));
        return value;
    }

    private long ofWidth(long value, int bits) {
        require(Bits.fitsSigned(value, bits) || Bits.fitsUnsigned(value, bits));
        return value;
    }

    private boolean atName() {
        return Character.isLetter(scanner.peek());
    }

    private String word() {
        return scanner.word().toLowerCase(Locale.ROOT);
    }

    private long name(List<String> names) {
        int index = names.indexOf(word());
        require(index >= 0);
        return index;
    }

    /** The amount of a {@code , lsl #n} that follows; 0 if there is none. */
    private long leftShift() {
        int start = scanner.mark();
        if (scanner.accept(',') && scanner.acceptWord("lsl")) {
            return bounded(number(), 6);
        }
        scanner.reset(start);
        return 0;
    }

    private long shiftedNumber() {
        long value = number();
        long amount = leftShift();
        require(value << amount >> amount == value);
        return value << amount;
    }

    private long halfword() {
        long value = bounded(number(), Short.SIZE);
        long amount = leftShift();
        require(amount % Short.SIZE == 0);
        return (amount / Short.SIZE) << Short.SIZE | value;
    }

    private long index(OperandKind kind) {
        if (!scanner.accept(',')) {
            require(kind.bits() == Long.SIZE);
            return 0;
        }
        long isSigned =
                name(List.of(Aarch64Syntax.indexExtension(kind, false), Aarch64Syntax.indexExtension(kind, true)));
        if (scanner.peek() == ']') {
            return isSigned << 1;
        }
        long amount = number();
        boolean isScaled = amount == Integer.numberOfTrailingZeros(kind.alignment());
        require(isScaled || amount == 0);
        return isSigned << 1 | (isScaled ? 1 : 0);
    }

    private long bitField() {
        long position = bounded(number(), Byte.SIZE);
        require(scanner.accept(','));
        return Aarch64Immediates.bitField(position, bounded(number(), Byte.SIZE));
    }

    private double decimal() {
        scanner.accept('#');
        return RowParser.decimal(scanner);
    }

    private static long prefetch(String name) {
        for (int operation = 0; operation < PREFETCH_OPERATIONS; operation++) {
            if (Aarch64Syntax.prefetch(operation).equals(name)) {
                return operation;
            }
        }
        return Aarch64Immediates.UNFIT;
    }
}
