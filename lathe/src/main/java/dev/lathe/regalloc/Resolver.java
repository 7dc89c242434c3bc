package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the chosen registers into an {@link Allocation}: gives operands their locations, and adds a move for each transfer
 * and wherever a variable changes its place.
 */
final class Resolver {
    private final RegisterTable registers;
    private final Timeline timeline;
    private final Lifetimes lifetimes;
    private final Allocation allocation;
    private final SpillStores stores;

    private Resolver(Allocation allocation, Lifetimes lifetimes) {
        this.registers = allocation.function().registers();
        this.timeline = allocation.timeline();
        this.lifetimes = lifetimes;
        this.allocation = allocation;
        stores = new SpillStores(allocation, lifetimes);
    }

    static void run(
            Allocation allocation,
            Lifetimes lifetimes,
            List<Variable> variables,
            List<Interval> intervals,
            List<Transfer> transfers) {
        for (Interval interval : intervals) {
            Variable variable = interval.variable;
            if (interval.register != Operand.NO_REGISTER && (variable.isSplit || variable.stackUses != null)) {
                variable.addPiece(interval);
            }
        }
        SpillSlots.assign(allocation.function().frame(), variables);
        Resolver resolver = new Resolver(allocation, lifetimes);
        for (Variable variable : variables) {
            resolver.locateOperands(variable);
            if (variable.isSplit || variable.stackUses != null) {
                resolver.connect(variable);
            }
        }
        for (Transfer transfer : transfers) {
            resolver.resolve(transfer);
        }
    }

    private void locateOperands(Variable variable) {
        for (int index = 0; index < variable.useCount(); index++) {
            locate(variable, variable.use(index));
        }
        for (int index = 0; variable.stackUses != null && index < variable.stackUses.size(); index++) {
            locate(variable, variable.stackUses.get(index));
        }
    }

    private void locate(Variable variable, Use use) {
        if (use.operand != Use.NO_OPERAND) {
            allocation.setLocation(use.from, use.operand, Location.of(variable, use));
        }
        if (use.tiedOperand != Use.NO_OPERAND) {
            allocation.setLocation(use.from, use.tiedOperand, Location.of(variable, use));
        }
    }

    private void resolve(Transfer transfer) {
        int value = transfer.value();
        int destination = transfer.fixedRegister();
        int source = Location.NOWHERE;
        Use write = transfer.destination();
        if (write != null) {
            source = transfer.fixedRegister();
            destination = Location.of(Objects.requireNonNull(transfer.target()), write);
            destination = write.part < 0 ? registers.file().subRegister(destination, -write.part) : destination;
        }
        Use read = transfer.source();
        if (read != null) {
            source = Location.of(lifetimes.variableOf(value), read);
        }
        addMove(value, destination, source, transfer.position(), transfer.edge());
    }

    private void addMove(int value, int destination, int source, int boundary, @Nullable Edge edge) {
        if (destination != source) {
            int bytes = registers.type(value).bytes();
            RegisterClass registerClass = Preparation.classOf(registers, value);
            allocation.add(
                    boundary, edge, new Move(destination, source, lifetimes.recipeOf(value), bytes, registerClass));
        }
    }

    /** Takes a value from one of its variable's places to another. Going home is left to {@link SpillStores}. */
    private void carry(int value, int destination, int source, int boundary, @Nullable Edge edge) {
        if (Location.isRegister(destination)) {
            addMove(value, destination, source, boundary, edge);
        } else if (Location.isSlot(destination) && Location.isRegister(source)) {
            stores.demand(value, boundary, edge, source);
        }
    }

    private void connect(Variable variable) {
        Whereabouts whereabouts = new Whereabouts(variable);
        if (whereabouts.stayCount() == 0) {
            return;
        }
        for (int stay = 0; stay < whereabouts.stayCount(); stay++) {
            connectStay(variable, whereabouts, stay);
            connectEdges(variable, whereabouts, stay);
        }
        for (int segment = 0; segment < variable.segmentCount(); segment++) {
            int value = variable.value(segment);
            if (variable.from(segment) == lifetimes.birthOf(value) - Timeline.WRITE) {
                connectTie(variable, whereabouts, registers.definition(value), value);
            }
        }
        for (int index = 0; variable.stackUses != null && index < variable.stackUses.size(); index++) {
            Use use = variable.stackUses.get(index);
            if (use.kind == Use.Kind.READ) {
                carry(
                        variable.valueAt(use.from),
                        Location.homeOf(variable),
                        whereabouts.at(use.from - 1),
                        use.from,
                        null);
            }
        }
        stores.place(variable, whereabouts);
    }

    /** Makes the moves into and out of a register that happen within a block, while one value lives. */
    private void connectStay(Variable variable, Whereabouts whereabouts, int stay) {
        int start = whereabouts.start(stay);
        int value = valueAcross(variable, start);
        if (value != Operand.NO_REGISTER) {
            carry(value, whereabouts.register(stay), whereabouts.at(start - 1), start, null);
        }
        int end = whereabouts.end(stay);
        value = valueAcross(variable, end);
        if (value != Operand.NO_REGISTER && !Location.isRegister(whereabouts.at(end))) {
            int boundary = Timeline.boundaryAtOrBefore(end);
            carry(value, Location.homeOf(variable), whereabouts.at(boundary - 1), boundary, null);
        }
    }

    /** The value that lives both before and at a position in the middle of a block. */
    private int valueAcross(Variable variable, int position) {
        int segment = variable.segmentAfter(position);
        boolean isAcross = segment < variable.segmentCount()
                && variable.from(segment) < position
                && position != timeline.start(timeline.blockAt(position));
        return isAcross ? variable.value(segment) : Operand.NO_REGISTER;
    }

    private void connectTie(Variable variable, Whereabouts whereabouts, Instruction definition, int value) {
        int position = timeline.positionOf(definition);
        for (int index = 0; index < definition.operandCount(); index++) {
            if (TiedOperands.isTied(definition.operand(index)) && definition.register(index) == value) {
                int input = definition.register(TiedOperands.partner(definition, index));
                if (lifetimes.find(input) == variable) {
                    carry(input, whereabouts.at(position), whereabouts.at(position - 1), position, null);
                }
            }
        }
    }

    /** Makes the moves on the edges that lead into a stay, and on those that lead home from it. */
    private void connectEdges(Variable variable, Whereabouts whereabouts, int stay) {
        int start = whereabouts.start(stay);
        int end = whereabouts.end(stay);
        for (int index = timeline.blockAt(start); timeline.start(index) < end; index++) {
            Block block = timeline.block(index);
            for (int edge = 0; timeline.start(index) >= start && edge < block.predecessorCount(); edge++) {
                int departure = timeline.departure(block.predecessorEdge(edge));
                if (departure < start || departure >= end) {
                    carryAlong(
                            block.predecessorEdge(edge),
                            variable,
                            whereabouts.register(stay),
                            whereabouts.at(departure));
                }
            }
            for (int edge = 0; timeline.end(index) <= end && edge < block.successorCount(); edge++) {
                int arrival = timeline.arrival(block.successorEdge(edge));
                if ((arrival < start || arrival >= end) && Location.isSlot(whereabouts.at(arrival))) {
                    carryAlong(
                            block.successorEdge(edge), variable, Location.homeOf(variable), whereabouts.register(stay));
                }
            }
        }
    }

    /** Nothing is carried if the variable is dead behind the edge, or a transfer fills it there. */
    private void carryAlong(Edge edge, Variable variable, int destination, int source) {
        int arrival = timeline.arrival(edge);
        int value = destination == source ? Operand.NO_REGISTER : variable.valueAt(arrival);
        if (value == Operand.NO_REGISTER) {
            return;
        }
        if (lifetimes.birthOf(value) == arrival) {
            Instruction definition = registers.definition(value);
            if (!definition.isPhi() || !lifetimes.isCoalesced(definition, 1 + edge.predecessorIndex(), variable)) {
                return;
            }
            value = definition.phiInput(edge);
        }
        carry(value, destination, source, timeline.departure(edge) + 1, edge);
    }
}
