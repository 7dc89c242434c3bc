package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Block;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves loads up to earlier ones of their block, so that they are under way together and the wave waits once.
 *
 * <p>It needs selected SSA. A load takes along what computes its address. It stays where it is if that needs a load of
 * the cluster, or if it would pass something that may write what it reads. A cluster has a limit, since every word in
 * it is one more live register.
 *
 * <pre>
 * %a = load %p            %a = load %p
 * %x = mul %a, %a    =>   %q = add %p, %n
 * %q = add %p, %n         %b = load %q
 * %b = load %q            %x = mul %a, %a
 * </pre>
 */
final class LoadClustering {
    private static final int KERNEL_WORDS = 12;

    /** A function has to save half of the registers before it can use them. */
    private static final int FUNCTION_WORDS = 8;

    /** In instructions. */
    private static final int FARTHEST = 48;

    /** The first and the last load of the cluster, if one is open. */
    private @Nullable Instruction first;

    private @Nullable Instruction last;
    private int words;

    /** What lies between the cluster and the instruction in hand. */
    private final List<Instruction> passed = new ArrayList<>();

    private final int mostWords;

    private LoadClustering(int mostWords) {
        this.mostWords = mostWords;
    }

    static void run(PassContext context) {
        for (Block block : context.function().blocks()) {
            LoadClustering pass =
                    new LoadClustering(GpuTarget.isKernel(context.function()) ? KERNEL_WORDS : FUNCTION_WORDS);
            for (Instruction cursor = block.firstOrdinary(); cursor != null; ) {
                Instruction next = cursor.next();
                pass.visit(cursor);
                cursor = next;
            }
        }
    }

    private void visit(Instruction instruction) {
        if (instruction.hasSideEffects() || passed.size() > FARTHEST) {
            first = null;
            passed.clear();
        }
        if (!instruction.has(Property.READS_MEMORY) || instruction.hasSideEffects()) {
            passed.add(instruction);
            return;
        }
        int own = Math.ceilDiv(instruction.type(0).bits(), Banks.WORD_BITS);
        if (first == null || words + own > mostWords || !join(instruction, first)) {
            first = instruction;
            words = 0;
            passed.clear();
        }
        last = instruction;
        words += own;
    }

    private boolean join(Instruction load, Instruction start) {
        Set<Instruction> needed = new HashSet<>();
        if (!addSources(load, start, needed)) {
            return false;
        }
        Instruction position =
                Objects.requireNonNull(Objects.requireNonNull(last).next());
        for (Instruction other : passed.reversed()) {
            boolean isInTheWay = needed.contains(other)
                    ? !canMove(other, position) || !addSources(other, start, needed)
                    : mayOverwrite(other, load);
            if (isInTheWay) {
                return false;
            }
        }
        Instruction after = last;
        for (Instruction other : passed) {
            if (needed.contains(other)) {
                other.moveAfter(after);
                after = other;
            }
        }
        load.moveAfter(after);
        passed.removeAll(needed);
        return true;
    }

    /** False if one of them is a load of the cluster. */
    private static boolean addSources(Instruction user, Instruction start, Set<Instruction> needed) {
        for (int index = 0; index < user.operandCount(); index++) {
            if (Operand.isVirtualUse(user.operand(index))) {
                Instruction source = user.source(index);
                if (source.has(Property.READS_MEMORY) && source.isIn(start.block()) && !source.comesBefore(start)) {
                    return false;
                }
                needed.add(source);
            }
        }
        return true;
    }

    private static boolean canMove(Instruction instruction, Instruction position) {
        if (instruction.has(Property.READS_FLAGS) || instruction.hasSideEffects()) {
            return false;
        }
        return !instruction.has(Property.WRITES_FLAGS)
                || !(ConditionFlags.areProducedBy(instruction) || ConditionFlags.areLiveBefore(position));
    }

    private static boolean mayOverwrite(Instruction other, Instruction load) {
        if (!other.mayWriteMemory() || load.access().invariant()) {
            return false;
        }
        return !(other.attachment() instanceof MemoryAccess store
                && AddressSpace.areDisjoint(store.addressSpace(), load.access().addressSpace()));
    }
}
