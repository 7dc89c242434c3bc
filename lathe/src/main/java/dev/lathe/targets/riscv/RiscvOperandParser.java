package dev.lathe.targets.riscv;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.emit.assembler.TemplateMatcher;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.target.OperandKind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the operands of one line of RISC-V assembly, and writes its row with them. */
final class RiscvOperandParser implements TemplateMatcher.Operands {
    private static final Map<String, Integer> CONTROL_REGISTERS =
            Map.of("fflags", 1, "frm", 2, "fcsr", 3, "cycle", 0xC00, "time", 0xC01, "instret", 0xC02);

    private static final int MOST_OPERANDS = 5;

    private final Assembler assembler;
    private final AssemblyScanner scanner;
    private final long[] values = new long[MOST_OPERANDS];

    /** What the linker is to put in the immediate. */
    private @Nullable Relocated relocated;

    private record Relocated(FixupKind kind, Expression value) {}

    RiscvOperandParser(Assembler assembler) {
        this.assembler = assembler;
        scanner = assembler.scanner();
    }

    /** The register of a name such as {@code a0}, {@code x10} or {@code fp}, or none. */
    static int registerNamed(String name) {
        if (name.matches("[xf]([12]?\\d|3[01])")) {
            int first = name.startsWith("x") ? RiscvRegisters.ZERO : RiscvRegisters.FT0;
            return first + Integer.parseInt(name.substring(1));
        }
        return name.equals("fp") ? RiscvRegisters.S0 : RiscvRegisters.FILE.find(name);
    }

    /** Reads a register of a class, or of any if that is null; or else gives none. */
    private int register(@Nullable RegisterClass wanted) {
        int register = registerNamed(scanner.word().toLowerCase(Locale.ROOT));
        return wanted == null || wanted.contains(register) ? register : Operand.NO_REGISTER;
    }

    int requireRegister(@Nullable RegisterClass wanted) {
        int start = scanner.mark();
        int register = register(wanted);
        if (register == Operand.NO_REGISTER) {
            throw scanner.errorAt(start, "expected a register");
        }
        return register;
    }

    int registerAndComma(@Nullable RegisterClass wanted) {
        int register = requireRegister(wanted);
        scanner.expect(',');
        return register;
    }

    /** A symbol, and perhaps an offset. */
    Expression symbolic(SymbolModifier modifier) {
        int start = scanner.mark();
        Expression value = assembler.expressions().expression();
        Symbol symbol = value.symbol();
        if (symbol == null || value.base() != null) {
            throw scanner.errorAt(start, "expected a symbol");
        }
        if (modifier != SymbolModifier.NONE && modifier != SymbolModifier.GOT) {
            symbol = new Symbol(symbol.name(), false, false, Symbol.ThreadModel.GENERAL_DYNAMIC);
        }
        return Expression.of(symbol, modifier, value.addend());
    }

    @Override
    public void start(Opcode opcode) {
        relocated = null;
    }

    @Override
    public boolean read(Opcode opcode, int index) {
        OperandKind kind = RiscvOpcodes.TABLE.kind(opcode, index);
        if (kind.isCompound()) {
            return readAddress(opcode, index);
        }
        if (kind.registerClass() != null) {
            values[index] = register(kind.registerClass());
            return values[index] != Operand.NO_REGISTER;
        }
        return switch (kind.codec()) {
            case RiscvFormats.ROUNDING_MODE -> readWord(index, RiscvCode.ROUNDING_MODES);
            case RiscvFormats.ACCESS_SET -> readWord(index, RiscvCode.ACCESS_SETS);
            case RiscvFormats.CONTROL_REGISTER -> readControlRegister(opcode, index);
            default -> readImmediate(opcode, index, kind.bits(), kind.codec() == RiscvFormats.SIGNED);
        };
    }

    private boolean readWord(int index, List<String> choices) {
        String word = scanner.word();
        values[index] = choices.indexOf(word);
        return values[index] >= 0 && !word.isEmpty();
    }

    private boolean readControlRegister(Opcode opcode, int index) {
        Integer number = CONTROL_REGISTERS.get(scanner.peekWord());
        if (number == null) {
            return readImmediate(opcode, index, RiscvConstants.IMMEDIATE_BITS, false);
        }
        scanner.word();
        values[index] = number;
        return true;
    }

    private boolean readAddress(Opcode opcode, int index) {
        int start = scanner.mark();
        boolean hasOffset = !scanner.accept('(') || register(RiscvRegisters.GPR) == Operand.NO_REGISTER;
        scanner.reset(start);
        values[index + 1] = 0;
        if ((hasOffset && !readImmediate(opcode, index + 1, RiscvConstants.IMMEDIATE_BITS, true))
                || !scanner.accept('(')) {
            return false;
        }
        values[index] = register(RiscvRegisters.GPR);
        return values[index] != Operand.NO_REGISTER && scanner.accept(')');
    }

    private boolean readImmediate(Opcode opcode, int index, int bits, boolean isSigned) {
        values[index] = 0;
        if (scanner.accept('%')) {
            return readRelocated(opcode, isSigned);
        }
        if (scanner.atStatementEnd()) {
            return false;
        }
        Expression value = assembler.expressions().expression();
        values[index] = value.addend();
        return value.isConstant()
                && (isSigned ? Bits.fitsSigned(value.addend(), bits) : Bits.fitsUnsigned(value.addend(), bits));
    }

    private boolean readRelocated(Opcode opcode, boolean isLowPart) {
        String operator = scanner.word();
        FixupKind kind =
                isLowPart ? RiscvReferences.lowPart(operator, opcode) : RiscvReferences.highPart(operator, opcode);
        if (kind == null || !scanner.accept('(')) {
            return false;
        }
        boolean isThreadLocal = operator.startsWith("t");
        relocated =
                new Relocated(kind, symbolic(isThreadLocal ? SymbolModifier.TLS_THREAD_OFFSET : SymbolModifier.NONE));
        return scanner.accept(')');
    }

    void write(Opcode opcode, boolean compresses) {
        long[] operands = Arrays.copyOf(values, opcode.operands().size());
        if (relocated == null) {
            RiscvCode.add(assembler.output(), RiscvCode.encode(opcode, operands), compresses);
        } else {
            RiscvReferences.relocated(assembler.output(), relocated.kind(), relocated.value(), opcode, operands);
        }
    }
}
