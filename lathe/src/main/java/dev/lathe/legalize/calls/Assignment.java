package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.CallingConventions.Purpose;
import dev.lathe.target.Carrier;
import dev.lathe.target.Convention;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides where the arguments or the results of one call travel. Caller and callee make the same one. */
final class Assignment {
    /** Stands for a register where a piece is on the stack of float registers. */
    static final int FLOAT_STACK = -1;

    /**
     * Where one piece travels.
     *
     * @param register a physical register, {@link #FLOAT_STACK}, or none if the piece is at {@code offset} on the stack
     */
    record Place(int register, long offset) {
        boolean isInMemory() {
            return register == NO_REGISTER;
        }
    }

    /**
     * One value, and a place for each of its pieces. A {@code byval} argument has a register for each of its first
     * words, if any travel so, and then the place on the stack where it would begin if those lay just below the rest.
     */
    record Value(Passing passing, Carrier carrier, List<Place> places) {
        boolean isByValue() {
            return passing.role() == Passing.Role.BY_VALUE;
        }
    }

    private final CallingConventions machine;
    private final Map<Carrier.Kind, Convention.Rule> rules;
    private final List<Value> values = new ArrayList<>();
    private final BitSet taken = new BitSet();
    private int floatRegisterCount;
    private int floatStackDepth;
    private long stackBytes;
    private long stackAlignment = 1;

    private Assignment(CallingConventions machine, Map<Carrier.Kind, Convention.Rule> rules) {
        this.machine = machine;
        this.rules = rules;
    }

    static Assignment ofResults(CallingConventions machine, Convention convention, List<Passing> results) {
        Assignment assignment = new Assignment(machine, convention.results());
        int pieces = 0;
        for (int index = 0; index < results.size(); index++) {
            Carrier carrier = machine.carrier(results.get(index), Purpose.RESULT);
            assignment.add(results.get(index), carrier);
            pieces += carrier.count();
        }
        if (pieces > machine.mostResultPieces()) {
            assignment.onStack(1, 1);
        }
        return assignment;
    }

    /** Here {@code resultAddress} is the hidden first argument, if the results go to memory. */
    static Assignment ofArguments(
            CallingConventions machine, Convention convention, Prototype prototype, @Nullable Passing resultAddress) {
        Assignment assignment = new Assignment(machine, convention.arguments());
        Purpose purpose = prototype.isVariadic() ? Purpose.ARGUMENT_OF_VARIADIC : Purpose.ARGUMENT;
        if (resultAddress != null) {
            assignment.add(resultAddress, machine.carrier(resultAddress, purpose));
        }
        List<Passing> parameters = prototype.parameters();
        for (int index = 0; index < parameters.size(); index++) {
            Passing passing = parameters.get(index);
            boolean isUnnamed = prototype.isVariadic() && index >= prototype.fixedCount();
            Carrier carrier = isUnnamed ? machine.unnamedCarrier(passing) : machine.carrier(passing, purpose);
            int fields = uniformFields(parameters, index);
            if (fields > 0 && machine.travelAsBlock(parameters.subList(index, index + fields))) {
                assignment.addBlock(parameters.subList(index, index + fields), carrier);
                index += fields - 1;
            } else {
                assignment.add(passing, carrier);
            }
        }
        return assignment;
    }

    /** How many fields the aggregate has that starts here, if they all have one type; otherwise 0. */
    private static int uniformFields(List<Passing> parameters, int start) {
        Passing first = parameters.get(start);
        if (first.offset() > 0) {
            return 0;
        }
        int end = start + 1;
        for (; end < parameters.size() && parameters.get(end).offset() > 0; end++) {
            if (parameters.get(end).type() != first.type()) {
                return 0;
            }
        }
        return end - start > 1 || first.inArray() ? end - start : 0;
    }

    private void addBlock(List<Passing> fields, Carrier carrier) {
        boolean maySplit =
                machine.splitsAggregates() && stackBytes == 0 && carrier.type().isInteger();
        Convention.Rule rule = maySplit ? ruleFor(carrier) : runOf(fields.size() * carrier.count(), carrier);
        if (!rule.registers().isEmpty()) {
            for (Passing field : fields) {
                values.add(new Value(field, carrier, placesOf(carrier, rule)));
            }
            return;
        }
        long pieceBytes = carrier.type().bytes();
        long alignment = Math.min(
                fields.getFirst().alignment(), 2L * machine.linkage().word().bytes());
        long offset =
                onStack(pieceBytes * carrier.count() * fields.size(), alignment).offset();
        for (Passing field : fields) {
            List<Place> places = new ArrayList<>(carrier.count());
            for (int piece = 0; piece < carrier.count(); piece++) {
                places.add(new Place(NO_REGISTER, offset));
                offset += pieceBytes;
            }
            values.add(new Value(field, carrier, places));
        }
    }

    /** The registers from the first so many free neighbours on. If there are none, no later value gets a register. */
    private Convention.Rule runOf(int count, Carrier carrier) {
        Convention.Rule rule = ruleFor(carrier);
        List<Integer> registers = rule.registers();
        int step = carrier.kind() == Carrier.Kind.DOUBLE_PAIRS ? 2 : 1;
        for (int first = 0; first + count <= registers.size(); first += step) {
            if (freeRegisters(new Convention.Rule(registers.subList(first, first + count), 0))
                            .size()
                    == count) {
                return new Convention.Rule(registers.subList(first, registers.size()), 0);
            }
        }
        close(rule);
        return Convention.Rule.NONE;
    }

    private void close(Convention.Rule rule) {
        for (int index = 0; index < rule.registers().size(); index++) {
            take(rule.registers().get(index));
        }
    }

    private void take(int register) {
        taken.set(register);
        RegisterSet others = machine.overlapping(register);
        for (int other = others.next(0); other >= 0; other = others.next(other + 1)) {
            taken.set(other);
        }
    }

    private List<Place> placesOfCopy(Passing copy) {
        if (!machine.splitsAggregates()) {
            return List.of(onStack(copy.size(), copy.alignment()));
        }
        Convention.Rule rule = Objects.requireNonNull(rules.get(Carrier.Kind.INTEGER));
        long word = machine.linkage().word().bytes();
        List<Integer> free = freeRegisters(rule);
        if (copy.alignment() > word && free.size() % 2 != 0) {
            take(free.removeFirst());
        }
        long inRegisters = free.size() * word;
        if (free.isEmpty() || copy.alignment() > 2 * word || (copy.size() > inRegisters && stackBytes > 0)) {
            close(rule);
            return List.of(onStack(copy.size(), copy.alignment()));
        }
        List<Place> places = new ArrayList<>();
        while (places.size() < free.size() && places.size() * word < copy.size()) {
            places.add(inRegister(free.get(places.size())));
        }
        onStack(Math.max(copy.size() - inRegisters, 0), 1);
        places.add(new Place(NO_REGISTER, -inRegisters));
        return places;
    }

    private void add(Passing passing, Carrier preferred) {
        Carrier fallback = machine.fallback(preferred);
        boolean fallsBack =
                fallback != null && freeRegisters(ruleFor(preferred)).size() < preferred.count();
        Carrier carrier = fallsBack ? Objects.requireNonNull(fallback) : preferred;
        List<Place> places = switch (passing.role()) {
            case BY_VALUE -> placesOfCopy(passing);
            case NEST -> List.of(inRegister(machine.linkage().nestRegister()));
            case RESULT_ADDRESS ->
                machine.resultAddressArgument() == NO_REGISTER
                        ? placesOf(carrier)
                        : List.of(inRegister(machine.resultAddressArgument()));
            default -> placesOf(carrier);
        };
        values.add(new Value(passing, carrier, places));
    }

    private List<Place> placesOf(Carrier carrier) {
        boolean needsRun = carrier.kind() == Carrier.Kind.DOUBLE_PAIRS;
        return placesOf(carrier, needsRun ? runOf(carrier.count(), carrier) : ruleFor(carrier));
    }

    private List<Place> placesOf(Carrier carrier, Convention.Rule given) {
        Convention.Rule rule = given;
        if (carrier.count() == 1) {
            return List.of(nextPlace(carrier, rule));
        }
        if (carrier.together() && freeRegisters(rule).size() < carrier.count()) {
            rule = Convention.Rule.NONE;
            onStack(0, (long) carrier.count() * carrier.type().bytes());
        }
        if (carrier.kind() == Carrier.Kind.PAIR || carrier.kind() == Carrier.Kind.EVEN_PAIR) {
            alignPair(carrier, rule);
        }
        List<Place> places = new ArrayList<>(carrier.count());
        for (int piece = 0; piece < carrier.count(); piece++) {
            places.add(nextPlace(carrier, rule));
        }
        return places;
    }

    private Convention.Rule ruleFor(Carrier carrier) {
        return rules.getOrDefault(carrier.kind(), Convention.Rule.NONE);
    }

    private void alignPair(Carrier carrier, Convention.Rule rule) {
        List<Integer> free = freeRegisters(rule);
        if (carrier.kind() == Carrier.Kind.EVEN_PAIR && free.size() % 2 != 0) {
            taken.set(free.removeFirst());
        }
        if (free.isEmpty()) {
            onStack(0, 2L * carrier.type().bytes());
        }
    }

    private Place nextPlace(Carrier carrier, Convention.Rule rule) {
        for (int index = 0; index < rule.registers().size(); index++) {
            int register = rule.registers().get(index);
            if (!taken.get(register)) {
                floatRegisterCount += carrier.kind() == Carrier.Kind.INTEGER ? 0 : 1;
                return inRegister(register);
            }
        }
        if (floatStackDepth < rule.floatStackDepth()) {
            floatStackDepth++;
            return new Place(FLOAT_STACK, 0);
        }
        // Nor may a later value fill a gap between those that overlap these.
        close(rule);
        long size = 1L << Bits.ceilingLog2(carrier.type().bytes());
        return onStack(size, size);
    }

    private Place inRegister(int register) {
        take(register);
        return new Place(register, 0);
    }

    private Place onStack(long size, long alignment) {
        int slot = machine.linkage().word().bytes();
        long offset = Bits.alignUp(stackBytes, Math.max(alignment, slot));
        stackBytes = offset + Bits.alignUp(size, slot);
        stackAlignment = Math.max(stackAlignment, alignment);
        return new Place(NO_REGISTER, offset);
    }

    private List<Integer> freeRegisters(Convention.Rule rule) {
        List<Integer> free = new ArrayList<>();
        for (int register : rule.registers()) {
            if (!taken.get(register)) {
                free.add(register);
            }
        }
        return free;
    }

    /** The registers that further values could take. */
    Set<Integer> freeRegisters() {
        Set<Integer> free = new TreeSet<>();
        for (Convention.Rule rule : rules.values()) {
            free.addAll(freeRegisters(rule));
        }
        return free;
    }

    List<Value> values() {
        return values;
    }

    boolean takes(int register) {
        return taken.get(register);
    }

    boolean takesSameRegisters(Assignment other) {
        return taken.equals(other.taken) && floatStackDepth == other.floatStackDepth;
    }

    boolean takesAnyOf(RegisterSet registers) {
        for (int register = taken.nextSetBit(0); register >= 0; register = taken.nextSetBit(register + 1)) {
            if (registers.contains(register)) {
                return true;
            }
        }
        return false;
    }

    RegisterSet registers() {
        return RegisterSet.of(taken.stream().toArray());
    }

    int floatRegisterCount() {
        return floatRegisterCount;
    }

    boolean usesFloatStack() {
        return floatStackDepth > 0;
    }

    boolean has(Passing.Role role) {
        for (Value value : values) {
            if (value.passing().role() == role) {
                return true;
            }
        }
        return false;
    }

    long stackBytes() {
        return stackBytes;
    }

    long stackAlignment() {
        return stackAlignment;
    }
}
