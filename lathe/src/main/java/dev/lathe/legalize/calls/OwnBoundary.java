package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.support.IntList;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The callee's side of the convention: a function's own parameters and returns. */
final class OwnBoundary {
    private final MachineFunction function;
    private final CallingConventions machine;
    private final Builder builder;
    private final MachineType addressType;
    private final Instruction parameters;
    private final CallShape shape;
    private final List<Instruction> stackLoads = new ArrayList<>();
    private final SortedMap<Integer, Integer> unnamedRegisters = new TreeMap<>();

    /** The value of each parameter, the hidden one included. */
    private final IntList values = new IntList();

    private int resultAddress = NO_REGISTER;
    private int floatCount = NO_REGISTER;

    OwnBoundary(PassContext context, MachineType addressType, Instruction parameters) {
        this.function = context.function();
        this.machine = context.target().conventions();
        this.builder = context.newBuilder();
        this.addressType = addressType;
        this.parameters = parameters;
        Prototype prototype = parameters.attachment(Prototype.class);
        this.shape = CallShape.of(machine, function.header().convention(), prototype, addressType, parameters);
    }

    CallShape shape() {
        return shape;
    }

    /** The address that the function must put its results at, or that its {@code sret} parameter gives; or none. */
    int resultAddress() {
        return resultAddress;
    }

    /** Here {@code forwardsUnnamed} tells whether a {@code musttail} call will pass the unnamed arguments on. */
    void lowerParameters(List<Instruction> variadicStarts, boolean forwardsUnnamed) {
        if (shape.hasResultsInMemory()) {
            values.add(function.registers().create(addressType));
        }
        for (int index = 0; index < parameters.operandCount(); index++) {
            values.add(parameters.register(index));
        }
        Boundary boundary = new Boundary(builder, machine);
        List<Assignment.Value> assigned = shape.arguments().values();
        int[][] parts = new int[assigned.size()][];
        for (int index = 0; index < parts.length; index++) {
            if (isNeeded(index)) {
                parts[index] = boundary.expect(assigned.get(index), values.get(index));
            } else {
                noteUnused(assigned.get(index), values.get(index));
            }
        }
        if (shape.prototype().isVariadic() && (forwardsUnnamed || !variadicStarts.isEmpty())) {
            defineUnnamed(boundary, forwardsUnnamed);
        }
        boundary.applyTo(parameters);
        parameters.setAttachment(null);
        builder.after(parameters);
        for (int index = 0; index < parts.length; index++) {
            if (parts[index] != null) {
                values.set(index, receive(boundary, assigned.get(index), parts[index], values.get(index)));
            }
            if (assigned.get(index).passing().role() == Passing.Role.RESULT_ADDRESS) {
                resultAddress = values.get(index);
            }
        }
        lowerVariadicStarts(variadicStarts);
    }

    private boolean isNeeded(int index) {
        return function.registers().useCount(values.get(index)) > 0
                || shape.arguments().values().get(index).passing().role() == Passing.Role.RESULT_ADDRESS;
    }

    /** A debugger can show such a parameter, if it arrives as it is in one register. */
    private void noteUnused(Assignment.Value where, int value) {
        DebugTrail trail = function.debugTrail();
        if (trail != null
                && where.places().size() == 1
                && where.places().getFirst().register() > NO_REGISTER
                && builder.type(value).bits() <= Boundary.pieceType(where).bits()) {
            trail.lineage().noteUnusedParameter(value, where.places().getFirst().register());
        }
    }

    private int receive(Boundary boundary, Assignment.Value where, int[] parts, int value) {
        if (where.isByValue()) {
            long offset = where.places().getLast().offset();
            storeHead(parts, offset);
            int address = builder.frameAddress(builder.type(value), incoming(), offset);
            function.registers().replaceUses(value, address);
            return address;
        }
        for (int index = 0; index < parts.length; index++) {
            Assignment.Place place = where.places().get(index);
            if (place.isInMemory()) {
                MemoryAccess access = boundary.stackAccess(where, place);
                parts[index] = builder.load(
                        Boundary.pieceType(where),
                        incomingAddress(place.offset()),
                        MemoryAccess.constant(access.size(), access.alignment()));
                stackLoads.add(function.registers().definition(parts[index]));
            }
        }
        return boundary.receive(where, parts, value);
    }

    /** The words of a {@code byval} parameter that came in registers go where they join the rest. */
    private void storeHead(int[] words, long offset) {
        int size = addressType.bytes();
        for (int index = 0; index < words.length - 1; index++) {
            function.frame().require(Frame.Need.ARGUMENT_HOME);
            builder.store(words[index], incomingAddress(offset + (long) index * size), MemoryAccess.of(size, size));
        }
    }

    private void defineUnnamed(Boundary boundary, boolean forwardsUnnamed) {
        for (int register : shape.arguments().freeRegisters()) {
            int value = function.registers().create(machine.wholeType(register));
            unnamedRegisters.put(register, value);
            boundary.addDefinition(value, register);
        }
        if (forwardsUnnamed && machine.linkage().floatCountRegister() != NO_REGISTER) {
            floatCount = function.registers().create(MachineType.I8);
            boundary.addDefinition(floatCount, machine.linkage().floatCountRegister());
        }
    }

    private void lowerVariadicStarts(List<Instruction> starts) {
        if (starts.isEmpty()) {
            return;
        }
        if (!shape.prototype().isVariadic()) {
            throw starts.getFirst().unsupported("va_start in a function that is not variadic");
        }
        long stackOffset = shape.arguments().stackBytes();
        machine.lowerVariadicStarts(
                builder, new CallingConventions.UnnamedArguments(unnamedRegisters, incoming(), stackOffset), starts);
    }

    /** Passes the registers of the unnamed arguments on, as they came. Those on the stack stay where they are. */
    void forwardUnnamed(Boundary call) {
        unnamedRegisters.forEach((register, value) -> call.addUse(value, register));
        if (floatCount != NO_REGISTER) {
            call.addUse(floatCount, machine.linkage().floatCountRegister());
        }
    }

    private FrameObject incoming() {
        FrameObject incoming = function.frame().incoming();
        incoming.grow(shape.arguments().stackBytes(), 1);
        return incoming;
    }

    int incomingAddress(long offset) {
        return builder.frameAddress(addressType, incoming(), offset);
    }

    /** Whether a value is this function's parameter {@code index}, and came on the stack as it is to go now. */
    boolean isAlreadyInPlace(int index, int value, Assignment.Value where) {
        if (index >= values.size() || values.get(index) != value) {
            return false;
        }
        Assignment.Value own = shape.arguments().values().get(index);
        Assignment.Place from = own.places().getFirst();
        Assignment.Place to = where.places().getFirst();
        return from.isInMemory()
                && to.isInMemory()
                && from.offset() == to.offset()
                && own.places().size() == where.places().size()
                && own.carrier().type() == where.carrier().type()
                && own.passing().role() == where.passing().role()
                && own.passing().extension() == where.passing().extension();
    }

    /** A tail call will store over the parameters, so their loads must stay ahead of it. */
    void giveUpStackParameters() {
        for (Instruction load : stackLoads) {
            load.setAttachment(
                    MemoryAccess.of(load.access().size(), load.access().alignment()));
        }
        stackLoads.clear();
    }

    void lowerReturn(Instruction exit) {
        builder.before(exit);
        Boundary boundary = new Boundary(builder, machine);
        IntList floats = new IntList();
        for (int index = 0; index < exit.operandCount(); index++) {
            if (shape.hasResultsInMemory()) {
                Passing result = shape.prototype().results().get(index);
                int address = builder.offset(resultAddress, result.offset());
                builder.store(exit.register(index), address, CallShape.accessTo(result));
            } else {
                boundary.send(shape.results().values().get(index), exit.register(index), this::incomingAddress, floats);
            }
        }
        for (int index = floats.size() - 1; index >= 0; index--) {
            machine.pushFloat(builder, floats.get(index));
        }
        int addressRegister = machine.linkage().resultAddressRegister();
        if (resultAddress != NO_REGISTER
                && addressRegister != NO_REGISTER
                && !shape.results().takes(addressRegister)) {
            boundary.addUse(resultAddress, addressRegister);
        }
        if (shape.poppedBytes() > 0) {
            boundary.add(Operand.immediate(shape.poppedBytes()));
        }
        boundary.applyTo(exit);
    }
}
