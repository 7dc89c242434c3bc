package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A thread: its frames, its local memory, and what it waits for. */
final class PtxThread {
    static final int WARP_SIZE = 32;
    private static final int STACK_SIZE = 1 << 15;
    private static final long GARBAGE = 0xdead_beef_dead_beefL;

    /** A call in progress. */
    static final class Frame {
        final PtxFunction function;
        final long[] registers;
        final long base;
        int next;
        private final long callersStackTop;
        private final List<PtxTerm> callersResults;

        private Frame(PtxFunction function, PtxThread thread, List<PtxTerm> callersResults) {
            this.function = function;
            this.callersResults = callersResults;
            callersStackTop = thread.stackTop;
            base = thread.allocate(function.frameSize, function.frameAlignment);
            registers = new long[function.registerCount];
            Arrays.fill(registers, GARBAGE);
        }
    }

    /** Where an access goes. */
    record Place(PtxSpace space, MemoryRegion region, long address) {}

    final PtxGroup group;
    Frame frame;
    long stackTop = PtxSpace.LOCAL.start;
    boolean carry;

    @Nullable
    PtxMeeting meeting;

    private final int index;
    private final Deque<Frame> callers = new ArrayDeque<>();
    private boolean hasExited;
    private @Nullable MemoryRegion stack;

    PtxThread(PtxGroup group, int index, PtxFunction kernel) {
        this.group = group;
        this.index = index;
        frame = new Frame(kernel, this, List.of());
    }

    static ToLongFunction<PtxThread> specialRegister(String name) {
        int axis = name.charAt(name.length() - 1) - 'x';
        return switch (name.replaceFirst("\\.[xyz]$", ".")) {
            case "%tid." -> thread -> thread.group.launch.request.group().coordinate(thread.index, axis);
            case "%ntid." -> thread -> thread.group.launch.request.group().along(axis);
            case "%ctaid." -> thread -> thread.group.launch.request.grid().coordinate(thread.group.index, axis);
            case "%nctaid." -> thread -> thread.group.launch.request.grid().along(axis);
            case "%laneid" -> PtxThread::lane;
            case "%lanemask_lt" -> thread -> (1L << thread.lane()) - 1;
            case "%envreg0", "%envreg1", "%envreg2", "%envreg3", "%envreg4", "%envreg5" -> _ -> 0;
            case "WARP_SZ" -> _ -> WARP_SIZE;
            default -> throw new DeviceFault("unknown register " + name);
        };
    }

    int lane() {
        return index % WARP_SIZE;
    }

    boolean hasExited() {
        return hasExited;
    }

    /** Runs until the thread waits or exits, or for at most so many instructions, and tells how many it ran. */
    int run(int limit) {
        int count = 0;
        for (; count < limit && !hasExited && meeting == null; count++) {
            if (frame.next == frame.function.steps.size()) {
                leave();
                continue;
            }
            PtxFunction.Step step = frame.function.steps.get(frame.next++);
            try {
                if (step.guard() == null || (step.guard().read(this) & 1) != 0) {
                    step.action().accept(this);
                }
            } catch (DeviceFault fault) {
                throw fault.at("line %d, thread %d of group %d".formatted(step.line(), index, group.index));
            }
        }
        return count;
    }

    void waitFor(PtxMeeting others) {
        meeting = others;
    }

    void exit() {
        hasExited = true;
    }

    void call(PtxFunction callee, List<PtxTerm> arguments, List<PtxTerm> results) {
        if (callee.steps.isEmpty() || callee.isKernel) {
            throw new DeviceFault(callee.name + " is no device function with a body");
        }
        Frame inner = new Frame(callee, this, results);
        callers.push(frame);
        pass(frame, arguments, inner, callee.parameters);
    }

    void leave() {
        if (callers.isEmpty()) {
            exit();
        } else {
            stackTop = frame.callersStackTop;
            pass(frame, frame.function.results, callers.getFirst(), frame.callersResults);
            callers.pop();
        }
    }

    /** Copies parameters or results from one frame to another, and goes on in that one. */
    private void pass(Frame from, List<PtxTerm> sources, Frame to, List<PtxTerm> destinations) {
        if (sources.size() != destinations.size()) {
            throw new DeviceFault("a call and its callee disagree on the number of values");
        }
        for (int i = 0; i < sources.size(); i++) {
            frame = from;
            byte[] bytes = bytesOf(sources.get(i), destinations.get(i));
            frame = to;
            if (destinations.get(i) instanceof PtxTerm.Variable variable) {
                stack().storeBytes(variable.read(this), bytes);
            } else {
                destinations.get(i).write(this, new MemoryRegion("a value", 0, bytes).load(0, bytes.length));
            }
        }
        frame = to;
    }

    private byte[] bytesOf(PtxTerm source, PtxTerm destination) {
        int size = destination instanceof PtxTerm.Variable variable ? variable.size() : -1;
        if (source instanceof PtxTerm.Variable variable) {
            if (size >= 0 && size != variable.size()) {
                throw new DeviceFault("a call and its callee disagree on the size of a value");
            }
            return stack().loadBytes(variable.read(this), variable.size());
        }
        MemoryRegion value = new MemoryRegion("a value", 0, new byte[size < 0 ? Long.BYTES : size]);
        value.store(0, value.bytes().length, source.read(this));
        return value.bytes();
    }

    /** Takes local memory. It gets no more than the alignment that was asked for, so that relying on more is a fault. */
    long allocate(long size, long alignment) {
        long start = MemoryRegion.alignUp(stackTop + alignment, 2 * alignment) - alignment;
        stackTop = start + size;
        if (size < 0 || stackTop > PtxSpace.LOCAL.start + STACK_SIZE) {
            throw new DeviceFault("the stack overflows");
        }
        return start;
    }

    private MemoryRegion stack() {
        if (stack == null) {
            stack = MemoryRegion.uninitialized("local memory", PtxSpace.LOCAL.start, STACK_SIZE);
        }
        return stack;
    }

    /** Finds the memory of an access, which must be aligned to its size. No space means a generic address. */
    Place locate(@Nullable PtxSpace stated, PtxTerm operand, int size) {
        long address = operand.read(this);
        PtxSpace space = stated;
        if (space == null && operand instanceof PtxTerm.Address(PtxTerm.Variable variable, var _)) {
            space = variable.space();
        } else if (space == null) {
            space = PtxSpace.ofGeneric(address);
            address -= space.window;
        }
        if (address % size != 0) {
            throw new DeviceFault("%d bytes at %#x are not aligned".formatted(size, address));
        }
        // The parameters of calls lie in the frames.
        boolean isOnStack = space == PtxSpace.LOCAL || (space == PtxSpace.PARAM && address >= PtxSpace.LOCAL.start);
        if (isOnStack && address + size > stackTop) {
            throw new DeviceFault("%d bytes at %#x are beyond the frame".formatted(size, address));
        }
        return new Place(space, isOnStack ? stack() : group.regionOf(space, address), address);
    }
}
