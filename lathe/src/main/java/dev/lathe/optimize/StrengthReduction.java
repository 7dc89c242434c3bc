package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the addresses in a loop cost nothing, or one addition for all that move alike. It needs generic SSA, with
 * invariants hoisted.
 *
 * <p>The invariant parts of an address are summed before the loop. If the target can scale the counter, that is all.
 * If not, the addresses with one stride share a new counter of bytes; where there is only one, it becomes a counter
 * itself. Finally each counter's increment moves down to where it is needed, so that the old value is dead by then and
 * the two share a register.
 *
 * <pre>
 * %r = mul %i, %n
 * %s = add %r, %j                 %a = phi [%p + %j * 4, entry], [%b, loop]
 * %o = shl %s, 2            =>    %b = pointer_add %a, %n * 4
 * %a = pointer_add %p, %o
 * </pre>
 */
public final class StrengthReduction {
    private static final int MOST_ADDRESSES = 48;
    /** Larger loops are seldom bound by their address arithmetic, and have no registers to spare. */
    private static final int MOST_BLOCKS = 32;

    private record Address(Instruction definition, LinearForm form) {}

    private final PassContext context;
    private final Loop loop;
    private final Instruction beforeLoop;
    private final RegisterTable registers;
    private final Builder builder;
    private final BlockFrequency frequencies;
    private final Map<LinearForm.Term, Map<List<LinearForm.Term>, List<Address>>> byStride = new LinkedHashMap<>();
    private final Set<Instruction> seen = new HashSet<>();
    private final Set<LinearForm.Term> unfoldedStrides = new HashSet<>();
    private @Nullable LoopPressure pressure;

    private StrengthReduction(PassContext context, Loop loop, Block preheader) {
        this.context = context;
        this.loop = loop;
        beforeLoop = preheader.terminator();
        registers = context.function().registers();
        builder = context.newBuilder();
        frequencies = BlockFrequency.of(context.function());
    }

    public static void run(PassContext context) {
        Loops loops = Loops.of(context.function());
        for (Loop loop : loops.all()) {
            Block preheader = loop.preheader();
            if (preheader == null) {
                continue;
            }
            if (loop.isInnermost() && loop.blocks().size() <= MOST_BLOCKS) {
                new StrengthReduction(context, loop, preheader).reduce();
            }
            for (Induction counter : Induction.allOf(loop)) {
                delayIncrement(
                        counter, Objects.requireNonNull(loop.onlyBackEdge()).from(), loops);
            }
        }
    }

    private void reduce() {
        for (Block block : loop.blocks()) {
            if (frequencies.frequency(block) < frequencies.frequency(loop.header()) / 4) {
                continue;
            }
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (Motion.isLoadOrStore(cursor)) {
                    collect(cursor.source(1), cursor.type(0));
                }
            }
        }
        byStride.forEach(this::rewrite);
    }

    private void collect(Instruction address, MachineType accessed) {
        if (address.operation() != Operation.POINTER_ADD || seen.size() == MOST_ADDRESSES || !seen.add(address)) {
            return;
        }
        LinearForm form = LinearForm.of(address.result(), loop);
        if (form == null) {
            return;
        }
        if (form.stride().factor() != NO_REGISTER
                || !context.target().costs().foldsIndex(form.stride().scale(), accessed)) {
            unfoldedStrides.add(form.stride());
        } else if (form.origin().size() == 1 && form.constant() == 0) {
            return;
        }
        byStride.computeIfAbsent(form.stride(), _ -> new LinkedHashMap<>())
                .computeIfAbsent(form.origin(), _ -> new ArrayList<>())
                .add(new Address(address, form));
    }

    private void rewrite(LinearForm.Term stride, Map<List<LinearForm.Term>, List<Address>> origins) {
        int sumCount = 0;
        int mostCost = 0;
        for (Map.Entry<List<LinearForm.Term>, List<Address>> entry : origins.entrySet()) {
            sumCount += entry.getKey().size() > 1 ? 1 : 0;
            for (Address address : entry.getValue()) {
                mostCost = Math.max(mostCost, address.form.cost());
            }
        }
        boolean needsCounter = unfoldedStrides.contains(stride);
        // Sums of invariants mostly take the places of their parts, which leaves the pressure as it was.
        if (!hasRoom(
                Math.max(0, sumCount - 2) + (needsCounter && mostCost <= 2 ? 1 : 0),
                registers.type(stride.register()))) {
            return;
        }
        Induction counter = origins.values().iterator().next().getFirst().form.counter();
        if (needsCounter && origins.size() == 1) {
            origins.forEach((origin, addresses) -> {
                int start = builder.binary(Operation.POINTER_ADD, sumOf(origin), scaled(counter.start(), stride));
                replace(addresses, newCounter(counter, start, stride), NO_REGISTER, 1);
            });
            return;
        }
        int index = needsCounter ? newCounter(counter, scaled(counter.start(), stride), stride) : stride.register();
        origins.forEach(
                (origin, addresses) -> replace(addresses, sumOf(origin), index, needsCounter ? 1 : stride.scale()));
    }

    private int newCounter(Induction model, int start, LinearForm.Term stride) {
        Induction counter = model.sibling(builder, start, scaled(model.step(), stride), 0);
        return counter.phi().result();
    }

    private boolean hasRoom(int count, MachineType type) {
        if (count == 0) {
            return true;
        }
        if (pressure == null) {
            pressure = new LoopPressure(loop, frequencies, context.target().costs());
        }
        if (pressure.room(type) < count) {
            return false;
        }
        for (int added = 0; added < count; added++) {
            pressure.add(type);
        }
        return true;
    }

    /** Builds before the loop. */
    private int sumOf(List<LinearForm.Term> origin) {
        builder.before(beforeLoop);
        int sum = origin.getFirst().register();
        for (LinearForm.Term term : origin.subList(1, origin.size())) {
            sum = builder.binary(Operation.POINTER_ADD, sum, scaled(term.register(), term));
        }
        return sum;
    }

    /** Builds before the loop. */
    private int scaled(int value, LinearForm.Term term) {
        builder.before(beforeLoop);
        return times(
                term.factor() == NO_REGISTER ? value : builder.binary(Operation.MULTIPLY, value, term.factor()),
                term.scale());
    }

    private int times(int value, long wideScale) {
        long scale = Bits.signExtend(wideScale, registers.type(value).bits());
        return Bits.isPowerOfTwo(scale) && scale > 0
                ? builder.binaryWith(Operation.SHIFT_LEFT, value, Long.numberOfTrailingZeros(scale))
                : builder.binaryWith(Operation.MULTIPLY, value, scale);
    }

    private void replace(List<Address> addresses, int base, int index, long scale) {
        for (Address address : addresses) {
            builder.before(address.definition);
            int moving = index == NO_REGISTER ? base : builder.binary(Operation.POINTER_ADD, base, times(index, scale));
            registers.replaceUses(address.definition.result(), builder.offset(moving, address.form.constant()));
        }
        context.statistics().add("optimize.addresses-reduced", addresses.size());
    }

    private static void delayIncrement(Induction counter, Block latch, Loops loops) {
        Instruction increment = counter.increment();
        RegisterTable registers = increment.function().registers();
        Instruction firstUser = latch.terminator();
        for (int use = 0; use < registers.useCount(increment.result()); use++) {
            Instruction user = registers.user(increment.result(), use);
            Block where = user.useBlock(registers.useOperandIndex(increment.result(), use));
            if (where != latch && !Dominators.of(latch.function()).dominates(latch, where)) {
                return;
            }
            firstUser = !user.isPhi() && user.isIn(latch) && user.comesBefore(firstUser) ? user : firstUser;
        }
        if (loops.loopOf(latch) == loops.loopOf(counter.phi().block()) && !firstUser.has(Property.CALLS)) {
            increment.moveBefore(firstUser);
        }
    }
}
