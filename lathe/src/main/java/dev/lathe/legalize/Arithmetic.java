package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.target.Legality;
import org.jspecify.annotations.Nullable;

/** Chooses how to do an operation that works lane by lane on one type, and that the machine lacks at that type. */
final class Arithmetic extends Expansion {

    Arithmetic(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
    }

    int rewrite(Legality.Action action) {
        Layout layout = code.layout(type);
        if (layout.kind() == Layout.Kind.LANES || Lanewise.isStrictWithSpareLanes(code, instruction)) {
            return new Lanewise(code, instruction).byLanes();
        }
        MachineType piece = code.pieceWith(operation, type);
        if (piece != null && piece != type) {
            return new Lanewise(code, instruction).byPieces(piece.lanes());
        }
        int result =
                type.isFloat() ? new FloatExpansion(code, instruction).rewrite(action) : onIntegers(layout, action);
        if (result != NO_REGISTER) {
            return result;
        }
        if (type.isVector()) {
            return new Lanewise(code, instruction).byLanes();
        }
        throw lacking(instruction, type);
    }

    /** The diagnostic for a hole in the core that every machine must have. */
    static UnsupportedInputException lacking(Instruction instruction, MachineType type) {
        return instruction.unsupported("this target has no '" + instruction.opcode() + "' for type " + type);
    }

    private int onIntegers(Layout layout, Legality.Action action) {
        if (action == Legality.Action.LIBRARY && !type.isVector()) {
            return new Division(code, instruction).byLibrary();
        }
        int result = switch (layout.kind()) {
            case WIDENED -> new Widening(code, instruction).toCarrier();
            case WORDS -> new WordArithmetic(code, instruction).rewrite();
            default -> {
                MachineType wider = widerType(action == Legality.Action.WIDEN);
                yield wider == null ? NO_REGISTER : new Widening(code, instruction).to(wider);
            }
        };
        if (result != NO_REGISTER) {
            return result;
        }
        boolean lacksBasics = code.isInVectors(type) && !code.has(Operation.ADD, type);
        return lacksBasics ? NO_REGISTER : new IntegerExpansion(code, instruction).expand();
    }

    /** A type at which the operation is better done than expanded. */
    private @Nullable MachineType widerType(boolean demanded) {
        if (type.isVector()) {
            MachineType doubled = type.withScalar(MachineType.integer(type.scalarBits() * 2));
            boolean gains = operation == Operation.MULTIPLY ? code.has(operation, doubled) : shiftsBetterAt(doubled);
            return demanded || gains ? doubled : null;
        }
        if (operation == Operation.BYTE_SWAP && type == MachineType.I16 && code.has(Operation.ROTATE_LEFT, type)) {
            return null;
        }
        MachineType wider = type;
        while (wider != code.legality().wordType()) {
            wider = Layout.widerInteger(wider, code.legality());
            if (demanded || type == MachineType.I1 || code.has(operation, wider) || needsLibrary(wider)) {
                return wider;
            }
        }
        return null;
    }

    /** A custom lowering of the wider shift may take no more kinds of amount than this one. */
    private boolean shiftsBetterAt(MachineType doubled) {
        boolean isShift = operation == Operation.SHIFT_LEFT
                || operation == Operation.LOGICAL_SHIFT_RIGHT
                || operation == Operation.ARITHMETIC_SHIFT_RIGHT;
        return isShift
                && !code.registers().isConstant(instruction.register(2))
                && code.isInVectors(doubled)
                && code.legality().isLegal(operation, code.layout(doubled).part());
    }

    /** The library divides nothing narrower than 32 bits. */
    private boolean needsLibrary(MachineType wider) {
        return wider == MachineType.I32 && operation.opcode().has(Property.MAY_TRAP);
    }
}
