package dev.lathe.translate;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import dev.lathe.translate.Clusters.Cluster;
import dev.lathe.translate.Clusters.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces every switch with comparisons, bit tests and jump tables.
 *
 * <p>The cases are gathered into {@link Clusters}, and a binary search, balanced by probability, finds the cluster. It
 * keeps track of the values that can still arrive, and leaves out the tests that they would all pass.
 *
 * <pre>
 * switch x: 1 a, 2 b, 3 c, 4 d, 1000 e   becomes   if x &lt;=u 4: jump_table x [default a b c d]
 *                                                  else if x == 1000: e, else default
 * </pre>
 */
public final class SwitchLowering {
    /** So few clusters are tried one after the other, the likeliest first. */
    private static final int MOST_IN_A_ROW = 3;
    /** A table that starts no higher is padded down to zero, which saves a subtraction. */
    private static final int MOST_PADDING = 4;

    private static final int DEFAULT = 0;

    /** The clusters from {@code first} to before {@code end}, to be told apart in a block that only {@code low} to {@code high} reach. */
    private record Search(Block block, int first, int end, long low, long high, float defaultShare) {}

    private final PassContext context;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder builder;
    private final MachineType word;
    private final int value;
    private final Block[] targets;
    /** For each target, what its phis take from the switch. */
    private final int[][] phiInputs;

    private final float[] shares;
    private final boolean defaultIsImpossible;

    /** Whether the cases are read, and ordered, as unsigned numbers. */
    private final boolean isUnsigned;

    private SwitchLowering(PassContext context, Instruction choice) {
        this.context = context;
        function = context.function();
        registers = function.registers();
        builder = new Builder(function).before(choice);
        word = MachineType.integer(context.target().dataLayout().pointerBits(0));
        value = choice.register(0);
        Block block = choice.block();
        targets = new Block[block.successorCount()];
        phiInputs = new int[targets.length][];
        shares = new float[targets.length];
        for (int index = 0; index < targets.length; index++) {
            Edge edge = block.successorEdge(index);
            targets[index] = edge.to();
            phiInputs[index] = phiInputsOf(edge);
            shares[index] = edge.probability();
        }
        Instruction first = targets[DEFAULT].firstOrdinary();
        defaultIsImpossible = context.optimizes() && first != null && first.operation() == Operation.UNREACHABLE;
        isUnsigned = liesCloserUnsigned(choice);
    }

    /** The cases 120 to 135 of a byte are neighbours without a sign, and lie at both ends of its range with one. */
    private boolean liesCloserUnsigned(Instruction choice) {
        int bits = registers.type(value).bits();
        if (bits >= Long.SIZE) {
            return false;
        }
        long lowest = 0;
        long highest = -1;
        long lowestUnsigned = Bits.mask(bits);
        long highestUnsigned = 0;
        for (int index = 1; index < choice.operandCount(); index += 2) {
            long number = registers.constantValue(choice.register(index));
            lowest = Math.min(lowest, number);
            highest = Math.max(highest, number);
            lowestUnsigned = Math.min(lowestUnsigned, number & Bits.mask(bits));
            highestUnsigned = Math.max(highestUnsigned, number & Bits.mask(bits));
        }
        return lowest < 0 && highest >= 0 && highestUnsigned - lowestUnsigned <= highest - lowest;
    }

    public static void run(PassContext context) {
        List<Block> blocks = context.function().blocks();
        boolean changed = false;
        for (int index = 0, count = blocks.size(); index < count; index++) {
            Instruction terminator = blocks.get(index).terminator();
            if (terminator.operation() == Operation.SWITCH) {
                new SwitchLowering(context, terminator).lower(terminator);
                changed = true;
            }
        }
        if (changed) {
            ControlFlowEdits.removeUnreachableBlocks(context.function());
        }
    }

    private static int[] phiInputsOf(Edge edge) {
        IntList inputs = new IntList(0);
        for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            inputs.add(phi.phiInput(edge));
        }
        return inputs.toArray();
    }

    private void lower(Instruction choice) {
        Block block = choice.block();
        choice.erase();
        block.removeSuccessors();
        builder.atEnd(block);
        int[] caseCounts = new int[targets.length];
        for (int index = 1; index < choice.operandCount(); index += 2) {
            caseCounts[(int) choice.immediate(index + 1)]++;
        }
        boolean isWide = registers.type(value).bits() > Long.SIZE;
        Range possible = possibleValues();
        List<Range> cases = new ArrayList<>();
        for (int index = 1; index < choice.operandCount(); index += 2) {
            int target = (int) choice.immediate(index + 1);
            float share = shares[target] / caseCounts[target];
            if (isWide) {
                branchOrGoOn(builder.compare(Predicate.EQ, value, choice.register(index)), target, share);
                continue;
            }
            long number = registers.constantValue(choice.register(index));
            if (isUnsigned) {
                number &= Bits.mask(registers.type(value).bits());
            }
            if (number >= possible.low() && number <= possible.high()) {
                cases.add(new Range(number, number, target, share));
            }
        }
        boolean mayUseTables = !function.attributes().value("no-jump-tables").equals("true")
                && !(context.target() instanceof GpuTarget);
        List<Cluster> clusters = Clusters.of(cases, word.bits(), mayUseTables);
        Deque<Search> pending = new ArrayDeque<>();
        pending.add(new Search(builder.block(), 0, clusters.size(), possible.low(), possible.high(), shares[DEFAULT]));
        while (!pending.isEmpty()) {
            Search search = pending.removeLast();
            builder.atEnd(search.block());
            if (search.end() - search.first() > MOST_IN_A_ROW) {
                split(search, clusters, pending);
            } else {
                testInTurn(search, new ArrayList<>(clusters.subList(search.first(), search.end())));
            }
        }
    }

    /** The bounds of the value, as far as its definition shows them. */
    private Range possibleValues() {
        Instruction source = registers.definition(value);
        int bits = Math.min(registers.type(value).bits(), Long.SIZE);
        if (source.operation() == Operation.ZERO_EXTEND && source.type(1).bits() < bits) {
            return new Range(0, Bits.mask(source.type(1).bits()), DEFAULT, 0);
        }
        if (source.operation() == Operation.AND
                && registers.isConstant(source.register(2))
                && registers.constantValue(source.register(2)) >= 0) {
            return new Range(0, registers.constantValue(source.register(2)), DEFAULT, 0);
        }
        return isUnsigned
                ? new Range(0, Bits.mask(bits), DEFAULT, 0)
                : new Range(-1L << (bits - 1), ~(-1L << (bits - 1)), DEFAULT, 0);
    }

    /** Each cluster also counts for an equal part, which keeps the tree shallow whatever the probabilities are. */
    private void split(Search search, List<Cluster> clusters, Deque<Search> pending) {
        float total = shareOf(clusters.subList(search.first(), search.end()));
        float equalPart = Math.max(total, Float.MIN_NORMAL) / (search.end() - search.first()) / 2;
        float half = (total + equalPart * (search.end() - search.first())) / 2;
        int middle = search.first() + 1;
        float below = clusters.get(search.first()).share() + equalPart;
        while (middle < search.end() - 1 && below + (clusters.get(middle).share() + equalPart) / 2 < half) {
            below += clusters.get(middle++).share() + equalPart;
        }
        long pivot = clusters.get(middle).low();
        float defaultShare = search.defaultShare() / 2;
        Block left = function.newBlock();
        Block right = function.newBlock();
        float leftShare = shareOf(clusters.subList(search.first(), middle)) + defaultShare;
        int isBelow = compareWith(isUnsigned ? Predicate.ULT : Predicate.SLT, value, pivot);
        builder.branch(isBelow, left, right, ratio(leftShare, total + 2 * defaultShare));
        pending.add(new Search(right, middle, search.end(), pivot, search.high(), defaultShare));
        pending.add(new Search(left, search.first(), middle, search.low(), pivot - 1, defaultShare));
    }

    private static float shareOf(List<Cluster> clusters) {
        float total = 0;
        for (Cluster cluster : clusters) {
            total += cluster.share();
        }
        return total;
    }

    private static float ratio(float part, float whole) {
        return whole > 0 ? Math.clamp(part / whole, 1e-6f, 1 - 1e-6f) : 0.5f;
    }

    private void testInTurn(Search search, List<Cluster> clusters) {
        if (clusters.isEmpty()) {
            jump(DEFAULT);
            return;
        }
        boolean exhaustive = defaultIsImpossible || covers(clusters, search);
        float remaining = shareOf(clusters) + search.defaultShare();
        while (!clusters.isEmpty()) {
            Cluster cluster = removeLikeliest(clusters);
            if (clusters.isEmpty() && exhaustive) {
                dispatch(cluster, start(cluster), search.defaultShare());
                return;
            }
            long start = start(cluster);
            int within = isWithin(start, cluster.high(), search);
            Block next = clusters.isEmpty() ? null : function.newBlock();
            Block inside = cluster.kind() == Clusters.Kind.RANGE ? null : function.newBlock();
            float share = ratio(cluster.share(), remaining);
            builder.emit(Operation.BRANCH, use(within));
            addEdge(inside, cluster.ranges().getFirst().target(), share);
            addEdge(next, DEFAULT, 1 - share);
            remaining -= cluster.share();
            if (inside != null) {
                builder.atEnd(inside);
                dispatch(cluster, start, search.defaultShare() / 2);
            }
            if (next != null) {
                builder.atEnd(next);
            }
        }
    }

    /** Whether every value that can arrive lies within one of the clusters, which are in order. */
    private static boolean covers(List<Cluster> clusters, Search search) {
        long next = search.low();
        for (Cluster cluster : clusters) {
            if (cluster.low() != next) {
                return false;
            }
            next = cluster.high() + 1;
        }
        return next - 1 == search.high();
    }

    private static Cluster removeLikeliest(List<Cluster> clusters) {
        int best = 0;
        for (int index = 1; index < clusters.size(); index++) {
            best = clusters.get(index).share() > clusters.get(best).share() ? index : best;
        }
        return clusters.remove(best);
    }

    /** What is subtracted from the value to index a table or a mask. */
    private long start(Cluster cluster) {
        boolean reachesZero = cluster.kind() == Clusters.Kind.TABLE
                ? cluster.low() <= MOST_PADDING
                : cluster.kind() == Clusters.Kind.BITS && cluster.high() < word.bits();
        return cluster.low() > 0 && reachesZero && cluster.isLowest() ? 0 : cluster.low();
    }

    private int isWithin(long low, long high, Search search) {
        if (low == high) {
            return compareWith(Predicate.EQ, value, low);
        } else if (low <= search.low()) {
            return compareWith(isUnsigned ? Predicate.ULE : Predicate.SLE, value, high);
        } else if (high >= search.high()) {
            return compareWith(isUnsigned ? Predicate.UGE : Predicate.SGE, value, low);
        }
        return compareWith(Predicate.ULE, distanceFrom(low), high - low);
    }

    private int distanceFrom(long start) {
        return builder.binaryWith(Operation.ADD, value, -start);
    }

    private int compareWith(Predicate predicate, int left, long right) {
        return builder.compare(predicate, left, builder.constant(registers.type(left), right));
    }

    /** Ends the builder's block, which only values from {@code start} to the cluster's end reach. */
    private void dispatch(Cluster cluster, long start, float defaultShare) {
        switch (cluster.kind()) {
            case RANGE -> jump(cluster.ranges().getFirst().target());
            case BITS -> testBits(cluster, start, defaultShare);
            case TABLE -> jumpByTable(cluster, start, defaultShare);
        }
    }

    private void jumpByTable(Cluster cluster, long start, float defaultShare) {
        context.statistics().count("switch.tables");
        int index = builder.resize(Operation.ZERO_EXTEND, word, distanceFrom(start));
        long[] operands = new long[2 + (int) (cluster.high() - start + 1)];
        operands[0] = use(index);
        operands[1] = function.symbol(function.newLabel("table"));
        Map<Integer, Edge> edges = new HashMap<>();
        int entry = 0;
        float total = 0;
        for (Range range : cluster.ranges()) {
            int first = (int) (range.low() - start);
            if (entry < first) {
                int filler = defaultIsImpossible ? range.target() : DEFAULT;
                float share = edges.containsKey(filler) ? 0 : defaultShare;
                Arrays.fill(operands, 2 + entry, 2 + first, tableEntry(edges, filler, share));
                total += share;
            }
            entry = (int) (range.high() - start) + 1;
            Arrays.fill(operands, 2 + first, 2 + entry, tableEntry(edges, range.target(), range.share()));
            total += range.share();
        }
        Block block = builder.block();
        for (int successor = 0; successor < block.successorCount(); successor++) {
            Edge edge = block.successorEdge(successor);
            edge.setProbability(total > 0 ? edge.probability() / total : 1f / block.successorCount());
        }
        builder.emit(Operation.JUMP_TABLE, operands);
    }

    private long tableEntry(Map<Integer, Edge> edges, int target, float share) {
        Edge edge = edges.get(target);
        if (edge == null) {
            edge = addEdge(null, target, 0);
            edges.put(target, edge);
        }
        edge.setProbability(edge.probability() + share);
        return immediate(edge.successorIndex());
    }

    private void testBits(Cluster cluster, long start, float defaultShare) {
        context.statistics().count("switch.bit-tests");
        MachineType type = cluster.high() - start < Integer.SIZE ? MachineType.I32 : word;
        int position = builder.resize(Operation.ZERO_EXTEND, type, distanceFrom(start));
        long untested = Bits.mask((int) (cluster.high() - start + 1));
        float remaining = cluster.share() + defaultShare;
        List<Range> ranges = new ArrayList<>(cluster.ranges());
        while (!ranges.isEmpty()) {
            int target = ranges.getFirst().target();
            long mask = 0;
            float share = 0;
            for (Range range : ranges) {
                if (range.target() == target) {
                    mask |= Bits.mask((int) (range.high() - range.low() + 1)) << (range.low() - start);
                    share += range.share();
                }
            }
            ranges.removeIf(range -> range.target() == target);
            untested &= ~mask;
            if (ranges.isEmpty() && (untested == 0 || defaultIsImpossible)) {
                jump(target);
                return;
            }
            branchOrGoOn(isInMask(position, mask), target, ratio(share, remaining));
            remaining -= share;
        }
        jump(DEFAULT);
    }

    private int isInMask(int position, long mask) {
        if (Bits.isPowerOfTwo(mask)) {
            return compareWith(Predicate.EQ, position, Long.numberOfTrailingZeros(mask));
        }
        int bits = builder.constant(registers.type(position), mask);
        int shifted = builder.binary(Operation.LOGICAL_SHIFT_RIGHT, bits, position);
        return compareWith(Predicate.NE, builder.binaryWith(Operation.AND, shifted, 1), 0);
    }

    private void branchOrGoOn(int condition, int target, float share) {
        Block next = function.newBlock();
        builder.emit(Operation.BRANCH, use(condition));
        addEdge(null, target, share);
        addEdge(next, DEFAULT, 1 - share);
        builder.atEnd(next);
    }

    private void jump(int target) {
        builder.emit(Operation.JUMP);
        addEdge(null, target, 1);
    }

    /** Adds an edge from the builder's block to a new block if there is one, or else to a target of the switch. */
    private Edge addEdge(@Nullable Block newBlock, int target, float share) {
        if (newBlock != null) {
            return builder.block().addSuccessor(newBlock, share);
        }
        Instruction phi = targets[target].first();
        for (int input : phiInputs[target]) {
            Objects.requireNonNull(phi).addOperand(use(input));
            phi = phi.next();
        }
        return builder.block().addSuccessor(targets[target], share);
    }
}
