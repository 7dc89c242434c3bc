package dev.lathe.simt;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.MemoryRange;
import dev.lathe.ir.Ordering;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.support.Bits;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Joins the loads, or the stores, of neighbouring values within a block into one access of a vector, as wide as the
 * machine allows at that alignment. It needs generic SSA. Loads move up to the first of them, and stores down to the
 * last.
 *
 * <pre>
 * %a:f32 = load %p, align 8           %v:v2f32 = load %p
 * %b:f32 = load %p+4            =>    %a = extract_lane %v, 0
 *                                     %b = extract_lane %v, 1
 * </pre>
 */
public final class WideAccesses {
    /** How many accesses wait for their neighbours at one time. */
    private static final int MOST_WAITING = 128;

    private record Access(Instruction instruction, MemoryRange range) {
        int space() {
            return instruction.access().addressSpace();
        }

        boolean isStore() {
            return instruction.operation() == Operation.STORE;
        }

        /** Whether the two could be lanes of one access. */
        boolean belongsWith(Access other) {
            return isStore() == other.isStore()
                    && range.hasOriginOf(other.range)
                    && space() == other.space()
                    && instruction.type(0).scalarBits()
                            == other.instruction.type(0).scalarBits();
        }
    }

    /** Accesses that belong together, and the stores that a later load would have to move up across to join them. */
    private record Group(List<Access> members, List<Access> passed) {}

    private final GpuTarget target;
    private final Builder builder;
    private final AliasAnalysis aliases;
    private final List<Group> open = new ArrayList<>();
    private final List<Group> closed = new ArrayList<>();
    private int waiting;

    private WideAccesses(PassContext context) {
        target = (GpuTarget) context.target();
        builder = new Builder(context.function());
        aliases = new AliasAnalysis(context.function());
    }

    /** Loads and stores take turns, so that neither moves across the other while that is moving too. */
    public static void run(PassContext context) {
        for (Operation operation : List.of(Operation.LOAD, Operation.STORE)) {
            WideAccesses pass = new WideAccesses(context);
            for (Block block : context.function().blocks()) {
                for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                    pass.visit(cursor, operation);
                }
            }
            pass.closed.forEach(group -> pass.join(group.members));
        }
    }

    private void visit(Instruction instruction, Operation joined) {
        boolean isAccess = instruction.operation() == Operation.LOAD || instruction.operation() == Operation.STORE;
        if (!isAccess || instruction.hasSideEffects()) {
            if (instruction.has(Property.OPAQUE)
                    || instruction.hasSideEffects()
                    || instruction.operation() == Operation.INLINE_ASSEMBLY) {
                closeAll();
            }
            return;
        }
        if (++waiting > MOST_WAITING) {
            closeAll();
        }
        Access access = new Access(instruction, aliases.rangeOf(instruction));
        for (int index = open.size() - 1; index >= 0; index--) {
            Group group = open.get(index);
            if (joined == Operation.STORE && conflicts(access, group.members)) {
                closed.add(open.remove(index));
            } else if (joined == Operation.LOAD && access.isStore()) {
                group.passed.add(access);
            }
        }
        if (instruction.operation() == joined && hasWholeLanes(instruction)) {
            groupFor(access).members.add(access);
        }
    }

    private void closeAll() {
        closed.addAll(open);
        open.clear();
        waiting = 0;
    }

    private static boolean hasWholeLanes(Instruction access) {
        MachineType type = access.type(0);
        return type.scalarBits() >= Byte.SIZE
                && type.scalarBits() <= Long.SIZE
                && Bits.isPowerOfTwo(type.scalarBits())
                && access.access().size() == type.bytes();
    }

    private boolean conflicts(Access access, List<Access> others) {
        for (Access other : others) {
            if (!AddressSpace.areDisjoint(access.space(), other.space())
                    && aliases.mayOverlap(access.range.untyped(), other.range)) {
                return true;
            }
        }
        return false;
    }

    private Group groupFor(Access access) {
        for (int index = 0; index < open.size(); index++) {
            Group group = open.get(index);
            if (group.members.getFirst().belongsWith(access)) {
                if (access.instruction.access().invariant() || !conflicts(access, group.passed)) {
                    return group;
                }
                closed.add(open.remove(index));
                break;
            }
        }
        open.add(new Group(new ArrayList<>(), new ArrayList<>()));
        return open.getLast();
    }

    private void join(List<Access> members) {
        members.sort(Comparator.comparingLong(access -> access.range.offset()));
        int start = 0;
        while (start < members.size()) {
            long alignment = alignmentOf(members.get(start), members);
            int end = endOfRun(
                    members, start, target.widestAccess(members.get(start).space(), alignment));
            if (end - start > 1) {
                replace(members.subList(start, end), alignment);
            }
            start = end;
        }
    }

    /** Stores only tell of each other's alignment, as loads do, because nothing between them can stop the thread. */
    private static long alignmentOf(Access access, List<Access> members) {
        long best = 1;
        for (Access member : members) {
            long distance = access.range.offset() - member.range.offset();
            best = Math.max(best, Bits.alignmentAt(member.instruction.access().alignment(), distance));
        }
        return best;
    }

    /** The end of the longest run without gaps whose size is a power of two within the limit. */
    private static int endOfRun(List<Access> members, int start, int limit) {
        int end = start + 1;
        long size = 0;
        for (int index = start; index < members.size(); index++) {
            MemoryRange range = members.get(index).range;
            if (range.offset() != members.get(start).range.offset() + size || size + range.size() > limit) {
                break;
            }
            size += range.size();
            end = Bits.isPowerOfTwo(size) ? index + 1 : end;
        }
        return end;
    }

    private void replace(List<Access> run, long alignment) {
        Access lowest = run.getFirst();
        Access anchor = lowest;
        int lanes = 0;
        boolean invariant = true;
        for (Access access : run) {
            anchor = access.instruction.comesBefore(anchor.instruction) != lowest.isStore() ? access : anchor;
            lanes += access.instruction.type(0).lanes();
            invariant &= access.instruction.access().invariant();
        }
        MachineType lane = lowest.instruction.type(0).scalar();
        MachineType type = (lane.isPointer() ? lane.asInteger() : lane).withLanes(lanes);
        MemoryAccess whole =
                new MemoryAccess(type.bytes(), alignment, lowest.space(), false, Ordering.NOT_ATOMIC, "", invariant);
        builder.before(anchor.instruction);
        int address = addressOf(lowest, anchor);
        if (lowest.isStore()) {
            builder.store(gather(run, type), address, whole);
        } else {
            scatter(builder.load(type, address, whole), run);
        }
        run.forEach(access -> access.instruction.erase());
    }

    /** The access's own address may only be computed after the anchor. */
    private int addressOf(Access access, Access anchor) {
        int address = anchor.instruction.register(1);
        Instruction sum = anchor.instruction.source(1);
        long distance = access.range.offset() - anchor.range.offset();
        if (sum.operation() == Operation.POINTER_ADD
                && builder.function().registers().isConstant(sum.register(2))) {
            distance += builder.function().registers().constantValue(sum.register(2));
            address = sum.register(1);
        }
        return builder.offset(address, distance);
    }

    private int gather(List<Access> run, MachineType type) {
        long[] lanes = new long[type.lanes()];
        int count = 0;
        for (Access access : run) {
            int value = access.instruction.register(0);
            for (int lane = 0; lane < builder.type(value).lanes(); lane++) {
                lanes[count++] = Operand.use(builder.bitcast(type.scalar(), laneOf(value, lane)));
            }
        }
        return builder.value(Operation.BUILD_VECTOR, type, 0, lanes);
    }

    private void scatter(int vector, List<Access> run) {
        int count = 0;
        for (Access access : run) {
            MachineType type = access.instruction.type(0);
            long[] lanes = new long[type.lanes()];
            for (int lane = 0; lane < lanes.length; lane++) {
                lanes[lane] = Operand.use(builder.bitcast(type.scalar(), laneOf(vector, count++)));
            }
            int value = type.isVector()
                    ? builder.value(Operation.BUILD_VECTOR, type, 0, lanes)
                    : Operand.register(lanes[0]);
            builder.function().registers().replaceUses(access.instruction.result(), value);
        }
    }

    private int laneOf(int value, int lane) {
        MachineType type = builder.type(value);
        long index = Operand.use(builder.constant(MachineType.I64, lane));
        return type.isVector()
                ? builder.value(Operation.EXTRACT_LANE, type.scalar(), 0, Operand.use(value), index)
                : value;
    }
}
