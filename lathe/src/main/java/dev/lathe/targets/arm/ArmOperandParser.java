package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.arm.ArmFormats.*;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.emit.assembler.RowParser;
import dev.lathe.emit.assembler.TemplateMatcher;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Expression;
import dev.lathe.support.Bits;
import dev.lathe.target.ByteFloats;
import dev.lathe.target.OperandKind;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Reads the operands of one instruction into the values that {@link ArmOperands} encodes. */
final class ArmOperandParser implements TemplateMatcher.Operands {
    /** What the readers of a part give if it is not there. */
    private static final long MISSING = Long.MIN_VALUE;

    private static final Map<String, String> SYNONYMS =
            Map.of("sb", "r9", "sl", "r10", "fp", "r11", "ip", "r12", "r13", "sp", "r14", "lr", "r15", "pc");

    private final Assembler assembler;
    private final AssemblyScanner scanner;
    private Opcode row = ArmOpcodes.NOP;
    private long[] values = {};

    ArmOperandParser(Assembler assembler) {
        this.assembler = assembler;
        scanner = assembler.scanner();
    }

    static int registerNamed(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        int register = ArmRegisters.FILE.find(SYNONYMS.getOrDefault(lower, lower));
        return ArmRegisters.PAIR.contains(register) ? NO_REGISTER : register;
    }

    /** The row that matched, or the twin that can hold its constant. */
    Opcode row() {
        return row;
    }

    long[] values() {
        return values;
    }

    @Override
    public void start(Opcode opcode) {
        row = opcode;
        values = new long[opcode.operands().size()];
        if (opcode == ArmOpcodes.DMB || opcode == ArmOpcodes.DSB) {
            values[0] = ArmOperands.BARRIERS.indexOf("sy");
        }
    }

    @Override
    public boolean read(Opcode opcode, int index) {
        // A row for selects has the text of a plain one, which comes first.
        if (ArmOpcodes.TABLE.has(opcode, ArmOpcodes.CONDITIONAL)) {
            return false;
        }
        OperandKind kind = ArmOpcodes.TABLE.kind(opcode, index);
        if (kind.isCompound()) {
            return readCompound(opcode, index, kind.codec());
        }
        values[index] = kind.registerClass() != null ? registerOperand(kind, index) : immediate(kind);
        // Where a shorter spelling leaves out the first source, that is the destination.
        if (index == 0
                && values.length > 1
                && values[1] == NO_REGISTER
                && ArmOpcodes.TABLE.kind(opcode, 1).registerClass() != null) {
            values[1] = values[0];
        }
        return values[index] != MISSING;
    }

    private long registerOperand(OperandKind kind, int index) {
        long register = register(Objects.requireNonNull(kind.registerClass()));
        boolean fits = register != MISSING
                && switch (kind.codec()) {
                    case EVEN -> ArmRegisters.encoding((int) register) % 2 == 0 && register != ArmRegisters.LR;
                    case ODD -> register == values[index - 1] + 1;
                    default -> true;
                };
        return fits ? register : MISSING;
    }

    private long register(RegisterClass registers) {
        int register = registerNamed(scanner.peekWord());
        if (!registers.contains(register)) {
            return MISSING;
        }
        scanner.word();
        return register;
    }

    private long number(long least, long most) {
        if (!scanner.accept('#')) {
            scanner.accept('$');
        }
        if (registerNamed(scanner.peekWord()) != NO_REGISTER || scanner.atStatementEnd() || scanner.peek() == '[') {
            return MISSING;
        }
        Expression value = assembler.expressions().expression();
        return value.isConstant() && value.addend() >= least && value.addend() <= most ? value.addend() : MISSING;
    }

    private long immediate(OperandKind kind) {
        long limit = 1L << kind.bits();
        return switch (kind.codec()) {
            case POSITIVE, LESS_ONE -> number(1, limit);
            case NONZERO -> number(1, limit - 1);
            case FIELD_WIDTH, FIELD_TOP -> field();
            case CORE_LIST -> list(ArmRegisters.GPR);
            case DOUBLE_LIST -> {
                long list = list(ArmRegisters.DPR);
                yield list != MISSING && ArmImmediates.isRun((int) list) && Long.bitCount(list) <= 16 ? list : MISSING;
            }
            case FLOAT_BYTE -> floatByte();
            case BARRIER -> {
                int option = ArmOperands.BARRIERS.indexOf(scanner.word().toLowerCase(Locale.ROOT));
                yield option > 0 ? option : MISSING;
            }
            case COPROCESSOR -> numbered("p");
            case CONTROL -> numbered("c");
            default -> number(0, limit - 1);
        };
    }

    private long field() {
        long lowest = number(0, Integer.SIZE - 1);
        long width = lowest != MISSING && scanner.accept(',') ? number(1, Integer.SIZE - lowest) : MISSING;
        return width == MISSING ? MISSING : Bits.mask((int) width) << lowest;
    }

    private long list(RegisterClass registers) {
        long members = 0;
        for (boolean hasMore = scanner.accept('{'); hasMore; hasMore = scanner.accept(',')) {
            long first = register(registers);
            long last = first != MISSING && scanner.accept('-') ? register(registers) : first;
            if (last == MISSING || last < first) {
                return MISSING;
            }
            members |= Bits.mask((int) (last - first) + 1) << ArmRegisters.encoding((int) first);
        }
        return members != 0 && scanner.accept('}') ? members : MISSING;
    }

    private long floatByte() {
        int code = ByteFloats.encode(RowParser.decimal(scanner));
        return code == ByteFloats.NONE ? MISSING : code;
    }

    private long numbered(String prefix) {
        for (int number = 0; number < 16; number++) {
            if (scanner.acceptWord(prefix + number) || scanner.acceptWord(prefix + "r" + number)) {
                return number;
            }
        }
        return MISSING;
    }

    private boolean readCompound(Opcode opcode, int index, int codec) {
        if (codec == FLEXIBLE) {
            return readFlexible(index);
        }
        if (ArmOperands.isStep(opcode, index)) {
            return readOffset(index, codec);
        }
        values[index] = scanner.accept('[') ? register(ArmRegisters.GPR) : MISSING;
        return values[index] != MISSING
                && (!scanner.accept(',') || readOffset(index + 1, codec))
                && scanner.accept(']');
    }

    private boolean readFlexible(int index) {
        long register = register(ArmRegisters.GPR);
        if (register == MISSING) {
            return readConstant(index + 2);
        }
        values[index] = register;
        int afterRegister = scanner.mark();
        int type =
                scanner.accept(',') ? ArmOperands.SHIFTS.indexOf(scanner.word().toLowerCase(Locale.ROOT)) : -1;
        long amount = type >= 0 ? register(ArmRegisters.GPR) : MISSING;
        if (amount != MISSING) {
            values[index + 1] = amount;
            values[index + 2] = type;
        } else {
            scanner.reset(afterRegister);
            values[index + 2] = shift();
        }
        return values[index + 2] != MISSING;
    }

    private boolean readConstant(int index) {
        long number = number(Integer.MIN_VALUE, Bits.mask(Integer.SIZE));
        values[index] = (int) number;
        if (number == MISSING || ArmImmediates.fits((int) number)) {
            return number != MISSING;
        }
        Opcode twin = ArmOperands.twinFor(row, (int) number);
        if (twin != null) {
            values[index] = ArmOperands.constantForTwin(row, (int) number);
            row = twin;
        }
        return twin != null;
    }

    /** The shift by a constant that may follow a register. */
    private long shift() {
        if (!scanner.accept(',')) {
            return LSL;
        }
        if (scanner.acceptWord("rrx")) {
            return ROR;
        }
        int type = ArmOperands.SHIFTS.indexOf(scanner.word().toLowerCase(Locale.ROOT));
        long amount = type < 0 ? MISSING : number(0, type == LSR || type == ASR ? Integer.SIZE : Integer.SIZE - 1);
        return amount == MISSING ? MISSING : amount == 0 ? LSL : ArmOperands.shift(type, (int) amount);
    }

    private boolean readOffset(int index, int codec) {
        int start = scanner.mark();
        boolean subtracts = !scanner.accept('+') && scanner.accept('-');
        long register = codec == FLOAT_OFFSET ? MISSING : register(ArmRegisters.GPR);
        if (register == MISSING) {
            scanner.reset(start);
            values[index] = number(Integer.MIN_VALUE, Integer.MAX_VALUE);
            return ArmOperands.fitsOffset(codec, values[index]);
        }
        long shift = codec == WORD_OFFSET ? shift() : LSL;
        values[index] = shift | (subtracts ? ArmOperands.SUBTRACTED : 0);
        values[index + 1] = register;
        return shift != MISSING;
    }
}
