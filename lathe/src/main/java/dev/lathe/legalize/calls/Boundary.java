package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.CallingConventions;
import java.util.Arrays;

/**
 * Moves values across one side of a call: it collects the fixed operands of a call, a return or a function's
 * parameters, and makes the code that brings values to their places or fetches them from there.
 */
final class Boundary {
    /** Memory in which stack arguments lie. */
    interface StackArea {
        int address(long offset);
    }

    private final Builder builder;
    private final CallingConventions machine;
    private final ValuePieces pieces;
    private long[] operands = new long[8];
    private int operandCount;
    private boolean hasWideVectors;

    Boundary(Builder builder, CallingConventions machine) {
        this.builder = builder;
        this.machine = machine;
        this.pieces = new ValuePieces(builder, machine.linkage().word());
    }

    void add(long operand) {
        if (operandCount == operands.length) {
            operands = Arrays.copyOf(operands, operandCount * 2);
        }
        operands[operandCount++] = operand;
    }

    /** Passes a value in a register. An undefined one needs none. */
    void addUse(int value, int register) {
        RegisterTable registers = builder.function().registers();
        if (!registers.isLeaf(value) || registers.definition(value).operation() != Operation.UNDEFINED) {
            addFixed(use(value), register);
        }
    }

    void addDefinition(int value, int register) {
        addFixed(define(value), register);
    }

    private void addFixed(long operand, int register) {
        add(Operand.fixed(operand, register));
        hasWideVectors |= builder.type(Operand.register(operand)).bits() > MachineType.I128.bits();
    }

    /** Gives the instruction the collected operands in place of those that it has. */
    void applyTo(Instruction instruction) {
        while (instruction.operandCount() > operandCount) {
            instruction.swapRemoveOperand(instruction.operandCount() - 1);
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            instruction.setOperand(index, Operand.NONE);
        }
        for (int index = 0; index < operandCount; index++) {
            if (index < instruction.operandCount()) {
                instruction.setOperand(index, operands[index]);
            } else {
                instruction.addOperand(operands[index]);
            }
        }
        if (hasWideVectors) {
            instruction.setFlags(instruction.flags() | InstructionFlags.PASSES_WIDE_VECTORS);
        }
    }

    /** Brings a value to its places, but for pieces on the float stack, which it adds to {@code floats}. */
    void send(Assignment.Value where, int value, StackArea stack, IntList floats) {
        int[] parts = pieces.split(value, where.passing().extension(), where.carrier());
        for (int index = 0; index < parts.length; index++) {
            Assignment.Place place = where.places().get(index);
            if (place.isInMemory()) {
                builder.store(parts[index], stack.address(place.offset()), stackAccess(where, place));
            } else if (place.register() == Assignment.FLOAT_STACK) {
                floats.add(parts[index]);
            } else {
                addUse(parts[index], place.register());
            }
        }
    }

    /**
     * Finds registers for the pieces that will make up {@code value}, and defines those that arrive in registers. It
     * makes no code; the pieces that are elsewhere stay {@link Operand#NO_REGISTER}.
     */
    int[] expect(Assignment.Value where, int value) {
        boolean isWhole =
                !where.isByValue() && ValuePieces.isWhole(where.passing().type(), where.carrier());
        int[] parts = new int[where.places().size()];
        for (int index = 0; index < parts.length; index++) {
            int register = where.places().get(index).register();
            if (register > 0) {
                parts[index] = isWhole
                        ? value
                        : builder.function().registers().create(where.carrier().type());
                addDefinition(parts[index], register);
            }
        }
        return parts;
    }

    /** The type in which a piece is fetched from the stack. */
    static MachineType pieceType(Assignment.Value where) {
        MachineType type = where.passing().type();
        return ValuePieces.isWhole(type, where.carrier())
                ? type
                : where.carrier().type();
    }

    MemoryAccess stackAccess(Assignment.Value where, Assignment.Place place) {
        long alignment = Bits.alignmentAt(2L * machine.linkage().word().bytes(), place.offset());
        return MemoryAccess.of(where.carrier().type().bytes(), alignment);
    }

    /** Joins the pieces, and has the users of {@code value} use the result, which it returns. */
    int receive(Assignment.Value where, int[] parts, int value) {
        // Not every compiler extends what it puts on the stack.
        Passing.Extension trusted = where.places().getFirst().isInMemory()
                ? Passing.Extension.NONE
                : where.passing().extension();
        int joined = pieces.join(parts, where.passing().type(), trusted, where.carrier());
        builder.function().registers().replaceUses(value, joined);
        return joined;
    }
}
