package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.support.IntList;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps spilled scalar registers, and those that a function must preserve, in the lanes of vector registers that the
 * allocator has not used. Should those run out, the rest goes through one lane to the stack.
 *
 * <p>It needs allocated registers and no frame yet. A function saves such a vector register in all lanes, since its
 * caller may have values in the inactive ones.
 *
 * <pre>
 * spill s[4:5] to #0     =>    v_writelane v9, s4, 0; v_writelane v9, s5, 1
 * s8 = reload #1               s8 = v_readlane v9, 2
 * </pre>
 */
final class ScalarSpills {
    private final MachineFunction function;
    private final Chip chip;
    private final Builder builder;
    private final List<Instruction> moves = new ArrayList<>();

    /** For each slot, its first word among all that are spilled. */
    private final IdentityHashMap<FrameObject, Integer> positions = new IdentityHashMap<>();

    private final IntList holders = new IntList();
    private int wordCount;

    /** How many words lie in lanes. If that is not all, the next lane is the way to the stack. */
    private int inLanes;

    private @Nullable FrameObject overflow;

    private ScalarSpills(PassContext context) {
        function = context.function();
        chip = AmdgpuTarget.chipOf(context);
        builder = new Builder(function);
    }

    static void run(PassContext context) {
        ScalarSpills pass = new ScalarSpills(context);
        boolean isKernel = GpuTarget.isKernel(context.function());
        if (!isKernel) {
            pass.preserveForCaller();
        }
        pass.collect();
        if (pass.wordCount > 0) {
            pass.chooseHolders();
            pass.moves.forEach(pass::lower);
            if (!isKernel) {
                pass.saveHolders();
            }
            context.statistics().add("amdgpu.spilled-scalars", pass.wordCount);
        }
    }

    private Instruction start() {
        return Objects.requireNonNull(function.entry().firstOrdinary());
    }

    private List<Instruction> returns() {
        return function.blocks().stream()
                .map(Block::terminator)
                .filter(end -> end.has(Property.RETURNS))
                .toList();
    }

    private void preserveForCaller() {
        BitSet used = Banks.usedWords(function);
        boolean hasFramePointer = AmdgpuFrameLowering.hasFramePointer(function);
        for (int number = 0; number < AmdgpuRegisters.SCALAR32.size(); number++) {
            int word = Banks.scalar(number);
            if ((used.get(number) && AmdgpuCallingConventions.isPreserved(word))
                    || (hasFramePointer && word == AmdgpuFrameLowering.CALLERS_FRAME)) {
                long slot = newSlot(Banks.WORD_BYTES);
                builder.before(start()).emit(SPILL_SCALARS, physical(word), slot);
                returns().forEach(exit -> builder.before(exit).emit(RELOAD_SCALARS, physical(word), slot));
            }
        }
    }

    private long newSlot(int bytes) {
        return Operand.frame(function.frame().create(FrameObject.Kind.SPILL, bytes, Banks.WORD_BYTES), 0);
    }

    private void collect() {
        for (Instruction move : AllInstructions.of(function)) {
            if (move.opcode() == SPILL_SCALARS || move.opcode() == RELOAD_SCALARS) {
                moves.add(move);
                FrameObject slot = move.frameObject(1);
                if (positions.putIfAbsent(slot, wordCount) == null) {
                    wordCount += (int) slot.size() / Banks.WORD_BYTES;
                }
            }
        }
    }

    private void chooseHolders() {
        BitSet used = Banks.usedWords(function);
        boolean calls = AmdgpuFrameLowering.makesCalls(function);
        int limit = RegisterBudget.of(function, chip).vectors();
        for (int number = 0; number < limit && holders.size() * chip.waveSize() < wordCount; number++) {
            int vector = Banks.vector(number);
            if (!used.get(Banks.FIRST_VECTOR + number) && (!calls || AmdgpuCallingConventions.isPreserved(vector))) {
                holders.add(vector);
            }
        }
        int lanes = holders.size() * chip.waveSize();
        inLanes = lanes >= wordCount ? wordCount : lanes - 1;
        if (inLanes < wordCount) {
            overflow = function.frame().objectOf(newSlot((wordCount - inLanes) * Banks.WORD_BYTES));
        }
    }

    private void lower(Instruction move) {
        builder.before(move);
        int first = Objects.requireNonNull(positions.get(move.frameObject(1)));
        for (int index = 0; index < Banks.wordCount(move.register(0)); index++) {
            int position = Math.min(first + index, inLanes);
            long holder = physical(holders.get(position / chip.waveSize()));
            long lane = immediate(position % chip.waveSize());
            long word = physical(Banks.word(move.register(0), index));
            if (move.opcode() == SPILL_SCALARS) {
                builder.emit(V_WRITELANE_B32, holder, word, lane);
                passToStack(first + index, true);
            } else {
                passToStack(first + index, false);
                builder.emit(V_READLANE_B32, word, holder, lane);
            }
        }
        move.erase();
    }

    /** The way to the stack is the last lane of the last holder. */
    private void passToStack(int position, boolean stores) {
        if (overflow != null && position >= inLanes) {
            long place = Operand.frame(overflow, (position - inLanes) * Banks.WORD_BYTES);
            transfer(holders.last(), place, stores, chip.isWave32() ? Integer.MIN_VALUE : Long.MIN_VALUE);
        }
    }

    /** The first goes ahead of every spill into it, and the second behind every reload. */
    private void saveHolders() {
        for (int index = 0; index < holders.size(); index++) {
            int holder = holders.get(index);
            long slot = newSlot(Banks.WORD_BYTES);
            builder.before(start());
            transfer(holder, slot, true, -1);
            for (Instruction exit : returns()) {
                builder.before(exit);
                transfer(holder, slot, false, -1);
            }
        }
    }

    /** Stores or loads some lanes of a register, whichever are active. */
    private void transfer(int vector, long place, boolean stores, long lanes) {
        long exec = physical(chip.exec());
        long saved = physical(AmdgpuFrameLowering.savedExec(chip));
        builder.emit(MOVE_TO_SCALARS, saved, exec);
        builder.emit(MOVE_TO_SCALARS, exec, function.immediate(lanes));
        if (stores) {
            AmdgpuAllocationSupport.storeVectors(builder, place, vector);
        } else {
            AmdgpuAllocationSupport.loadVectors(builder, vector, place);
        }
        builder.emit(MOVE_TO_SCALARS, exec, saved);
    }
}
