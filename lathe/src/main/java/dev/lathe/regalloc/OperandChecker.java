package dev.lathe.regalloc;

import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.PassContext;

/** The part of the {@link AllocationChecker} that looks at one instruction or move at a time: does it get what it asks for? */
final class OperandChecker {
    private final RegisterTable registers;
    private final RegisterFile file;
    private final Frame frame;
    private final AllocationSupport support;
    private final int[] reserved;
    private final Allocation allocation;

    OperandChecker(PassContext context, Allocation allocation) {
        this.registers = context.function().registers();
        this.file = registers.file();
        this.frame = context.function().frame();
        this.support = context.target().allocation();
        this.reserved = context.target().frames().reservedRegisters(context).toArray();
        this.allocation = allocation;
    }

    void checkAll() {
        Timeline timeline = allocation.timeline();
        for (int position = 0; position < timeline.limit(); position += Timeline.STEP) {
            Instruction instruction = timeline.instructionAt(position);
            for (int index = 0; instruction != null && index < instruction.operandCount(); index++) {
                boolean isPart = instruction.operation() == Operation.SEQUENCE && index > 0;
                if (Operand.isVirtual(instruction.operand(index)) && !isPart) {
                    checkOperand(instruction, position, index);
                }
            }
        }
    }

    void checkMove(Move move) {
        boolean isValid = move.destination != Location.NOWHERE
                && !(Location.isSlot(move.destination) && Location.isSlot(move.source))
                && !isReserved(move.destination);
        if (!isValid) {
            throw new IllegalStateException(
                    "a move goes from " + nameOf(move.source) + " to " + nameOf(move.destination));
        }
    }

    private void checkOperand(Instruction instruction, int position, int index) {
        long operand = instruction.operand(index);
        int location = allocation.location(position, index);
        if (!isAllowed(instruction, index, location)
                || (isReserved(location) && registers.useCount(Operand.register(operand)) > 0)) {
            throw fault(instruction, index, "must not be in " + nameOf(location));
        }
        if (TiedOperands.isTied(operand)
                && location != allocation.location(position, TiedOperands.partner(instruction, index))
                && !support.canUntie(instruction)) {
            throw fault(instruction, index, "is apart from the operand that it is tied to");
        }
        for (int other = 0; Operand.isDefinition(operand) && other < instruction.operandCount(); other++) {
            if (other != index
                    && mustBeApart(instruction, index, other)
                    && Location.overlap(file, location, allocation.location(position, other))) {
                throw fault(instruction, index, "overlaps operand " + other);
            }
        }
    }

    private boolean isAllowed(Instruction instruction, int index, int location) {
        long operand = instruction.operand(index);
        int value = Operand.register(operand);
        boolean isInClass = Location.isRegister(location)
                && Preparation.classOf(registers, value).contains(location);
        boolean isInSlot = Location.isSlot(location);
        return switch (Operand.constraint(operand)) {
            case FIXED -> location == Operand.fixedRegister(operand);
            case STACK ->
                isInSlot
                        && Location.slot(frame, location).size()
                                >= registers.type(value).bytes();
            case ANYWHERE -> isInSlot || isInClass;
            case REGISTER -> isInClass || canFold(instruction, index, location);
            case TIED -> !Operand.isDefinition(operand) || isInClass || canFold(instruction, index, location);
        };
    }

    private boolean canFold(Instruction instruction, int index, int location) {
        if (Location.isSlot(location)) {
            return instruction.isCopy()
                    ? Spiller.canFoldCopy(registers, instruction)
                    : support.canFoldSlot(instruction, index, (int)
                            Location.slot(frame, location).size());
        }
        Instruction definition = instruction.source(index);
        return location == Location.NOWHERE
                && Lifetimes.isRecipe(definition)
                && (definition == instruction || support.canFoldLoad(instruction, index, definition));
    }

    private static boolean mustBeApart(Instruction instruction, int definition, int other) {
        long written = instruction.operand(definition);
        long operand = instruction.operand(other);
        if (!Operand.isVirtualUse(operand)) {
            return Operand.isVirtual(operand);
        }
        boolean isItsOwnInput = (TiedOperands.isTied(written) && TiedOperands.partner(instruction, definition) == other)
                || (Operand.fixedRegister(written) != Operand.NO_REGISTER
                        && Operand.fixedRegister(operand) != Operand.NO_REGISTER);
        return Operand.isEarlyClobber(written) && !isItsOwnInput;
    }

    private boolean isReserved(int location) {
        for (int register : reserved) {
            if (Location.overlap(file, location, register)) {
                return true;
            }
        }
        return false;
    }

    String nameOf(int location) {
        if (location == Location.NOWHERE) {
            return "no place";
        }
        return Location.isSlot(location)
                ? "slot " + Location.slotId(location)
                : file.register(location).name();
    }

    IllegalStateException fault(Instruction instruction, int index, String problem) {
        return new IllegalStateException(
                "operand " + index + " of '" + instruction + "' in " + instruction.block() + " " + problem);
    }
}
