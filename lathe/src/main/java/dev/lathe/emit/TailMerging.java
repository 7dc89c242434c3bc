package dev.lathe.emit;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Attachment;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.UnwindState;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets blocks that end in the same instructions, and go on to the same successors, share one copy of them.
 *
 * <pre>
 * a: x; y; z; jump c        a: x; jump t
 * b: w; y; z; jump c   =&gt;   b: w; jump t      t: y; z; jump c
 * </pre>
 *
 * <p>The blocks are entered, last instruction first, into a trie, so each finds its longest match among those before it
 * in the time that it takes to compare them. A path of the trie is only extended when a second block follows it.
 * Where whole blocks become one, their predecessors have equal successors in turn, so tails of several blocks merge too.
 */
final class TailMerging {
    /** The fewest instructions, a jump not counted, that are worth the jump to them. */
    private static final int LEAST_SAVED = 2;
    /** A block that runs this often for each call of its function gets no jump that it did not have. */
    private static final float HOT = 2;

    /** An instruction of some block, as the key and the value of a node in the trie. */
    private static final class Node {
        final @Nullable Node parent;
        final Instruction instruction;

        /** For a terminator, the frame in which it runs; else the frame that it changes, if it does. */
        final @Nullable UnwindState frame;

        final int hash;

        /** The instruction before it, until that has a node too. */
        @Nullable
        Instruction unentered;

        Node(@Nullable Node parent, Instruction instruction, @Nullable UnwindState frame) {
            this.parent = parent;
            this.instruction = instruction;
            this.frame = frame;
            this.unentered = instruction.previous();
            long sum = parent != null ? parent.hash : successorHash(instruction.block());
            sum = sum * 1_000_003 + instruction.opcode().id();
            for (int index = 0; index < instruction.operandCount(); index++) {
                sum = sum * 1_000_003 + instruction.operand(index);
            }
            this.hash = Long.hashCode(sum * 0x9e37_79b9_7f4a_7c15L);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Node that
                    && hash == that.hash
                    && Objects.equals(frame, that.frame)
                    && hasParent(that.parent)
                    && areEqual(instruction, that.instruction)
                    && (parent != null || haveSameSuccessors(instruction.block(), that.instruction.block()));
        }

        @SuppressWarnings("ReferenceEquality") // The trie holds one node of each value.
        private boolean hasParent(@Nullable Node node) {
            return parent == node;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private final PassContext context;
    private final UnwindStates frames;
    private final BlockFrequency frequencies;
    private final Map<Node, Node> trie = new HashMap<>();
    private final List<Block> pending = new ArrayList<>();

    /** The blocks that could have no twin when their turn came. */
    private final BitSet passedOver = new BitSet();

    private TailMerging(PassContext context) {
        this.context = context;
        this.frames = new UnwindStates(context);
        this.frequencies = BlockFrequency.of(context.function());
    }

    /** Tells whether it changed anything. It may leave blocks that only jump. */
    static boolean run(PassContext context) {
        int candidates = 0;
        for (Block block : context.function().blocks()) {
            candidates += mayHaveTwin(block) ? 1 : 0;
        }
        return candidates >= 2 && new TailMerging(context).enterAll();
    }

    /** Successors come first. The copy that stays is the first entered, and so the likeliest to fall through. */
    private boolean enterAll() {
        boolean changed = false;
        pending.addAll(Loops.of(context.function()).blocks());
        while (!pending.isEmpty()) {
            Block block = pending.removeLast();
            if (mayHaveTwin(block)) {
                changed |= enter(block);
            } else {
                passedOver.set(block.id());
            }
        }
        return changed;
    }

    private static boolean mayHaveTwin(Block block) {
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            if (edge.to().predecessorCount() < 2 || edge.kind() == Edge.Kind.INDIRECT) {
                return false;
            }
        }
        return block.successorCount() <= 2;
    }

    private boolean enter(Block block) {
        boolean isHot = frequencies.frequency(block) >= HOT;
        boolean flagsAreLive = false;
        int saved = 0;
        Node match = null;
        Node bestMatch = null;
        Instruction bestStart = null;
        for (Instruction own = block.last(); own != null && isMergeable(own); own = own.previous()) {
            match = find(match, own);
            if (match == null) {
                break;
            }
            saved += own.operation() == Operation.JUMP || own.operation() == Operation.UNREACHABLE ? 0 : 1;
            flagsAreLive = own.has(Property.READS_FLAGS) || (flagsAreLive && !own.has(Property.WRITES_FLAGS));
            boolean addsNoJump = own.previous() == null || match.instruction.previous() == null;
            boolean pays = own.previous() == null || (!isHot && saved >= (addsNoJump ? 1 : LEAST_SAVED));
            if (pays && saved > 0 && !flagsAreLive) {
                bestMatch = match;
                bestStart = own;
            }
        }
        if (bestMatch == null || bestStart == null) {
            return false;
        }
        replaceTail(bestStart, bestMatch.instruction);
        return true;
    }

    /** The node below {@code parent} of an equal instruction. If there is none, the instruction gets one. */
    private @Nullable Node find(@Nullable Node parent, Instruction instruction) {
        if (parent != null && parent.unentered != null) {
            Node sibling = nodeOf(parent, parent.unentered);
            parent.unentered = null;
            if (isMergeable(sibling.instruction)) {
                trie.put(sibling, sibling);
            }
        }
        Node node = nodeOf(parent, instruction);
        return trie.putIfAbsent(node, node);
    }

    private Node nodeOf(@Nullable Node parent, Instruction instruction) {
        boolean needsFrame = parent == null || instruction.attachment() instanceof UnwindState;
        return new Node(parent, instruction, needsFrame ? frames.before(instruction) : null);
    }

    private void replaceTail(Instruction start, Instruction twin) {
        DebugTrail.share(twin, start);
        Block shared = twin.block();
        Builder builder = new Builder(context.function());
        if (twin.previous() != null || shared == context.function().entry() || shared.isLandingPad()) {
            Block head = shared;
            shared = head.splitBefore(twin);
            builder.atEnd(head).jump(shared);
        }
        Block block = start.block();
        block.removeSuccessors();
        while (start.isPlaced()) {
            block.terminator().erase();
        }
        builder.atEnd(block).jump(shared);
        if (block.first() == block.last()) {
            bypass(block, shared);
        }
        context.statistics().count("layout.merged-tails");
    }

    /** Leads the edges into a block that has become a mere jump to its target, so that their blocks may be twins too. */
    private void bypass(Block block, Block target) {
        if (target.predecessorCount() == 2) {
            for (int index = 0; index < 2; index++) {
                Block predecessor = target.predecessor(index);
                if (passedOver.get(predecessor.id())) {
                    passedOver.clear(predecessor.id());
                    pending.add(predecessor);
                }
            }
        }
        for (int index = block.predecessorCount() - 1; index >= 0; index--) {
            if (block.predecessorEdge(index).kind() == Edge.Kind.NORMAL) {
                block.predecessorEdge(index).redirect(target);
            }
        }
    }

    private static boolean isMergeable(Instruction instruction) {
        Attachment attachment = instruction.attachment();
        if (attachment instanceof CallSite call) {
            return !call.attributes().has("nomerge") && !call.attributes().has("returns_twice");
        }
        return (attachment == null || attachment instanceof MemoryAccess || attachment instanceof UnwindState)
                && instruction.operation() != Operation.PARAMETERS
                && instruction.operation() != Operation.LANDING_PAD
                && instruction.operation() != Operation.INLINE_ASSEMBLY;
    }

    /** What is known of an access must hold on both ways, since a target may still merge accesses by it. */
    private static boolean areEqual(Instruction one, Instruction other) {
        if (one.opcode() != other.opcode()
                || one.isTerminator() != other.isTerminator()
                || !Arrays.equals(one.operands(), other.operands())) {
            return false;
        }
        if (one.attachment() instanceof CallSite call) {
            return other.attachment() instanceof CallSite twin
                    && call.clobbers().equals(twin.clobbers())
                    && call.attributes().has("nounwind") == twin.attributes().has("nounwind")
                    && call.attributes().has("nocf_check") == twin.attributes().has("nocf_check");
        }
        if (one.attachment() instanceof UnwindState state) {
            return state.equals(other.attachment());
        }
        return Objects.equals(one.attachment(), other.attachment());
    }

    private static int successorHash(Block block) {
        int hash = 0;
        for (int index = 0; index < block.successorCount(); index++) {
            hash = hash * 31 + block.successor(index).id();
        }
        return hash;
    }

    private static boolean haveSameSuccessors(Block one, Block other) {
        boolean same = one.successorCount() == other.successorCount();
        for (int index = 0; same && index < one.successorCount(); index++) {
            same = one.successor(index) == other.successor(index);
        }
        return same;
    }
}
