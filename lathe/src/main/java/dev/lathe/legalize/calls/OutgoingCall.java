package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Signature;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Convention;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.Objects;

/** The caller's side of the convention, for one abstract call. */
final class OutgoingCall implements Boundary.StackArea {
    private final PassContext context;
    private final MachineFunction function;
    private final CallingConventions machine;
    private final Builder builder;
    private final MachineType addressType;
    private final Instruction call;
    private final CallSite site;
    private final CallShape shape;
    private final Boundary boundary;
    private final IntList floats = new IntList();

    /** Where the outgoing area is at this call, in a function whose stack pointer moves. */
    private int stackPointer = NO_REGISTER;

    OutgoingCall(PassContext context, Builder builder, MachineType addressType, Instruction call) {
        this.context = context;
        this.function = context.function();
        this.machine = context.target().conventions();
        this.builder = builder;
        this.addressType = addressType;
        this.call = call;
        this.site = call.attachment(CallSite.class);
        this.shape = CallShape.of(machine, site.convention(), site.prototype(), addressType, call);
        this.boundary = new Boundary(builder, machine);
    }

    Instruction instruction() {
        return call;
    }

    CallShape shape() {
        return shape;
    }

    /** The arguments, after {@code resultAddress} if the results are in memory. */
    int[] arguments(int resultAddress) {
        int[] arguments = new int[shape.arguments().values().size()];
        int first = call.operandCount() - arguments.length;
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = index == 0 && shape.hasResultsInMemory() ? resultAddress : call.register(first + index);
        }
        return arguments;
    }

    /** Lowers it as a call that returns here, and gives the registers that now hold its results. */
    int[] lower() {
        int[] results = new int[site.prototype().results().size()];
        for (int index = 0; index < results.length; index++) {
            results[index] = call.register(1 + index);
        }
        builder.before(call);
        boundary.add(call.operand(0));
        int[][] parts = new int[shape.results().values().size()][];
        for (int index = 0; index < parts.length; index++) {
            parts[index] = boundary.expect(shape.results().values().get(index), results[index]);
        }
        int resultAddress = shape.hasResultsInMemory() ? newResultMemory() : NO_REGISTER;
        sendArguments(arguments(resultAddress));
        boundary.applyTo(call);
        call.setAttachment(CallSite.lowered(site.convention(), site.attributes(), clobbers()));
        if (shape.hasResultsInMemory()) {
            loadResults(results, resultAddress);
        } else if (resultsNeedCode(results, parts)) {
            receiveResults(results, parts);
        }
        return results;
    }

    private void sendArguments(int[] arguments) {
        long stackBytes = Math.max(shape.arguments().stackBytes(), shape.poppedBytes());
        if (stackBytes > 0) {
            function.frame().outgoing().grow(stackBytes, shape.arguments().stackAlignment());
        }
        for (int index = 0; index < arguments.length; index++) {
            send(shape.arguments().values().get(index), arguments[index], this);
        }
        addFloatCount();
        if (shape.poppedBytes() > 0) {
            // For a moment after the call the stack pointer is elsewhere, which the unwinder need not be told then.
            function.frame().require(Frame.Need.FRAME_POINTER);
            boundary.add(Operand.immediate(shape.poppedBytes()));
        }
    }

    private void send(Assignment.Value where, int argument, Boundary.StackArea stack) {
        if (where.isByValue()) {
            sendCopy(where, argument, stack);
        } else {
            boundary.send(where, argument, stack, floats);
        }
    }

    private void sendCopy(Assignment.Value where, int source, Boundary.StackArea stack) {
        MachineType word = machine.linkage().word();
        Passing what = where.passing();
        int sent = 0;
        for (Assignment.Place place : where.places().subList(0, where.places().size() - 1)) {
            int size = (int) Math.min(what.size() - sent, word.bytes());
            MemoryAccess access = MemoryAccess.of(size, Bits.alignmentAt(what.alignment(), sent));
            int part = builder.load(MachineType.integer(size * Byte.SIZE), builder.offset(source, sent), access);
            boundary.addUse(builder.resize(Operation.ANY_EXTEND, word, part), place.register());
            sent += size;
        }
        if (sent < what.size()) {
            long offset = where.places().getLast().offset() + sent;
            long alignment = Bits.alignmentAt(context.target().frames().stackAlignment(), offset);
            copy(stack.address(offset), alignment, source, sent, what);
        }
    }

    /** It may become a call of {@code memcpy}, which has no stack arguments and so leaves the others alone. */
    private void copy(int destination, long alignment, int source, long skipped, Passing what) {
        long sourceAlignment = Bits.alignmentAt(what.alignment(), skipped);
        builder.emit(
                Operation.MEMORY_COPY,
                use(destination),
                use(builder.offset(source, skipped)),
                use(builder.constant(addressType.asInteger(), what.size() - skipped)),
                Operand.immediate(Math.min(alignment, sourceAlignment)),
                Operand.immediate(sourceAlignment));
    }

    private void addFloatCount() {
        int register = machine.linkage().floatCountRegister();
        if (site.prototype().isVariadic() && register != NO_REGISTER) {
            boundary.addUse(builder.constant(MachineType.I32, shape.arguments().floatRegisterCount()), register);
        }
    }

    @Override
    public int address(long offset) {
        FrameObject outgoing = function.frame().outgoing();
        if (!function.frame().needs(Frame.Need.DYNAMIC_SIZE)) {
            return builder.frameAddress(addressType, outgoing, offset);
        }
        if (stackPointer == NO_REGISTER) {
            stackPointer = context.target().frames().currentAddress(builder, addressType, outgoing);
        }
        return builder.offset(stackPointer, offset);
    }

    private RegisterSet clobbers() {
        RegisterSet clobbers = shape.convention().clobbered();
        if (shape.results().takesAnyOf(shape.convention().preserved())) {
            clobbers = clobbers.union(shape.results().registers());
        }
        int addressRegister = machine.linkage().resultAddressRegister();
        if (addressRegister != NO_REGISTER
                && !clobbers.contains(addressRegister)
                && shape.arguments().has(Passing.Role.RESULT_ADDRESS)) {
            clobbers = clobbers.union(RegisterSet.of(addressRegister));
        }
        if (call.hasFlag(InstructionFlags.ENDS_BLOCK)) {
            // The unwinder restores no more than a C function would.
            Convention unwinder = Objects.requireNonNull(machine.named(Signature.C_CONVENTION));
            clobbers = clobbers.containsAll(unwinder.clobbered()) ? clobbers : clobbers.union(unwinder.clobbered());
        }
        return clobbers;
    }

    private int newResultMemory() {
        Passing first = site.prototype().results().getFirst();
        FrameObject memory = function.frame().create(FrameObject.Kind.LOCAL, first.size(), first.alignment());
        return builder.frameAddress(addressType, memory, 0);
    }

    private void loadResults(int[] results, int resultAddress) {
        moveAfterCall();
        for (int index = 0; index < results.length; index++) {
            Passing result = site.prototype().results().get(index);
            int address = builder.offset(resultAddress, result.offset());
            int loaded = builder.load(result.type(), address, CallShape.accessTo(result));
            function.registers().replaceUses(results[index], loaded);
            results[index] = loaded;
        }
    }

    private static boolean resultsNeedCode(int[] results, int[][] parts) {
        for (int index = 0; index < results.length; index++) {
            if (parts[index][0] != results[index]) {
                return true;
            }
        }
        return false;
    }

    private void receiveResults(int[] results, int[][] parts) {
        moveAfterCall();
        List<Assignment.Value> values = shape.results().values();
        // The float stack is emptied first, since joining may call the library.
        for (int index = 0; index < results.length; index++) {
            for (int part = 0; part < parts[index].length; part++) {
                if (parts[index][part] == NO_REGISTER) {
                    parts[index][part] = machine.popFloat(
                            builder, values.get(index).carrier().type());
                }
            }
        }
        for (int index = 0; index < results.length; index++) {
            results[index] = boundary.receive(values.get(index), parts[index], results[index]);
        }
    }

    private void moveAfterCall() {
        if (!call.hasFlag(InstructionFlags.ENDS_BLOCK)) {
            builder.after(call);
            return;
        }
        Edge normal = call.block().successorEdge(0);
        Block next = normal.to().predecessorCount() > 1 || normal.to().hasPhis() ? normal.split() : normal.to();
        builder.at(next, next.first());
    }

    /** Lowers it as a jump that ends its block, where nothing may follow it any more. */
    void lowerAsTailCall(OwnBoundary caller, long calleeOperand) {
        builder.before(call);
        boundary.add(calleeOperand);
        long shift = caller.shape().poppedBytes() - shape.poppedBytes();
        int[] arguments = arguments(caller.resultAddress());
        List<Assignment.Value> values = shape.arguments().values();
        // Whatever is read from the incoming area is read before anything is stored there.
        for (int index = 0; index < arguments.length; index++) {
            if (shift == 0 && caller.isAlreadyInPlace(index, arguments[index], values.get(index))) {
                arguments[index] = NO_REGISTER;
            } else if (values.get(index).isByValue()) {
                arguments[index] = copyAside(arguments[index], values.get(index).passing());
            }
        }
        Boundary.StackArea stack = offset -> {
            caller.giveUpStackParameters();
            return caller.incomingAddress(shift + offset);
        };
        if (shift != 0 && machine.linkage().pushesReturnAddress()) {
            int size = addressType.bytes();
            MemoryAccess access = MemoryAccess.of(size, size);
            builder.store(
                    builder.load(addressType, caller.incomingAddress(-size), access), stack.address(-size), access);
        }
        for (int index = 0; index < arguments.length; index++) {
            if (arguments[index] != NO_REGISTER) {
                send(values.get(index), arguments[index], stack);
            }
        }
        if (site.prototype().isVariadic() && site.tail() == CallSite.Tail.REQUIRED) {
            caller.forwardUnnamed(boundary);
        } else {
            addFloatCount();
        }
        if (shift != 0) {
            boundary.add(Operand.immediate(shift));
        }
        boundary.applyTo(call);
        call.setOpcode(Operation.TAIL_CALL.opcode());
        call.setAttachment(CallSite.lowered(site.convention(), site.attributes(), RegisterSet.EMPTY));
    }

    private int copyAside(int source, Passing what) {
        FrameObject aside = function.frame().create(FrameObject.Kind.LOCAL, what.size(), what.alignment());
        int address = builder.frameAddress(addressType, aside, 0);
        copy(address, what.alignment(), source, 0, what);
        return address;
    }
}
