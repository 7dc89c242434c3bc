package dev.lathe.legalize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Legalizes selects and freezes, which only pass their values on and so apply to each part alone. */
final class Choices {
    private final LegalBuilder code;
    private final Values values;
    private final Instruction instruction;
    private final MachineType type;
    private final Layout layout;

    Choices(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.values = code.values();
        this.instruction = instruction;
        this.type = instruction.type(0);
        this.layout = code.layout(type);
    }

    int rewrite() {
        return instruction.operation() == Operation.FREEZE
                ? freeze(instruction.register(1))
                : select(code.condition(instruction.register(1)), instruction.register(2), instruction.register(3));
    }

    /** Poison may break the promise behind a fill. Only a comparison's result is exact whatever its operands are. */
    private int freeze(int value) {
        if (code.isUndefined(value)) {
            return code.constant(type, 0);
        }
        int[] parts = values.parts(value).clone();
        boolean isExact = layout.kind() == Layout.Kind.WIDENED
                && (code.isMadeBy(parts[0], Operation.COMPARE) || code.isMadeBy(parts[0], Operation.FLOAT_COMPARE));
        for (int index = 0; index < parts.length; index++) {
            parts[index] = code.unary(Operation.FREEZE, values.current(parts[index]));
        }
        return isExact && type.scalarBits() == 1
                ? values.carried(type, parts[0], values.fill(value) & Fill.ofBoolean(type))
                : values.assemble(type, parts);
    }

    private int select(int condition, int ifTrue, int ifFalse) {
        if (layout.kind() == Layout.Kind.WIDENED) {
            return selectCarriers(condition, ifTrue, ifFalse);
        }
        if (code.type(condition).isVector() && layout.kind() != Layout.Kind.BITS) {
            return selectLanes(condition, ifTrue, ifFalse);
        }
        if (layout.kind() == Layout.Kind.LEGAL) {
            return selectWithoutInstruction(condition, ifTrue, ifFalse);
        }
        int[] trueParts = values.parts(ifTrue);
        int[] falseParts = values.parts(ifFalse);
        int[] parts = new int[layout.count()];
        for (int index = 0; index < parts.length; index++) {
            parts[index] = choose(condition, trueParts[index], falseParts[index]);
        }
        return values.assemble(type, parts);
    }

    private int choose(int condition, int ifTrue, int ifFalse) {
        int flags = instruction.flags() & InstructionFlags.UNPREDICTABLE;
        int chosen = code.rawBuilder().select(condition, ifTrue, ifFalse, flags);
        code.settle();
        return values.current(chosen);
    }

    private int selectCarriers(int condition, int ifTrue, int ifFalse) {
        MachineType carrier = Widening.commonCarrier(code, ifTrue, ifFalse);
        int fill = Widening.commonFill(code, ifTrue, ifFalse);
        if (type.scalarBits() == 1 && fill != Fill.ANY && code.type(condition) == type) {
            // Exact booleans are never poison to a machine, so IR's short-circuit forms can be plain logic.
            if (code.registers().isConstant(ifFalse, 0)) {
                return code.and(condition, code.unary(Operation.FREEZE, ifTrue));
            }
            if (code.registers().isConstant(ifTrue, -1)) {
                return code.or(condition, code.unary(Operation.FREEZE, ifFalse));
            }
        }
        int chosen = choose(condition, code.extend(fill, carrier, ifTrue), code.extend(fill, carrier, ifFalse));
        return code.truncate(type, chosen, fill);
    }

    private int selectLanes(int condition, int ifTrue, int ifFalse) {
        MachineType piece = code.pieceWith(Operation.SELECT, type);
        if (piece != null && piece != type) {
            return new Lanewise(code, instruction).byPieces(piece.lanes());
        }
        if (!code.isInVectors(type) || !code.has(Operation.AND, type.asInteger())) {
            return new Lanewise(code, instruction).byLanes();
        }
        return blend(code.signExtend(type.asInteger(), condition), ifTrue, ifFalse);
    }

    private int selectWithoutInstruction(int condition, int ifTrue, int ifFalse) {
        MachineType bits = type.asInteger();
        if (type.isVector()) {
            if (!code.has(Operation.AND, bits)) {
                return new Lanewise(code, instruction).byLanes();
            }
            int mask = code.splat(bits, code.signExtend(bits.scalar(), condition));
            return code.select(code.condition(mask), ifTrue, ifFalse);
        }
        if (type.isFloat()) {
            return code.bitcast(type, choose(condition, code.bitsOf(ifTrue), code.bitsOf(ifFalse)));
        }
        if (type.bits() < code.legality().wordType().bits()) {
            MachineType wider = Layout.widerInteger(type, code.legality());
            if (code.has(Operation.SELECT, wider)) {
                int chosen = choose(condition, code.anyExtend(wider, ifTrue), code.anyExtend(wider, ifFalse));
                return code.truncate(type, chosen, Fill.ANY);
            }
        }
        return blend(code.signExtend(type, condition), ifTrue, ifFalse);
    }

    private int blend(int mask, int ifTrue, int ifFalse) {
        int taken = code.and(code.bitsOf(ifTrue), mask);
        return code.bitcast(type, code.or(taken, code.and(code.bitsOf(ifFalse), code.not(mask))));
    }
}
