package dev.lathe.translate.gc;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.StackMapSite;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;

/**
 * Completes the statepoints that calls have been turned into.
 *
 * <p>It needs a function as translation leaves it. Afterwards no register holds a reference across a statepoint: each
 * one that is live lies in its home, which the statepoint records together with that of its base.
 *
 * <pre>
 * %p = pointer_add %a, 8          store %a, #0
 * stack_map statepoint @f    =&gt;   %p = pointer_add %a, 8
 * %v = load %p                    store %p, #1
 *                                 stack_map statepoint @f, (#0, #1), (#0, #0)
 *                                 %q = load #1
 *                                 %v = load %q
 * </pre>
 */
public final class ReferenceRelocation {
    private static final IntList NO_RECORDERS = new IntList(0);

    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder builder;
    private final Homes homes;
    private final List<MapDraft> statepoints = new ArrayList<>();

    /** Of the references that cross a statepoint. */
    private final List<ReferenceLife> lives = new ArrayList<>();

    private final Map<Integer, Integer> baseOf = new HashMap<>();

    private ReferenceRelocation(MachineFunction function, MachineType addressType, List<MapDraft> drafts) {
        this.function = function;
        registers = function.registers();
        builder = new Builder(function);
        homes = new Homes(builder, addressType);
        Map<Instruction, MapDraft> byInstruction = new HashMap<>();
        drafts.forEach(draft -> byInstruction.put(draft.instruction(), draft));
        for (Instruction site : StackMapSite.allIn(function)) {
            MapDraft draft = byInstruction.get(site);
            if (draft != null) {
                statepoints.add(draft);
            }
        }
    }

    public static void run(
            MachineFunction function, MachineType addressType, List<MapDraft> statepoints, StackRoots roots) {
        new ReferenceRelocation(function, addressType, statepoints).relocate(roots);
    }

    private void relocate(StackRoots roots) {
        HeapAssumptions.drop(builder, roots);
        IntList references = references();
        BasePointers bases = new BasePointers(registers, references);
        checkStores(references, roots, bases);
        findBases(references, bases);
        findLives(bases);
        Map<Integer, Integer> homeOf = assignHomes();
        HomeAccesses accesses = new HomeAccesses(builder, homes, statepoints);
        for (ReferenceLife life : lives) {
            int home = Objects.requireNonNull(homeOf.get(life.value()));
            int baseHome = Objects.requireNonNull(homeOf.get(baseOf.getOrDefault(life.value(), life.value())));
            accesses.insert(life, home);
            for (int index = 0; index < life.statepoints().size(); index++) {
                statepoints.get(life.statepoints().get(index)).addPair(registers.type(life.value()), baseHome, home);
            }
        }
        roots.report(builder.at(function.entry(), function.entry().firstOrdinary()), homes, statepoints);
    }

    private IntList references() {
        IntList references = new IntList();
        for (int value = 1; value < registers.limit(); value++) {
            if (Homes.isReference(registers.type(value)) && registers.isDefined(value) && !registers.isLeaf(value)) {
                references.add(value);
            }
        }
        return references;
    }

    private void checkStores(IntList references, StackRoots roots, BasePointers bases) {
        for (int value : references.toArray()) {
            for (int use = 0; use < registers.useCount(value); use++) {
                Instruction user = registers.user(value, use);
                if (user.operation() == Operation.STORE && registers.useOperandIndex(value, use) == 0) {
                    roots.check(user, bases);
                }
            }
        }
    }

    /** Only a derived reference that crosses a statepoint needs its base, which may take instructions to find. */
    private void findBases(IntList references, BasePointers bases) {
        ReferenceLiveness liveness = new ReferenceLiveness(function, statepoints);
        IntList crossing = new IntList();
        for (int value : references.toArray()) {
            if (bases.isDerived(value)
                    && !liveness.lifeOf(value, NO_RECORDERS).statepoints().isEmpty()) {
                crossing.add(value);
            }
        }
        int[] found = bases.basesOf(crossing.toArray());
        for (int index = 0; index < found.length; index++) {
            // What is derived from null or from a global never moves.
            if (!registers.isLeaf(found[index])) {
                baseOf.put(crossing.get(index), found[index]);
            }
        }
    }

    /** The derived references go first, since each keeps its base alive wherever it is recorded. */
    private void findLives(BasePointers bases) {
        ReferenceLiveness liveness = new ReferenceLiveness(function, statepoints);
        Map<Integer, IntList> recorders = new HashMap<>();
        int[] references = references().toArray();
        for (int value : references) {
            if (baseOf.containsKey(value)) {
                ReferenceLife life = liveness.lifeOf(value, NO_RECORDERS);
                lives.add(life);
                IntList ofBase = recorders.computeIfAbsent(baseOf.get(value), _ -> new IntList());
                for (int statepoint : life.statepoints().toArray()) {
                    ofBase.add(statepoint);
                }
            }
        }
        for (int value : references) {
            ReferenceLife life =
                    bases.isDerived(value) ? null : liveness.lifeOf(value, recorders.getOrDefault(value, NO_RECORDERS));
            if (life != null && !life.statepoints().isEmpty()) {
                lives.add(life);
            }
        }
    }

    /** A linear scan: references of one type share a home if one has ended before the other begins. */
    private Map<Integer, Integer> assignHomes() {
        List<ReferenceLife> byStart = new ArrayList<>(lives);
        byStart.sort(Comparator.comparingInt(ReferenceLife::first));
        Map<MachineType, PriorityQueue<ReferenceLife>> occupants = new HashMap<>();
        Map<Integer, Integer> homeOf = new HashMap<>();
        for (ReferenceLife life : byStart) {
            MachineType type = registers.type(life.value());
            PriorityQueue<ReferenceLife> byEnd = occupants.computeIfAbsent(
                    type, _ -> new PriorityQueue<>(Comparator.comparingInt(ReferenceLife::last)));
            boolean inherits = !byEnd.isEmpty() && byEnd.element().last() < life.first();
            homeOf.put(
                    life.value(), inherits ? homeOf.get(byEnd.remove().value()) : Integer.valueOf(homes.create(type)));
            byEnd.add(life);
        }
        return homeOf;
    }
}
