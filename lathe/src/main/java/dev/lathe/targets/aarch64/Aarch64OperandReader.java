package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Formats.*;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.TABLE;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.emit.assembler.TemplateMatcher;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.object.Expression;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.OperandKind;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads the operands of one instruction, for each row that the assembler tries. A register fits if the printer would
 * spell it so, and an immediate if the encoder takes it. Each operand rules out the shapes under which it would not.
 */
final class Aarch64OperandReader implements TemplateMatcher.Operands {
    private final AssemblyScanner scanner;
    private final Aarch64ImmediateReader immediates;
    private final ObjectOutput output;

    private Opcode row = Aarch64Opcodes.NOP;
    private long[] values = {};
    private @Nullable Aarch64Reference reference;

    /** A bit for each shape that is still possible. A row without one counts as having shape 0. */
    private int shapes;

    Aarch64OperandReader(Assembler assembler) {
        scanner = assembler.scanner();
        immediates = new Aarch64ImmediateReader(assembler);
        output = assembler.output();
    }

    @Override
    public void start(Opcode opcode) {
        row = opcode;
        values = new long[opcode.operands().size()];
        reference = null;
        shapes = Math.max(Aarch64Shapes.allowedBy(opcode), 1);
    }

    @Override
    public boolean read(Opcode opcode, int index) {
        OperandKind kind = TABLE.kind(opcode, index);
        if (kind.registerClass() != null) {
            values[index] = Aarch64Syntax.isList(kind) ? list(kind) : register(kind);
            return values[index] != Operand.NO_REGISTER;
        }
        if (index == values.length - 1 && readSymbol(kind)) {
            return true;
        }
        OptionalLong value = immediates.read(kind);
        values[index] = value.orElse(0);
        if (value.isPresent() && index == values.length - 1) {
            negateIfNeeded(kind);
        }
        for (int shape = 0; shape < Aarch64Shapes.COUNT; shape++) {
            if (Aarch64Immediates.field(kind, values[index], shape) == Aarch64Immediates.UNFIT) {
                shapes &= ~(1 << shape);
            }
        }
        return value.isPresent() && shapes != 0;
    }

    /** Adding a negative number is subtracting its magnitude. */
    private void negateIfNeeded(OperandKind kind) {
        Opcode opposite = TABLE.twin(row, Aarch64Opcodes.NEGATED);
        if (opposite != null && values[values.length - 1] < 0 && (kind.codec() == UNSIGNED || kind.codec() == HIGH)) {
            row = opposite;
            values[values.length - 1] = -values[values.length - 1];
        }
    }

    private int register(OperandKind kind) {
        String name = Aarch64Parser.canonical(scanner.word());
        int register = Aarch64Parser.registerNamed(name);
        if (!Objects.requireNonNull(kind.registerClass()).contains(register)
                || Aarch64Code.registerField(kind, register) == Aarch64Immediates.UNFIT) {
            return Operand.NO_REGISTER;
        }
        for (int shape = 0; shape < Aarch64Shapes.COUNT; shape++) {
            if ((shapes >> shape & 1) != 0
                    && !Aarch64Syntax.register(kind, register, shape).equals(name)) {
                shapes &= ~(1 << shape);
            }
        }
        return shapes == 0 ? Operand.NO_REGISTER : register;
    }

    /** Its registers are all named, or only the first and the last, with a dash between. */
    private int list(OperandKind kind) {
        int first = scanner.accept('{') ? register(kind) : Operand.NO_REGISTER;
        int length = Aarch64Immediates.listLength(kind);
        boolean fits = first != Operand.NO_REGISTER;
        if (fits && scanner.accept('-')) {
            fits = register(kind) == Aarch64Syntax.inList(first, length - 1);
        } else {
            for (int position = 1; fits && position < length; position++) {
                fits = scanner.accept(',') && register(kind) == Aarch64Syntax.inList(first, position);
            }
        }
        return fits && scanner.accept('}') ? first : Operand.NO_REGISTER;
    }

    /** Reads a label, or a symbol after an operator such as {@code :lo12:}. If there is none, reads nothing. */
    private boolean readSymbol(OperandKind kind) {
        int start = scanner.mark();
        if (kind.codec() == OFFSET) {
            scanner.accept(',');
        }
        scanner.accept('#');
        String operator = scanner.accept(':')
                ? ":" + scanner.word().toLowerCase(Locale.ROOT) + (scanner.accept(':') ? ":" : "")
                : "";
        Expression value =
                !operator.isEmpty() || kind.codec() == LABEL || kind.codec() == PAGE ? immediates.expression() : null;
        if (value != null && value.symbol() != null && value.base() == null) {
            for (SymbolModifier modifier : SymbolModifier.values()) {
                reference = Aarch64Reference.of(row, Expression.of(value.symbol(), modifier, value.addend()));
                if (reference != null && reference.operator().equals(operator)) {
                    return true;
                }
            }
        }
        reference = null;
        scanner.reset(start);
        return false;
    }

    /** Writes the row that was read last. Its statement began at {@code start}. */
    void write(int start) {
        if (Aarch64Shapes.allowedBy(row) != 0) {
            values[values.length - 1] = Integer.numberOfTrailingZeros(shapes);
        }
        if (row.name().startsWith("CASP") && !(isPairAt(0) && isPairAt(2))) {
            throw scanner.errorAt(start, "casp takes pairs of an even register and the next");
        }
        if (reference == null) {
            Aarch64Code.write(output, row, values);
        } else {
            Aarch64Code.write(output, reference, row, Arrays.copyOf(values, values.length - 1));
        }
    }

    private boolean isPairAt(int index) {
        return Aarch64Registers.encoding((int) values[index]) % 2 == 0 && values[index + 1] == values[index] + 1;
    }
}
