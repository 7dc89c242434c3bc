package dev.lathe.frame;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Finds the objects that may share their room because their lifetime markers never have them alive together.
 *
 * <p>An object may be alive wherever a path leads from one of its starts without passing one of its ends. Two objects
 * conflict if one starts where the other may be alive. An object without a start is alive throughout.
 */
final class SlotSharing {
    /** Only this many objects take part, the largest, which keeps the sets small. */
    private static final int CANDIDATE_LIMIT = 512;

    private static final int NO_CANDIDATE = -1;

    private final MachineFunction function;
    private final List<FrameObject> candidates = new ArrayList<>();
    private final int[] candidateOf;
    private final List<List<Instruction>> markersByBlock;
    private final List<BitSet> conflicts = new ArrayList<>();

    private SlotSharing(MachineFunction function) {
        this.function = function;
        this.candidateOf = new int[function.frame().objects().size()];
        this.markersByBlock = new ArrayList<>(Collections.nCopies(function.blockIdLimit(), List.of()));
    }

    /** Groups of two or more objects, each of which can live in one slot; the largest object comes first. */
    static List<List<FrameObject>> groups(MachineFunction function, FrameUsage usage) {
        if (usage.markers().size() < 2 || function.frame().needs(Frame.Need.RETURNS_TWICE)) {
            return List.of();
        }
        SlotSharing sharing = new SlotSharing(function);
        sharing.chooseCandidates(usage);
        if (sharing.candidates.size() < 2) {
            return List.of();
        }
        sharing.sortMarkersByBlock(usage);
        sharing.findConflicts();
        return sharing.colour();
    }

    private void chooseCandidates(FrameUsage usage) {
        BitSet seen = new BitSet();
        for (Instruction marker : usage.markers()) {
            FrameObject object = marker.frameObject(0);
            boolean qualifies = marker.operation() == Operation.LIFETIME_START
                    && object.kind() == FrameObject.Kind.LOCAL
                    && usage.referenceCount(object) > 0;
            if (qualifies && !seen.get(object.id())) {
                seen.set(object.id());
                candidates.add(object);
            }
        }
        candidates.sort((one, other) -> Long.compare(other.size(), one.size()));
        if (candidates.size() > CANDIDATE_LIMIT) {
            candidates.subList(CANDIDATE_LIMIT, candidates.size()).clear();
        }
        Arrays.fill(candidateOf, NO_CANDIDATE);
        for (int index = 0; index < candidates.size(); index++) {
            candidateOf[candidates.get(index).id()] = index;
            conflicts.add(new BitSet());
        }
    }

    private void sortMarkersByBlock(FrameUsage usage) {
        for (Instruction marker : usage.markers()) {
            if (candidateOf[marker.frameObject(0).id()] != NO_CANDIDATE) {
                int block = marker.block().id();
                if (markersByBlock.get(block).isEmpty()) {
                    markersByBlock.set(block, new ArrayList<>());
                }
                markersByBlock.get(block).add(marker);
            }
        }
    }

    /** The sets only grow, so conflicts that an early round notes hold in the end too. */
    private void findConflicts() {
        List<Block> order = BlockOrder.of(function).blocks();
        BitSet[] aliveAtEnd = new BitSet[function.blockIdLimit()];
        BitSet alive = new BitSet();
        boolean changed = true;
        while (changed) {
            changed = false;
            for (Block block : order) {
                alive.clear();
                for (int index = 0; index < block.predecessorCount(); index++) {
                    BitSet arriving = aliveAtEnd[block.predecessor(index).id()];
                    if (arriving != null) {
                        alive.or(arriving);
                    }
                }
                passMarkers(block, alive);
                if (!alive.isEmpty() && !alive.equals(aliveAtEnd[block.id()])) {
                    aliveAtEnd[block.id()] = (BitSet) alive.clone();
                    changed |= leadsBack(block);
                }
            }
        }
    }

    private boolean leadsBack(Block block) {
        for (int index = 0; index < block.successorCount(); index++) {
            if (BlockOrder.of(function).isRetreating(block.successorEdge(index))) {
                return true;
            }
        }
        return false;
    }

    private void passMarkers(Block block, BitSet alive) {
        for (Instruction marker : markersByBlock.get(block.id())) {
            int candidate = candidateOf[marker.frameObject(0).id()];
            boolean starts = marker.operation() == Operation.LIFETIME_START;
            if (starts) {
                conflicts.get(candidate).or(alive);
            }
            alive.set(candidate, starts);
        }
    }

    private List<List<FrameObject>> colour() {
        List<List<FrameObject>> groups = new ArrayList<>();
        BitSet grouped = new BitSet();
        for (int first = 0; first < candidates.size(); first = grouped.nextClearBit(first + 1)) {
            List<FrameObject> group = new ArrayList<>();
            BitSet members = new BitSet();
            BitSet excluded = new BitSet();
            for (int next = first; next < candidates.size(); next = grouped.nextClearBit(next + 1)) {
                if (!excluded.get(next) && !conflicts.get(next).intersects(members)) {
                    group.add(candidates.get(next));
                    members.set(next);
                    grouped.set(next);
                    excluded.or(conflicts.get(next));
                }
            }
            if (group.size() > 1) {
                groups.add(group);
            }
        }
        return groups;
    }
}
