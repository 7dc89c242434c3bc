package dev.lathe.simt;

import static dev.lathe.mir.Operand.use;

import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.transform.SsaUpdater;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Makes the phis of masks right for a wave whose lanes arrive at different times.
 *
 * <p>It needs a selected, structured function. A phi takes one whole register from the edge by which the wave comes,
 * but at a join the lanes that waited came by others. So each predecessor merges its input into what the earlier ones
 * left: {@code (previous & ~active) | (current & active)}. The merge is folded if either is constant or undefined, and
 * there is none where no other predecessor can have run before.
 *
 * <pre>
 * a:    lane branch -> b, join             a:    lane branch -> b, join
 * b:    jump -> join                 =>    b:    %merged = or %x, active
 * join: %m = phi [%x, a], [true, b]        join: %m = phi [%x, a], [%merged, b]
 * </pre>
 */
public final class MaskPhis {
    private final RegisterTable registers;
    private final LaneMasks machine;
    private final Builder builder;
    private final SsaUpdater updater;
    private final Reconvergence reconvergence;
    private final Loops loops;

    private MaskPhis(MachineFunction function, LaneMasks machine) {
        this.machine = machine;
        registers = function.registers();
        builder = new Builder(function);
        updater = new SsaUpdater(function);
        reconvergence = new Reconvergence(function, machine);
        loops = Loops.of(function);
    }

    public static void run(MachineFunction function, LaneMasks machine) {
        MaskPhis pass = new MaskPhis(function, machine);
        List<Instruction> phis = new ArrayList<>();
        for (Block join : pass.reconvergence.joins()) {
            for (Instruction phi = join.first(); phi != null && phi.isPhi(); phi = phi.next()) {
                if (phi.type(0) == MachineType.I1) {
                    phis.add(phi);
                }
            }
        }
        phis.forEach(pass::lower);
    }

    private void lower(Instruction phi) {
        Block join = phi.block();
        Block start = reconvergence.startOf(join);
        int undefined = registers.createLike(phi.result());
        builder.before(Reconvergence.endOf(start)).emit(Operation.UNDEFINED, Operand.define(undefined));
        updater.begin(phi.result());
        updater.define(start, undefined);

        // A merge starts as a copy of its input, so that the updater knows its register before it is folded.
        List<Instruction> merges = new ArrayList<>();
        for (int index = 1; index < phi.operandCount(); index++) {
            Block source = phi.useBlock(index);
            int merged = registers.createLike(phi.result());
            merges.add(builder.before(Reconvergence.endOf(source)).copy(merged, phi.register(index)));
            phi.setRegister(index, merged);
            updater.define(source, merged);
        }
        merges.sort(Comparator.comparingInt(merge -> loops.indexOf(merge.block())));
        for (Instruction merge : merges) {
            int previous = merge.isIn(start) ? undefined : updater.valueAtStart(merge.block());
            builder.before(merge);
            merge.setRegister(1, merge(previous, merge.register(1)));
        }
    }

    private int merge(int previous, int current) {
        Instruction before = origin(previous);
        Instruction now = origin(current);
        if (before.operation() == Operation.UNDEFINED || now.operation() == Operation.UNDEFINED) {
            return before.operation() == Operation.UNDEFINED ? current : previous;
        }
        long active = machine.activeLanes();
        LaneMasks.Bits old = machine.bitsOf(before);
        LaneMasks.Bits fresh = machine.bitsOf(now);
        if (old == fresh && (old == LaneMasks.Bits.NONE || old == LaneMasks.Bits.ALL)) {
            return current;
        } else if (fresh == LaneMasks.Bits.NONE) {
            return machine.combine(builder, LaneMasks.Logic.AND_NOT, use(previous), active);
        } else if (fresh == LaneMasks.Bits.ALL) {
            return machine.combine(builder, LaneMasks.Logic.OR, use(previous), active);
        } else if (old == LaneMasks.Bits.ALL) {
            return machine.combine(builder, LaneMasks.Logic.OR_NOT, use(current), active);
        }
        boolean isMasked = fresh == LaneMasks.Bits.ONLY_ACTIVE && now.isIn(builder.block());
        int own = isMasked ? current : machine.combine(builder, LaneMasks.Logic.AND, use(current), active);
        if (old == LaneMasks.Bits.NONE) {
            return own;
        }
        int others = machine.combine(builder, LaneMasks.Logic.AND_NOT, use(previous), active);
        return machine.combine(builder, LaneMasks.Logic.OR, use(others), use(own));
    }

    private Instruction origin(int mask) {
        Instruction definition = registers.definition(mask);
        while (definition.isCopy()) {
            definition = definition.source(1);
        }
        return definition;
    }
}
