package dev.lathe.mirtext;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/** Parses the operands of one function, and knows its virtual registers by name. */
final class OperandParser {
    private static final int LAST_SUB_REGISTER = 1023;

    private record Name(int register, int firstMention) {}

    private final MirScanner scanner;
    private final ValueParser values;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder leaves;
    private final Map<String, Name> names = new LinkedHashMap<>();
    private final BitSet defined = new BitSet();

    OperandParser(MirScanner scanner, ValueParser values, MachineFunction function) {
        this.scanner = scanner;
        this.values = values;
        this.function = function;
        this.registers = function.registers();
        this.leaves = new Builder(function);
    }

    void checkAllDefined() {
        names.forEach((name, entry) -> {
            if (!defined.get(entry.register)) {
                throw scanner.error(entry.firstMention, "%" + name + " is never defined");
            }
        });
    }

    long definition() {
        return marked(
                Operand.asDefinition(scanner.peek() == '$' ? Operand.physical(values.physical()) : virtual(true)));
    }

    long operand(Operation operation, int index) {
        if (scanner.atNumber()) {
            return function.immediate(scanner.number());
        }
        return switch (scanner.peek()) {
            case '%' -> marked(virtual(false));
            case '$' -> marked(Operand.physical(values.physical()));
            case '@' -> {
                ValueParser.Reference reference = values.reference();
                yield function.symbol(reference.symbol(), reference.modifier(), smallDisplacement());
            }
            case '#' -> Operand.frame(frameObject(), smallDisplacement());
            case '(' -> {
                scanner.expect('(');
                long leaf = Operand.use(leaf());
                scanner.expect(')');
                yield marked(leaf);
            }
            default -> wordOperand(operation, index);
        };
    }

    private long wordOperand(Operation operation, int index) {
        if (scanner.accept("_")) {
            return Operand.NONE;
        }
        if (scanner.accept("def")) {
            return definition();
        }
        if (values.atType()) {
            return Operand.use(leaf());
        }
        for (int value = 0; value < Operation.values().length; value++) {
            String word = Spelling.immediate(operation, index, value);
            if (word != null && scanner.accept(word)) {
                return Operand.immediate(value);
            }
        }
        throw scanner.error("expected an operand");
    }

    private int smallDisplacement() {
        return (int) scanner.displacement(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    private FrameObject frameObject() {
        scanner.expect('#');
        long id = scanner.number(0, Integer.MAX_VALUE);
        if (id >= function.frame().objects().size()) {
            throw scanner.error("there is no object #" + id);
        }
        return function.frame().objects().get((int) id);
    }

    private long virtual(boolean isDefinition) {
        int start = scanner.offset();
        scanner.expect('%');
        String name = scanner.word();
        // A register that is used before its definition gets its type there.
        int register = names.computeIfAbsent(name, _ -> new Name(registers.create(MachineType.I1), start)).register;
        if (isDefinition) {
            if (defined.get(register) && registers.isInSsa()) {
                throw scanner.error(start, "%" + name + " is defined twice");
            }
            defined.set(register);
            scanner.expect(':');
            registers.setType(register, values.type());
            if (scanner.accept(':')) {
                registers.setRegisterClass(register, values.registerClass());
            }
        }
        return Operand.use(register);
    }

    private long marked(long register) {
        if (!scanner.accept('{')) {
            return register;
        }
        long operand =
                Operand.isDefinition(register) && scanner.accept("early") ? Operand.asEarlyClobber(register) : register;
        if (scanner.peek() == '$') {
            operand = Operand.fixed(operand, values.physical());
        } else {
            Operand.Constraint constraint = scanner.accept(Operand.Constraint.values());
            if (constraint == Operand.Constraint.FIXED) {
                throw scanner.error("expected the name of the fixed register");
            }
            operand = constraint == null ? operand : Operand.constrained(operand, constraint);
            if (scanner.accept("part")) {
                operand = Operand.withSubRegister(operand, (int) scanner.number(1, LAST_SUB_REGISTER));
            }
        }
        if (Operand.isVirtual(operand) && scanner.accept("hint")) {
            registers.setHint(Operand.register(operand), values.physical());
        }
        scanner.expect('}');
        return operand;
    }

    private int leaf() {
        MachineType type = values.type();
        if (!registers.isInSsa() || function.stage().compareTo(Stage.SELECTED) >= 0) {
            throw scanner.error("constants do not float after selection");
        }
        if (scanner.accept("undefined")) {
            return leaves.undefined(type);
        }
        return switch (scanner.peek()) {
            case '@' ->
                leaves.symbolAddress(type, values.symbol(), scanner.displacement(Long.MIN_VALUE, Long.MAX_VALUE));
            case '#' -> leaves.frameAddress(type, frameObject(), scanner.displacement(Long.MIN_VALUE, Long.MAX_VALUE));
            case '<' -> vectorConstant(type);
            default -> {
                BigInteger value = scanner.bigInteger();
                if (type.isVector() && value.bitLength() >= Long.SIZE && type.scalarBits() > Long.SIZE) {
                    throw scanner.error("a lane of a vector constant has at most 64 bits");
                }
                yield leaves.constant(type, value);
            }
        };
    }

    private int vectorConstant(MachineType type) {
        long[] lanes = new long[type.lanes()];
        scanner.expect('<');
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = scanner.number();
        }
        scanner.expect('>');
        return leaves.vectorConstant(type, lanes);
    }
}
