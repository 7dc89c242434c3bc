package dev.lathe.frame;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes the callee-saved registers out of the code that is to run without a frame.
 *
 * <p>The allocator gives a value that outlives a call one register for all its life, so such registers are written long
 * before the first call. Outside the framed region each gets a stand-in that needs no saving, and moves at the region's
 * borders go from one to the other. A register that is only a copy of a parameter takes that parameter's register, and
 * the copy itself moves to the border.
 *
 * <pre>
 * rbx = rdi                        if rdi == 0: return
 * if rbx == 0: return       =&gt;     prologue; rbx = rdi
 * call f; use rbx                  call f; use rbx
 * </pre>
 */
final class SavedRegisterRenaming {
    /** More new moves than this cost more than the pushes that they avoid. */
    private static final int MOVE_LIMIT = 4;

    /** What the code outside the region does with one register. */
    private static final class Mentions {
        final List<Instruction> instructions = new ArrayList<>();

        /** The registers that could stand in all its operands. */
        @Nullable
        RegisterSet choices;

        @Nullable
        Instruction lastDefinition;

        int definitionCount;
        int widestUse;
        boolean isWrittenAhead;
        boolean isWrittenLate;
        boolean isNamedBehind;
        boolean isTaken;
        int standIn = NO_REGISTER;
        boolean isCopyOfStandIn;
    }

    private final PassContext context;
    private final MachineFunction function;
    private final RegisterSet calleeSaved;
    private final Mentions[] mentions;
    private final IntList renamed = new IntList();

    private SavedRegisterRenaming(PassContext context) {
        this.context = context;
        this.function = context.function();
        this.calleeSaved = context.target().conventions().calleeSaved(function);
        this.mentions = new Mentions[function.registers().file().limit()];
        Arrays.setAll(mentions, _ -> new Mentions());
    }

    /**
     * Finds stand-ins, or gives null if there are not enough.
     *
     * @param outside the blocks that are to run without a frame
     * @param behind the ids of the blocks that the region leads to
     */
    static @Nullable SavedRegisterRenaming plan(PassContext context, List<Block> outside, BitSet behind) {
        SavedRegisterRenaming renaming = new SavedRegisterRenaming(context);
        for (Block block : outside) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                for (int index = 0; index < cursor.operandCount(); index++) {
                    if (Operand.isPhysical(cursor.operand(index))) {
                        renaming.note(cursor, index, behind.get(block.id()));
                    }
                }
            }
        }
        return renaming.chooseStandIns() ? renaming : null;
    }

    private void note(Instruction instruction, int index, boolean isBehind) {
        Mentions register = mentions[instruction.register(index)];
        List<OperandDescriptor> descriptors = instruction.opcode().operands();
        OperandDescriptor descriptor = index < descriptors.size() ? descriptors.get(index) : null;
        register.instructions.add(instruction);
        register.isTaken = true;
        register.isNamedBehind |= isBehind;
        if (Operand.isDefinition(instruction.operand(index))) {
            register.definitionCount++;
            register.lastDefinition = instruction;
            register.isWrittenAhead |= !isBehind;
            register.isWrittenLate |= !instruction.isIn(function.entry());
        } else if (descriptor != null) {
            register.widestUse = Math.max(register.widestUse, descriptor.bits());
        }
        if (calleeSaved.contains(instruction.register(index))) {
            RegisterSet allowed = choicesOf(descriptor);
            register.choices = register.choices == null ? allowed : allowed.minus(allowed.minus(register.choices));
        }
    }

    private static RegisterSet choicesOf(@Nullable OperandDescriptor descriptor) {
        if (descriptor == null || Operand.fixedRegister(descriptor.role()) != NO_REGISTER) {
            return RegisterSet.EMPTY;
        }
        RegisterClass registerClass = descriptor.registerClass();
        return registerClass == null ? RegisterSet.EMPTY : registerClass.members();
    }

    private boolean chooseStandIns() {
        RegisterSet unusable = calleeSaved.union(context.target().frames().reservedRegisters(context));
        BitSet standIns = new BitSet();
        int moves = 0;
        for (int number = 1; number < mentions.length; number++) {
            Mentions register = mentions[number];
            if (register.choices == null) {
                continue;
            }
            RegisterSet choices = register.choices.minus(unusable);
            int original = copiedRegister(register);
            register.isCopyOfStandIn = choices.contains(original) && !standIns.get(original);
            register.standIn = register.isCopyOfStandIn ? original : unmentioned(choices);
            if (register.standIn == NO_REGISTER) {
                return false;
            }
            standIns.set(register.standIn);
            mentions[register.standIn].isTaken = true;
            renamed.add(number);
            moves += (register.isWrittenAhead && !register.isCopyOfStandIn ? 1 : 0) + (register.isNamedBehind ? 1 : 0);
        }
        return moves <= MOVE_LIMIT;
    }

    /** The register that holds the same value wherever the code outside the region reads this one, if there is one. */
    private int copiedRegister(Mentions register) {
        Instruction copy = register.lastDefinition;
        if (copy == null
                || register.definitionCount != 1
                || register.isWrittenLate
                || !context.target().frames().isMove(copy)
                || register.widestUse > copy.opcode().operands().getFirst().bits()) {
            return NO_REGISTER;
        }
        Mentions source = mentions[copy.register(1)];
        boolean stays = !source.isWrittenLate
                && !source.isNamedBehind
                && source.lastDefinition != null
                && source.lastDefinition.comesBefore(copy);
        return stays ? copy.register(1) : NO_REGISTER;
    }

    private int unmentioned(RegisterSet choices) {
        for (int register = choices.next(0); register >= 0; register = choices.next(register + 1)) {
            if (!mentions[register].isTaken) {
                return register;
            }
        }
        return NO_REGISTER;
    }

    /** Renames, and adds the moves. Here {@code leaving} are the jumps by which the region is left. */
    void apply(Block start, List<Instruction> leaving) {
        AllocationSupport machine = context.target().allocation();
        Builder builder = new Builder(function);
        for (int position = 0; position < renamed.size(); position++) {
            int number = renamed.get(position);
            Mentions register = mentions[number];
            int bytes = machine.registerBytes(number);
            Instruction first = Objects.requireNonNull(start.firstOrdinary());
            if (register.isCopyOfStandIn) {
                Instruction copy = Objects.requireNonNull(register.lastDefinition);
                register.instructions.remove(copy);
                copy.moveBefore(first);
            } else if (register.isWrittenAhead) {
                machine.copy(builder.before(first), number, register.standIn, bytes);
            }
            for (Instruction instruction : register.instructions) {
                rename(instruction, number, register.standIn);
            }
            for (int index = 0; index < leaving.size() && register.isNamedBehind; index++) {
                machine.copy(builder.before(leaving.get(index)), register.standIn, number, bytes);
            }
        }
    }

    private static void rename(Instruction instruction, int register, int standIn) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isPhysical(instruction.operand(index)) && instruction.register(index) == register) {
                instruction.setRegister(index, standIn);
            }
        }
    }
}
