package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.util.Arrays;

/** Truncates and extends integers. This is where widened values meet their carriers, and words their integers. */
final class IntegerResizing {
    private final LegalBuilder code;
    private final Values values;

    IntegerResizing(LegalBuilder code) {
        this.code = code;
        this.values = code.values();
    }

    int rewrite(Instruction instruction) {
        Operation operation = instruction.operation();
        MachineType type = instruction.type(0);
        int value = instruction.register(1);
        int folded = ofLeaf(operation, type, value);
        if (folded != NO_REGISTER) {
            return folded;
        }
        if (code.kind(type) == Layout.Kind.WIDENED || code.kind(code.type(value)) == Layout.Kind.WIDENED) {
            return throughCarrier(operation, type, value, instruction.flags());
        }
        if (type.isVector()) {
            return new VectorConversions(code).resize(instruction);
        }
        if (code.isLegal(type) && code.isLegal(code.type(value))) {
            return betweenRegisters(instruction, type, value);
        }
        return operation == Operation.TRUNCATE
                ? truncateWords(type, value)
                : extendToWords(Fill.of(operation), type, value);
    }

    private int ofLeaf(Operation operation, MachineType type, int value) {
        if (code.isUndefined(value)) {
            return Fill.of(operation) == Fill.ANY ? code.undefined(type) : code.constant(type, 0);
        }
        if (!code.isMadeBy(value, Operation.VECTOR_CONSTANT) || type.scalarBits() > Long.SIZE) {
            return NO_REGISTER;
        }

        int keptBits = operation == Operation.ZERO_EXTEND ? code.type(value).scalarBits() : Long.SIZE;
        long[] lanes = code.lanesOf(value);
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = Bits.zeroExtend(lanes[lane], keptBits);
        }
        return code.vectorConstant(type, lanes);
    }

    /** Resizes to or from a widened type. The flags are those of a truncation. */
    int throughCarrier(Operation operation, MachineType type, int value, int flags) {
        Layout layout = code.layout(type);
        if (operation == Operation.TRUNCATE) {
            return layout.kind() == Layout.Kind.WIDENED
                    ? truncateToWidened(type, value, flags & Fill.BOTH)
                    : code.truncate(type, values.carrier(value), Fill.ANY);
        }
        int fill = Fill.of(operation);
        if (layout.kind() == Layout.Kind.WIDENED) {
            // A zero extension clears the new top bit, so it is a sign extension of its result too.
            return values.carried(type, code.extend(fill, layout.part(), value), fill == Fill.ZEROS ? Fill.BOTH : fill);
        }
        return extendWidened(fill, type, value);
    }

    private int truncateToWidened(MachineType type, int value, int promised) {
        boolean isWidened = code.kind(code.type(value)) == Layout.Kind.WIDENED;
        int source = isWidened ? values.carrier(value) : value;
        boolean keepsLanes = type.scalarBits() == 1 && code.isInVectors(code.type(source));
        MachineType carrier = keepsLanes ? code.type(source) : code.layout(type).part();
        boolean showsOldFill = carrier.scalarBits() > code.type(value).scalarBits();
        int fill = showsOldFill ? promised & values.fill(value) : promised;
        return values.carried(type, code.truncate(carrier, source, Fill.ANY), fill);
    }

    private int extendWidened(int fill, MachineType type, int value) {
        int carrier = values.carrier(value);
        int known = values.fill(value);
        int width = code.type(value).scalarBits();
        if (width == 1) {
            return extendBoolean(fill, type, carrier, known);
        }
        if ((known & fill) == fill) {
            return code.extend(fill, type, carrier);
        }
        return code.isLegal(type) && !type.isVector()
                ? refill(fill, code.anyExtend(type, carrier), width)
                : code.extend(fill, type, refill(fill, carrier, width));
    }

    private int extendBoolean(int fill, MachineType type, int carrier, int known) {
        if (type.isVector()) {
            if (fill == Fill.ANY) {
                return code.anyExtend(type, carrier);
            }
            int mask = (known & Fill.SIGN) != 0 ? carrier : code.negate(lowestBit(carrier, known));
            boolean staysPut = fill == Fill.ZEROS && type == code.type(carrier);
            int source = staysPut ? carrier : new VectorConversions(code).resizeMask(type, mask);
            return fill == Fill.SIGN ? source : lowestBit(source, staysPut ? known : Fill.SIGN);
        }
        if ((known & fill) == fill) {
            return code.extend(fill, type, carrier);
        }
        MachineType narrow = code.isLegal(type) ? type : code.legality().wordType();
        int bit = (known & Fill.ZEROS) != 0
                ? code.zeroExtend(narrow, carrier)
                : lowestBit(code.anyExtend(narrow, carrier), known);
        return code.extend(fill, type, fill == Fill.SIGN ? code.negate(bit) : bit);
    }

    private int lowestBit(int carrier, int known) {
        return (known & Fill.ZEROS) != 0 ? carrier : code.with(Operation.AND, carrier, 1);
    }

    /** Gives the bits above {@code width} a fill. */
    private int refill(int fill, int carrier, int width) {
        MachineType type = code.type(carrier);
        if (code.kind(type) == Layout.Kind.WORDS) {
            int[] words = values.parts(carrier).clone();
            int top = words.length - 1;
            words[top] =
                    refill(fill, words[top], width - top * code.type(words[top]).bits());
            return values.assemble(type, words);
        }
        if (fill == Fill.ZEROS) {
            return code.and(carrier, code.lowBits(type, width));
        }
        int spare = type.scalarBits() - width;
        return code.with(Operation.ARITHMETIC_SHIFT_RIGHT, code.shiftLeft(carrier, spare), spare);
    }

    private int truncateWords(MachineType type, int value) {
        int[] words = values.parts(value);
        return code.isLegal(type)
                ? code.truncate(type, words[0], Fill.ANY)
                : values.assemble(type, Arrays.copyOf(words, code.layout(type).count()));
    }

    private int extendToWords(int fill, MachineType type, int value) {
        Layout layout = code.layout(type);
        int[] low = values.parts(code.isLegal(code.type(value)) ? code.extend(fill, layout.part(), value) : value);
        int[] words = Arrays.copyOf(low, layout.count());
        int filler = switch (fill) {
            case Fill.SIGN -> code.signMask(low[low.length - 1]);
            case Fill.ZEROS -> code.constant(layout.part(), 0);
            default -> code.undefined(layout.part());
        };
        Arrays.fill(words, low.length, words.length, filler);
        return values.assemble(type, words);
    }

    /** Both types have registers, but the table lacks the conversion. */
    private int betweenRegisters(Instruction instruction, MachineType type, int value) {
        Operation operation = instruction.operation();
        if (type == MachineType.I1) {
            return code.compareWith(Predicate.NE, code.with(Operation.AND, value, 1), 0);
        }
        if (code.type(value) == MachineType.I1) {
            int whenTrue = operation == Operation.SIGN_EXTEND ? -1 : 1;
            return code.select(value, code.constant(type, whenTrue), code.constant(type, 0));
        }
        if (operation == Operation.TRUNCATE) {
            throw Arithmetic.lacking(instruction, type);
        }
        if (operation == Operation.ANY_EXTEND) {
            if (!code.legality().has(Operation.ZERO_EXTEND, type, code.type(value))) {
                throw Arithmetic.lacking(instruction, type);
            }
            return code.zeroExtend(type, value);
        }
        return refill(
                Fill.of(operation),
                code.anyExtend(type, value),
                code.type(value).bits());
    }
}
