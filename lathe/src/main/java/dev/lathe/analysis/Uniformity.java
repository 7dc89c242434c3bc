package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells which values and branches may differ between the threads of a wave. It needs SSA, and works in every stage.
 *
 * <p>Divergence starts at what is each thread's own, such as its id, and spreads in three ways:
 *
 * <ul>
 *   <li><b>Data:</b> to the results of whatever uses a divergent value.
 *   <li><b>Sync:</b> from a divergent branch to the phis at which its ways meet again, which {@link Joins} finds.
 *   <li><b>Time:</b> where threads leave a loop after different numbers of trips, to whatever uses one of the loop's
 *       values after it. The value itself stays uniform among the threads that are still in the loop.
 * </ul>
 *
 * <pre>
 * loop: %i = phi [0, entry], [%next, loop]     uniform
 *       %next = add %i, 1                      uniform
 *       %more = icmp %next, %id, ult           divergent by data
 *       branch %more -> loop, done
 * done: %twice = add %next, %next              divergent by time
 * </pre>
 *
 * <p>Threads are taken to run together again as early as they can. In an irreducible loop that threads enter or go round
 * apart, that says nothing about which of them meet, so all that such a loop computes is divergent.
 */
public final class Uniformity {
    private final GpuTarget target;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Loops loops;
    private final Joins joins;

    private final BitSet divergentRegisters = new BitSet();
    private final BitSet divergentBranches = new BitSet();
    private final BitSet divergentJoins = new BitSet();
    private final BitSet divergentExits = new BitSet();
    private final BitSet scatteredLoops = new BitSet();

    private final IntList pendingRegisters = new IntList();
    private final List<Block> pendingBranches = new ArrayList<>();
    private final List<Loop> pendingLoops = new ArrayList<>();

    private Uniformity(MachineFunction function, GpuTarget target) {
        this.target = target;
        this.function = function;
        registers = function.registers();
        loops = Loops.of(function);
        joins = new Joins(function, this);
    }

    /** The answers hold until the control flow changes. A register that is made later counts as uniform. */
    public static Uniformity of(MachineFunction function, GpuTarget target) {
        Uniformity uniformity = new Uniformity(function, target);
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (uniformity.divergenceOf(cursor) == GpuTarget.Divergence.ALWAYS) {
                    uniformity.diverge(cursor);
                }
            }
        }
        uniformity.propagate();
        return uniformity;
    }

    /** Whether the threads that compute a register together may get different values. */
    public boolean isDivergent(int register) {
        return divergentRegisters.get(register);
    }

    /** Whether the threads that reach a block's end together may go different ways. */
    public boolean hasDivergentBranch(Block block) {
        return divergentBranches.get(block.id());
    }

    /** Whether threads that parted at a divergent branch may arrive at a block by different edges. */
    public boolean isDivergentJoin(Block block) {
        return divergentJoins.get(block.id());
    }

    /** Whether threads that entered a loop together may leave it at different times. */
    public boolean hasDivergentExit(Loop loop) {
        return divergentExits.get(loop.id());
    }

    /** Whether the threads see different values in a virtual register operand: it is divergent, or left such a loop. */
    public boolean isDivergentUse(Instruction user, int operandIndex) {
        int register = user.register(operandIndex);
        if (isDivergent(register) || registers.isLeaf(register)) {
            return isDivergent(register);
        }
        Loop loop = loops.loopOf(registers.definition(register).block());
        for (; loop != null && !loop.contains(user.block()); loop = loop.parent()) {
            if (hasDivergentExit(loop)) {
                return true;
            }
        }
        return false;
    }

    private GpuTarget.Divergence divergenceOf(Instruction instruction) {
        return switch (instruction.operation()) {
            case INTRINSIC, TARGET -> target.divergenceOf(instruction);
            case PARAMETERS ->
                GpuTarget.isKernel(function) ? target.divergenceOf(instruction) : GpuTarget.Divergence.ALWAYS;
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD -> {
                // One private address is another place in each thread.
                int space = instruction.access().addressSpace();
                boolean mayBePrivate = space == AddressSpace.PRIVATE || space == AddressSpace.GENERIC;
                yield mayBePrivate ? GpuTarget.Divergence.ALWAYS : GpuTarget.Divergence.LIKE_OPERANDS;
            }
            case CALL, INLINE_ASSEMBLY, ATOMIC_UPDATE, COMPARE_EXCHANGE, VARIADIC_ARGUMENT ->
                GpuTarget.Divergence.ALWAYS;
            default -> GpuTarget.Divergence.LIKE_OPERANDS;
        };
    }

    private void propagate() {
        while (!pendingRegisters.isEmpty() || !pendingLoops.isEmpty() || !pendingBranches.isEmpty()) {
            if (!pendingRegisters.isEmpty()) {
                affectUsers(pendingRegisters.removeLast(), null);
            } else if (!pendingLoops.isEmpty()) {
                affectUsersAfter(pendingLoops.removeLast());
            } else {
                joins.followBranch(pendingBranches.removeLast());
            }
        }
    }

    private void affectUsers(int register, @Nullable Loop spared) {
        for (int use = 0; use < registers.useCount(register); use++) {
            Instruction user = registers.user(register, use);
            if ((spared == null || !spared.contains(user.block()))
                    && divergenceOf(user) != GpuTarget.Divergence.NEVER) {
                diverge(user);
            }
        }
    }

    private void affectUsersAfter(Loop loop) {
        for (Block block : loop.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                for (int index = 0; index < cursor.operandCount(); index++) {
                    if (Operand.isVirtualDefinition(cursor.operand(index)) && !isDivergent(cursor.register(index))) {
                        affectUsers(cursor.register(index), loop);
                    }
                }
            }
        }
        joins.followExits(loop);
    }

    private void diverge(Instruction instruction) {
        Block block = instruction.block();
        if (instruction.isTerminator() && block.successorCount() > 1 && !hasDivergentBranch(block)) {
            divergentBranches.set(block.id());
            pendingBranches.add(block);
        }
        int definitions = instruction.isPhi() ? 1 : instruction.operandCount();
        for (int index = 0; index < definitions; index++) {
            if (Operand.isVirtualDefinition(instruction.operand(index)) && !isDivergent(instruction.register(index))) {
                divergentRegisters.set(instruction.register(index));
                pendingRegisters.add(instruction.register(index));
            }
        }
    }

    void noteJoin(Block block) {
        if (isDivergentJoin(block)) {
            return;
        }
        divergentJoins.set(block.id());
        for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            if (!hasOneInput(phi)) {
                diverge(phi);
            }
        }
    }

    private static boolean hasOneInput(Instruction phi) {
        for (int index = 2; index < phi.operandCount(); index++) {
            if (phi.operand(index) != phi.operand(1)) {
                return false;
            }
        }
        return true;
    }

    void noteDivergentExit(Loop loop) {
        if (!hasDivergentExit(loop)) {
            divergentExits.set(loop.id());
            pendingLoops.add(loop);
        }
    }

    /** Gives up on an irreducible loop. */
    void noteScattered(Loop loop) {
        if (scatteredLoops.get(loop.id())) {
            return;
        }
        scatteredLoops.set(loop.id());
        noteDivergentExit(loop);
        for (Block block : loop.blocks()) {
            divergentJoins.set(block.id());
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                diverge(cursor);
            }
        }
    }
}
