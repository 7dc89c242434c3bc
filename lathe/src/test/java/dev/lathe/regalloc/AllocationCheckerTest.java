package dev.lathe.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.mir.Edge;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.RegisterClass;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plants faults in correct allocations. Those that the checker lets pass must be harmless, as running the code shows. */
class AllocationCheckerTest {
    private static final int FUNCTIONS = 150;

    enum Fault {
        DROPPED_MOVE,
        DROPPED_EDGE_MOVE,
        MOVE_FROM_WRONG_REGISTER,
        MOVE_TO_WRONG_REGISTER,
        OPERAND_IN_WRONG_REGISTER,
        SLOT_SHARED_TOO_EARLY
    }

    @ParameterizedTest
    @EnumSource
    void catchesEveryFaultThatMatters(Fault fault) {
        int caught = 0;
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            caught += isCaught(fault, new SplittableRandom(seed)) ? 1 : 0;
        }
        assertThat(caught).isGreaterThan(FUNCTIONS / 2);
    }

    private static boolean isCaught(Fault fault, RandomGenerator random) {
        ToyMachine machine = new ToyMachine(random);
        PassContext context = machine.newContext(2);
        MachineFunction function = context.function();
        ToyFunctions.fill(machine, function, random);
        List<Long> expected = ToyInterpreter.run(machine, function, 0);
        Preparation.run(function);
        Timeline timeline = new Timeline(function, true);
        Lifetimes lifetimes = new Lifetimes(function, timeline);
        Allocation allocation = RegisterAllocator.allocate(context, timeline, lifetimes);
        AllocationChecker.check(context, allocation);

        List<Runnable> places = placesFor(fault, allocation, machine);
        if (!places.isEmpty()) {
            places.get(random.nextInt(places.size())).run();
        }
        try {
            AllocationChecker.check(context, allocation);
        } catch (IllegalStateException _) {
            return true;
        }
        Rewriter.run(context, allocation, lifetimes);
        assertThat(ToyInterpreter.run(machine, function, 0)).isEqualTo(expected);
        return false;
    }

    private static List<Runnable> placesFor(Fault fault, Allocation allocation, ToyMachine machine) {
        List<Runnable> places = new ArrayList<>();
        Timeline timeline = allocation.timeline();
        for (int start = 0; start < timeline.limit(); start += Timeline.STEP) {
            int position = start;
            Instruction instruction = timeline.instructionAt(position);
            if (instruction == null) {
                continue;
            }
            switch (fault) {
                case OPERAND_IN_WRONG_REGISTER -> misplaceOperands(allocation, instruction, position, machine, places);
                case DROPPED_EDGE_MOVE -> dropEdgeMoves(allocation, instruction, places);
                default -> {
                    spoilMove(fault, allocation, position, machine, places);
                    spoilMove(fault, allocation, position + Timeline.AFTER, machine, places);
                }
            }
        }
        return places;
    }

    private static void misplaceOperands(
            Allocation allocation, Instruction instruction, int position, ToyMachine machine, List<Runnable> places) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            int operand = index;
            int location = allocation.location(position, operand);
            if (Location.isRegister(location)) {
                places.add(() -> allocation.setLocation(position, operand, neighbour(location, machine)));
            }
        }
    }

    private static void dropEdgeMoves(Allocation allocation, Instruction instruction, List<Runnable> places) {
        for (int index = 0;
                instruction.isTerminator() && index < instruction.block().successorCount();
                index++) {
            Edge edge = instruction.block().successorEdge(index);
            Move move = allocation.movesOn(edge);
            if (move != null) {
                places.add(() -> allocation.setMovesOn(edge, move.next));
            }
        }
    }

    private static void spoilMove(
            Fault fault, Allocation allocation, int boundary, ToyMachine machine, List<Runnable> places) {
        Move move = allocation.movesAt(boundary);
        if (move == null) {
            return;
        }
        if (fault == Fault.DROPPED_MOVE) {
            places.add(() -> allocation.setMovesAt(boundary, move.next));
        } else if (fault == Fault.MOVE_FROM_WRONG_REGISTER && Location.isRegister(move.source)) {
            places.add(() -> move.source = neighbour(move.source, machine));
        } else if (fault == Fault.MOVE_TO_WRONG_REGISTER && Location.isRegister(move.destination)) {
            places.add(() -> move.destination = neighbour(move.destination, machine));
        } else if (fault == Fault.SLOT_SHARED_TOO_EARLY && Location.isSlot(move.destination)) {
            Frame frame = allocation.function().frame();
            for (FrameObject other : frame.objects()) {
                if (Location.of(other) != move.destination
                        && other.size()
                                == Location.slot(frame, move.destination).size()) {
                    places.add(() -> move.destination = Location.of(other));
                }
            }
        }
    }

    /** Another register of the same shape. */
    private static int neighbour(int register, ToyMachine machine) {
        RegisterClass peers = Stream.of(machine.singles, machine.pairs, machine.wides)
                .filter(candidate -> candidate.contains(register))
                .findFirst()
                .orElseThrow();
        return peers.contains(register + 1) ? register + 1 : peers.register(0);
    }
}
