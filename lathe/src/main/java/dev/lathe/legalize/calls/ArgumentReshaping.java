package dev.lathe.legalize.calls;

import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Carrier;
import dev.lathe.target.PassContext;
import dev.lathe.target.Reshaping;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the arguments that a machine passes as other values, before any is given a place: as the address of a copy,
 * or lane by lane. The copy of a value holds the pieces of its {@link Carrier}, one after the other.
 *
 * <pre>
 * call %f, %x:i256    =&gt;    store %x0, [copy]; ...; store %x3, [copy + 24]
 *                           call %f, copy
 * </pre>
 */
final class ArgumentReshaping {
    private final MachineFunction function;
    private final CallingConventions machine;
    private final Builder builder;
    private final MachineType addressType;
    private final ValuePieces pieces;

    /** By the index of a parameter, the address of its copy. */
    private final Map<Integer, Integer> ownCopies = new HashMap<>();

    /** Each call uses it from the start again. */
    private @Nullable FrameObject copies;

    private long copyBytes;

    ArgumentReshaping(PassContext context, MachineType addressType) {
        this.addressType = addressType;
        function = context.function();
        machine = context.target().conventions();
        builder = context.newBuilder();
        pieces = new ValuePieces(builder, machine.linkage().word());
    }

    private boolean changes(String convention, Prototype prototype) {
        for (int index = 0; index < prototype.parameters().size(); index++) {
            if (machine.reshaping(convention, prototype.parameters().get(index)) != Reshaping.NONE) {
                return true;
            }
        }
        return false;
    }

    private Prototype reshaped(String convention, Prototype prototype) {
        List<Passing> parameters = new ArrayList<>();
        int fixedCount = prototype.fixedCount();
        for (int index = 0; index < prototype.parameters().size(); index++) {
            Passing passing = prototype.parameters().get(index);
            switch (machine.reshaping(convention, passing)) {
                case NONE -> parameters.add(passing);
                case BY_REFERENCE -> parameters.add(Passing.plain(addressType));
                case BY_LANES ->
                    parameters.addAll(Collections.nCopies(
                            passing.type().lanes(), Passing.plain(passing.type().scalar())));
            }
            fixedCount = index + 1 == prototype.fixedCount() ? parameters.size() : fixedCount;
        }
        return new Prototype(prototype.results(), parameters, fixedCount);
    }

    void reshapeParameters(Instruction parameters) {
        String convention = function.header().convention();
        Prototype prototype = parameters.attachment(Prototype.class);
        if (!changes(convention, prototype)) {
            return;
        }
        Boundary operands = new Boundary(builder, machine);
        builder.after(parameters);
        for (int index = 0; index < prototype.parameters().size(); index++) {
            Passing passing = prototype.parameters().get(index);
            int old = parameters.register(index);
            int value = switch (machine.reshaping(convention, passing)) {
                case NONE -> define(operands, old);
                case BY_LANES -> receiveLanes(operands, passing.type());
                case BY_REFERENCE -> {
                    int copy = define(operands, function.registers().create(addressType));
                    ownCopies.put(index, copy);
                    yield passing.role() == Passing.Role.BY_VALUE ? copy : load(passing, copy);
                }
            };
            function.registers().replaceUses(old, value);
        }
        operands.applyTo(parameters);
        parameters.setAttachment(reshaped(convention, prototype));
    }

    private static int define(Boundary operands, int register) {
        operands.add(Operand.define(register));
        return register;
    }

    private int receiveLanes(Boundary operands, MachineType type) {
        long[] lanes = new long[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = Operand.use(define(operands, function.registers().create(type.scalar())));
        }
        return builder.value(Operation.BUILD_VECTOR, type, 0, lanes);
    }

    private int load(Passing passing, int copy) {
        Carrier carrier = machine.carrier(passing, CallingConventions.Purpose.ARGUMENT);
        int size = carrier.type().bytes();
        int[] parts = new int[carrier.count()];
        for (int part = 0; part < parts.length; part++) {
            parts[part] =
                    builder.load(carrier.type(), builder.offset(copy, (long) part * size), MemoryAccess.of(size, size));
        }
        return pieces.join(parts, passing.type(), Passing.Extension.NONE, carrier);
    }

    void reshapeArguments(Instruction call) {
        CallSite site = call.attachment(CallSite.class);
        Prototype prototype = site.prototype();
        if (!changes(site.convention(), prototype)) {
            return;
        }
        Boundary operands = new Boundary(builder, machine);
        int first = 1 + prototype.results().size();
        for (int index = 0; index < first; index++) {
            operands.add(call.operand(index));
        }
        builder.before(call);
        copyBytes = 0;
        int[] sent = new int[prototype.parameters().size()];
        for (int index = 0; index < sent.length; index++) {
            sent[index] = send(site, prototype.parameters().get(index), call.register(first + index), operands);
        }
        boolean mustJump = site.tail() == CallSite.Tail.REQUIRED;
        operands.applyTo(call);
        if (mustJump) {
            moveToOwnCopies(call, site, sent);
        }
        // The copies die with this frame.
        CallSite.Tail tail = mustJump || copyBytes == 0 ? site.tail() : CallSite.Tail.FORBIDDEN;
        call.setAttachment(
                CallSite.of(site.convention(), site.attributes(), reshaped(site.convention(), prototype), tail));
    }

    /** Gives the address of the argument's copy, if it has one. */
    private int send(CallSite site, Passing passing, int argument, Boundary operands) {
        switch (machine.reshaping(site.convention(), passing)) {
            case NONE -> operands.add(Operand.use(argument));
            case BY_LANES -> {
                for (int lane = 0; lane < passing.type().lanes(); lane++) {
                    operands.add(Operand.use(pieces.extractLane(argument, lane)));
                }
            }
            case BY_REFERENCE -> {
                int copy = newCopy(passing);
                store(passing, argument, copy);
                operands.add(Operand.use(copy));
                return copy;
            }
        }
        return Operand.NO_REGISTER;
    }

    private int newCopy(Passing passing) {
        FrameObject area = copies != null ? copies : function.frame().create(FrameObject.Kind.LOCAL, 0, 1);
        copies = area;
        long alignment = Math.max(alignmentOf(passing), addressType.bytes());
        long offset = Bits.alignUp(copyBytes, alignment);
        copyBytes = offset + Math.max(sizeOf(passing), 1);
        area.grow(copyBytes, alignment);
        return builder.frameAddress(addressType, area, offset);
    }

    private long sizeOf(Passing passing) {
        if (passing.role() == Passing.Role.BY_VALUE) {
            return passing.size();
        }
        Carrier carrier = machine.carrier(passing, CallingConventions.Purpose.ARGUMENT);
        return (long) carrier.count() * carrier.type().bytes();
    }

    private long alignmentOf(Passing passing) {
        long most = 2L * addressType.bytes();
        return passing.role() == Passing.Role.BY_VALUE ? passing.alignment() : Math.min(passing.alignment(), most);
    }

    private void store(Passing passing, int argument, int copy) {
        if (passing.role() == Passing.Role.BY_VALUE) {
            copyMemory(copy, argument, passing);
            return;
        }
        Carrier carrier = machine.carrier(passing, CallingConventions.Purpose.ARGUMENT);
        int size = carrier.type().bytes();
        int[] parts = pieces.split(argument, passing.extension(), carrier);
        for (int part = 0; part < parts.length; part++) {
            builder.store(parts[part], builder.offset(copy, (long) part * size), MemoryAccess.of(size, size));
        }
    }

    private void copyMemory(int destination, int source, Passing passing) {
        long size = Operand.use(builder.constant(addressType.asInteger(), sizeOf(passing)));
        long alignment = Operand.immediate(alignmentOf(passing));
        builder.emit(Operation.MEMORY_COPY, Operand.use(destination), Operand.use(source), size, alignment, alignment);
    }

    /** A {@code musttail} call has this function's prototype, and so can use the copies that the function was given. */
    private void moveToOwnCopies(Instruction call, CallSite site, int[] sent) {
        for (int index = 0; index < sent.length; index++) {
            if (sent[index] == Operand.NO_REGISTER) {
                continue;
            }
            Integer own = ownCopies.get(index);
            if (own == null) {
                throw call.unsupported("this musttail call cannot be made a jump under its convention");
            }
            copyMemory(own, sent[index], site.prototype().parameters().get(index));
            for (int operand = 1; operand < call.operandCount(); operand++) {
                if (call.register(operand) == sent[index]) {
                    call.setRegister(operand, own);
                }
            }
        }
    }
}
