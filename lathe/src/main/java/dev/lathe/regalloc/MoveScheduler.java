package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterFile;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts simultaneous moves in an order in which they can run one by one, and replaces those that no instruction can do.
 *
 * <p>A move runs once no other still has to read its destination. What is then left are cycles, each broken by parking one
 * value in a spare register or a slot. A move from memory to memory passes through a spare register, and borrows one if
 * there is none.
 */
final class MoveScheduler {
    private final Allocation allocation;
    private final Timeline timeline;
    private final RegisterFile file;
    private final Frame frame;
    private final AllocationSupport support;
    private final Occupancy occupancy;
    private final Preferences preferences;

    /** For each register unit, and then for each frame object: how many moves wait to read it, and which to write it. */
    private int[] readers;

    private @Nullable Move[] writers;
    private final List<FrameObject> spareSlots = new ArrayList<>();
    private final List<Move> waiting = new ArrayList<>();
    private final List<Move> ready = new ArrayList<>();
    private final int[] slotKey = new int[1];

    /** The position that follows the moves; what is live there is not spare. */
    private int position;

    /** The last block into which an edge's moves were hoisted; those of another edge might undo them. */
    private int hoisted = -1;

    private @Nullable Move first;
    private @Nullable Move last;

    private MoveScheduler(PassContext context, Allocation allocation, Occupancy occupancy, Preferences preferences) {
        this.allocation = allocation;
        this.timeline = allocation.timeline();
        this.file = context.function().registers().file();
        this.frame = context.function().frame();
        this.support = context.target().allocation();
        this.occupancy = occupancy;
        this.preferences = preferences;
        readers = new int[file.unitCount() + frame.objects().size()];
        writers = new Move[readers.length];
    }

    static void run(PassContext context, Allocation allocation, Occupancy occupancy, Preferences preferences) {
        MoveScheduler scheduler = new MoveScheduler(context, allocation, occupancy, preferences);
        Timeline timeline = allocation.timeline();
        for (int position = 0; position < timeline.limit(); position += Timeline.STEP) {
            scheduler.scheduleAt(position);
            scheduler.scheduleAt(position + Timeline.AFTER);
        }
        for (int index = 0; index < timeline.blockCount(); index++) {
            Block block = timeline.block(index);
            for (int successor = 0; successor < block.successorCount(); successor++) {
                Edge edge = block.successorEdge(successor);
                Move moves = allocation.movesOn(edge);
                if (moves != null) {
                    allocation.setMovesOn(edge, scheduler.schedule(moves, timeline.arrival(edge)));
                    scheduler.hoistIfCheaper(edge);
                }
            }
        }
    }

    private void scheduleAt(int boundary) {
        Move moves = allocation.movesAt(boundary);
        if (moves != null) {
            allocation.setMovesAt(boundary, schedule(moves, boundary));
        }
    }

    private @Nullable Move schedule(Move moves, int following) {
        if (moves.next == null && isDirect(moves) && !Location.overlap(file, moves.source, moves.destination)) {
            return moves;
        }
        position = following;
        first = null;
        last = null;
        waiting.clear();
        for (Move move = moves; move != null; move = move.next) {
            enlist(move);
        }
        // Stores go first, while the registers that later moves fill are still spare.
        enqueueUnblocked(true);
        enqueueUnblocked(false);
        runReady();
        for (int index = 0; index < waiting.size(); index++) {
            Move move = waiting.get(index);
            if (isPending(move) && move.source != Location.NOWHERE) {
                park(move);
                runReady();
            }
        }
        return first;
    }

    private int[] keys(int location) {
        if (!Location.isSlot(location)) {
            return file.units(location);
        }
        slotKey[0] = file.unitCount() + Location.slotId(location);
        return slotKey;
    }

    /** A value may go to a register both because its variable moves there and because an operand is fixed to it. */
    private void enlist(Move move) {
        if (writers[keys(move.destination)[0]] != null) {
            return;
        }
        waiting.add(move);
        for (int key : keys(move.destination)) {
            writers[key] = move;
        }
        for (int key : keys(move.source)) {
            readers[key]++;
        }
    }

    private void enqueueUnblocked(boolean toSlots) {
        for (Move move : waiting) {
            if (Location.isSlot(move.destination) == toSlots && !isRead(move.destination)) {
                ready.add(move);
            }
        }
    }

    private boolean isPending(Move move) {
        return writers[keys(move.destination)[0]] == move;
    }

    private boolean isRead(int location) {
        for (int key : keys(location)) {
            if (readers[key] > 0) {
                return true;
            }
        }
        return false;
    }

    private void runReady() {
        for (int index = 0; index < ready.size(); index++) {
            Move move = ready.get(index);
            if (isPending(move)) {
                emit(move.between(move.destination, move.source));
                for (int key : keys(move.destination)) {
                    writers[key] = null;
                }
                stopReading(move.source);
            }
        }
        ready.clear();
    }

    private void stopReading(int location) {
        for (int key : keys(location)) {
            Move writer = writers[key];
            if (--readers[key] == 0 && writer != null && !isRead(writer.destination)) {
                ready.add(writer);
            }
        }
    }

    private void park(Move move) {
        int parking = spareRegister(move.registerClass, false);
        if (parking == Operand.NO_REGISTER) {
            boolean fromSlot = Location.isSlot(move.source);
            parking =
                    spareSlot(fromSlot ? (int) Location.slot(frame, move.source).size() : move.bytes);
        }
        int source = move.source;
        emit(move.between(parking, source));
        move.source = parking;
        for (int key : keys(parking)) {
            readers[key]++;
        }
        stopReading(source);
    }

    /** A register that holds nothing of value. One that is only needed {@code briefly} may be a later move's destination. */
    private int spareRegister(RegisterClass registerClass, boolean briefly) {
        for (int register : preferences.order(registerClass)) {
            if (!isRead(register)
                    && !occupancy.isUnsaved(register)
                    && (!occupancy.isBusy(register, position, position + 1) || (briefly && awaitsMoves(register)))) {
                return register;
            }
        }
        return Operand.NO_REGISTER;
    }

    private boolean awaitsMoves(int register) {
        for (int unit : file.units(register)) {
            if (writers[unit] == null) {
                return false;
            }
        }
        return true;
    }

    private int spareSlot(int bytes) {
        int size = SpillSlots.sizeFor(bytes);
        for (FrameObject slot : spareSlots) {
            int location = Location.of(slot);
            if (slot.size() == size && !isRead(location)) {
                return location;
            }
        }
        spareSlots.add(SpillSlots.create(frame, size));
        readers = Arrays.copyOf(readers, file.unitCount() + frame.objects().size());
        writers = Arrays.copyOf(writers, readers.length);
        return Location.of(spareSlots.getLast());
    }

    private boolean isDirect(Move move) {
        Instruction recipe = move.recipe;
        if (recipe == null) {
            return Location.isRegister(move.source) || Location.isRegister(move.destination);
        }
        if (!move.takesCode()) {
            return true;
        }
        if (Location.isSlot(move.destination)) {
            return support.canFoldSlot(
                    recipe, 0, (int) Location.slot(frame, move.destination).size());
        }
        RegisterClass allowed = recipe.opcode().operands().getFirst().registerClass();
        return allowed == null || allowed.contains(move.destination);
    }

    private void emit(Move move) {
        if (isDirect(move)) {
            append(move);
            return;
        }
        int spare = spareRegister(move.registerClass, true);
        if (spare != Operand.NO_REGISTER && !Location.overlap(file, spare, move.destination)) {
            append(move.between(spare, move.source));
            append(move.between(move.destination, spare));
            return;
        }
        int borrowed = registerApartFrom(move);
        int bytes = support.registerBytes(borrowed);
        int refuge = spareSlotApartFrom(move.destination, bytes);
        append(new Move(refuge, borrowed, null, bytes, move.registerClass));
        append(move.between(borrowed, move.source));
        append(move.between(move.destination, borrowed));
        append(new Move(borrowed, refuge, null, bytes, move.registerClass));
    }

    private int registerApartFrom(Move move) {
        for (int register : preferences.order(move.registerClass)) {
            if (!Location.overlap(file, register, move.destination)) {
                return register;
            }
        }
        throw new IllegalStateException("class " + move.registerClass + " has no register to borrow");
    }

    private int spareSlotApartFrom(int location, int bytes) {
        int key = keys(location)[0];
        readers[key]++;
        int slot = spareSlot(bytes);
        readers[key]--;
        return slot;
    }

    private void append(Move move) {
        if (last == null) {
            first = move;
        } else {
            last.next = move;
        }
        last = move;
    }

    /**
     * A critical edge needs a block and a jump for its moves. If they only fill registers that the other ways out do not
     * need, they can run before the branch instead.
     */
    private void hoistIfCheaper(Edge edge) {
        Move moves = allocation.movesOn(edge);
        int block = timeline.indexOf(edge.from());
        int boundary = timeline.lastBoundary(block);
        float jumpCost = timeline.cost(edge);
        boolean isCheaper = Move.countCode(moves) * (timeline.cost(block) - jumpCost) <= 4 * jumpCost;
        if (!edge.isCritical()
                || !isCheaper
                || hoisted == block
                || changesRegisters(edge.from().terminator())) {
            return;
        }
        for (Move move = moves; move != null; move = move.next) {
            if (!Location.isRegister(move.destination)
                    || occupancy.isBusy(move.destination, boundary, boundary + Timeline.STEP)) {
                return;
            }
        }
        first = allocation.movesAt(boundary);
        last = first;
        while (last != null && last.next != null) {
            last = last.next;
        }
        append(Objects.requireNonNull(moves));
        allocation.setMovesAt(boundary, first);
        allocation.setMovesOn(edge, null);
        hoisted = block;
    }

    private static boolean changesRegisters(Instruction terminator) {
        for (int index = 0; index < terminator.operandCount(); index++) {
            if (Operand.isDefinition(terminator.operand(index))) {
                return true;
            }
        }
        return !terminator.clobbers().isEmpty();
    }
}
