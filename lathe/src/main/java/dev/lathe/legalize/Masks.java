package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import org.jspecify.annotations.Nullable;

/** Moves vectors of booleans, whose lanes are 0 or all ones in vector registers, to and from the bits of integers. */
final class Masks {
    private final LegalBuilder code;

    Masks(LegalBuilder code) {
        this.code = code;
    }

    /** Gives no register if the machine cannot collect sign bits. */
    int toInteger(int mask) {
        MachineType type = code.type(mask);
        MachineType carrier = code.type(code.values().carrier(mask));
        MachineType whole = collectedPiece(carrier);
        MachineType lanes = whole != null && whole.lanes() >= type.lanes() ? carrier : type.withScalar(MachineType.I8);
        MachineType piece = collectedPiece(lanes);
        if (piece == null) {
            return NO_REGISTER;
        }
        int signs = withSignBits(lanes, mask);
        int[] fields = new int[Math.ceilDiv(type.lanes(), piece.lanes())];
        for (int index = 0; index < fields.length; index++) {
            int source = code.slice(signs, index * piece.lanes(), piece.lanes());
            int bits = code.value(Operation.SIGN_BITS, MachineType.I32, 0, Operand.use(withSameSigns(source)));
            fields[index] = code.truncate(MachineType.integer(piece.lanes()), bits, Fill.ZEROS);
        }
        MachineType result = MachineType.integer(type.lanes());
        return fields.length == 1 ? code.anyExtend(result, fields[0]) : new Bitcasts(code).join(result, fields);
    }

    private @Nullable MachineType collectedPiece(MachineType vector) {
        MachineType piece = code.isInVectors(vector) ? code.layout(vector).part() : null;
        while (piece != null && !code.legality().has(Operation.SIGN_BITS, MachineType.I32, piece)) {
            piece = code.halfOf(piece);
        }
        return piece;
    }

    /** A vector has the signs of the answer to whether its lanes are negative. */
    private int withSameSigns(int vector) {
        Instruction maker = code.registers().definition(vector);
        if (maker.operation() != Operation.COMPARE) {
            return vector;
        }
        boolean asksForSign =
                maker.predicate() == Predicate.SLT && code.registers().isConstant(maker.register(2), 0);
        return asksForSign ? maker.register(1) : vector;
    }

    private int withSignBits(MachineType lanes, int mask) {
        int carrier = code.values().carrier(mask);
        boolean onlyLowestBit = code.type(carrier) == lanes && (code.values().fill(mask) & Fill.SIGN) == 0;
        return onlyLowestBit ? code.shiftLeft(carrier, lanes.scalarBits() - 1) : code.signExtend(lanes, mask);
    }

    /** Each lane gets the stretch of the integer that has its bit, and tests that. Gives no register if it cannot. */
    int fromInteger(MachineType type, int value) {
        MachineType carrier = code.layout(type).part();
        if (!code.has(Operation.COMPARE, carrier) || !code.has(Operation.SHUFFLE, carrier)) {
            return NO_REGISTER;
        }
        int width = carrier.scalarBits();
        int stretches = Math.max(Math.ceilDiv(type.lanes(), width), 2);
        int source = code.bitcast(
                carrier.withLanes(stretches), code.anyExtend(MachineType.integer(stretches * width), value));
        int[] stretchOfLane = new int[type.lanes()];
        long[] bitOfLane = new long[type.lanes()];
        for (int lane = 0; lane < type.lanes(); lane++) {
            stretchOfLane[lane] = lane / width;
            bitOfLane[lane] = 1L << (lane % width);
        }
        int bits = code.vectorConstant(carrier, bitOfLane);
        return code.compare(Predicate.EQ, code.and(code.shuffle(source, source, stretchOfLane), bits), bits);
    }
}
