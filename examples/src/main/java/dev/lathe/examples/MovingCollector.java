package dev.lathe.examples;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.lathe.builder.Attribute;
import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.Comparison;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadedModule;
import dev.lathe.stackmap.StackMaps;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A copying collector, written in Java, for compiled code that builds binary trees. The code says only which pointers
 * are references. Lathe turns its calls into statepoints, and the collector finds and updates the references of every
 * frame through the stack maps. The walk over the frames is that of x86-64.
 */
@SuppressWarnings("restricted")
public final class MovingCollector {
    /** A node is two references. Once it has moved, the first is its new address and the second {@link #MOVED}. */
    private static final long NODE_BYTES = 16;

    private static final long MOVED = -1;
    private static final long SPACE_BYTES = 1500 * NODE_BYTES;
    private static final Type REFERENCE = Type.pointer(1);
    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private final LoadedModule code;
    private MemorySegment space = Arena.global().allocate(SPACE_BYTES, NODE_BYTES);
    private MemorySegment spare = Arena.global().allocate(SPACE_BYTES, NODE_BYTES);
    private long used;
    private int collections;

    private MovingCollector() throws ReflectiveOperationException {
        MethodHandle allocate = MethodHandles.lookup()
                .bind(this, "allocate", MethodType.methodType(MemorySegment.class, MemorySegment.class));
        code = Jit.create().withFunction("allocate", allocate).load(program());
    }

    public static void main(String[] arguments) throws Throwable {
        MovingCollector collector = new MovingCollector();
        long nodes = 0;
        for (int round = 0; round < 10; round++) {
            MemorySegment tree = (MemorySegment) collector.code.function("tree").invokeExact(10);
            nodes += count(tree.address());
        }
        System.out.println(nodes + " nodes survived " + collector.collections + " collections");
        collector.code.close();
    }

    private static BuiltModule program() {
        ModuleBuilder module = new ModuleBuilder("trees");
        // This stub tells the runtime where its return address lies, which is where the walk starts.
        FunctionBuilder stub =
                module.define("newNode", Signature.of(REFERENCE).withAttributes(Attribute.of("noinline")));
        Value returnSlot = stub.intrinsic("llvm.addressofreturnaddress.p0", Type.POINTER);
        stub.returnValue(stub.call(module.declare("allocate", Signature.of(REFERENCE, Type.POINTER)), returnSlot));

        FunctionBuilder f = module.define("tree", Signature.of(REFERENCE, Type.I32));
        f.collector("statepoint-example");
        f.ifThen(f.compare(Comparison.EQUAL, f.parameter(0), Value.i32(0)), () -> f.returnValue(Value.zero(REFERENCE)));
        Value depth = f.subtract(f.parameter(0), Value.i32(1));
        Value left = f.call(f, depth);
        Value right = f.call(f, depth);
        Value node = f.call(stub);
        f.store(left, node);
        f.store(right, f.element(REFERENCE, node, Value.i64(1)));
        f.returnValue(node);
        return module.build();
    }

    MemorySegment allocate(MemorySegment returnSlot) {
        if (used == SPACE_BYTES) {
            collect(returnSlot.address());
        }
        return MemorySegment.ofAddress(take());
    }

    private long take() {
        used += NODE_BYTES;
        return space.address() + used - NODE_BYTES;
    }

    private void collect(long firstReturnSlot) {
        MemorySegment old = space;
        space = spare;
        spare = old;
        used = 0;
        long returnSlot = firstReturnSlot;
        Optional<StackMaps.Site> site = code.stackMaps().atReturnAddress(read(returnSlot));
        while (site.isPresent()) {
            long stackPointer = returnSlot + Long.BYTES;
            updateFrame(site.get().asStatepoint(), stackPointer);
            returnSlot = stackPointer + site.get().stackSize().orElseThrow();
            site = code.stackMaps().atReturnAddress(read(returnSlot));
        }
        for (long scanned = 0; scanned < used; scanned += Long.BYTES) {
            space.set(JAVA_LONG, scanned, moved(space.get(JAVA_LONG, scanned)));
        }
        // A reference that was missed would now lead nowhere.
        old.fill((byte) 0x7f);
        collections++;
    }

    /** References may share a slot, so all are read before any is written. */
    private void updateFrame(StackMaps.Statepoint statepoint, long stackPointer) {
        Map<Long, Long> updates = new HashMap<>();
        for (StackMaps.Reference reference : statepoint.references()) {
            if (reference.base() instanceof StackMaps.Location.Indirect base
                    && reference.derived() instanceof StackMaps.Location.Indirect derived) {
                long object = read(stackPointer + base.offset());
                long slot = stackPointer + derived.offset();
                updates.put(slot, read(slot) - object + moved(object));
            }
        }
        updates.forEach((slot, value) -> MEMORY.set(JAVA_LONG, slot, value));
    }

    private long moved(long node) {
        if (node != 0 && read(node + Long.BYTES) != MOVED) {
            long copy = take();
            MemorySegment.copy(MEMORY, node, MEMORY, copy, NODE_BYTES);
            MEMORY.set(JAVA_LONG, node, copy);
            MEMORY.set(JAVA_LONG, node + Long.BYTES, MOVED);
        }
        return node == 0 ? 0 : read(node);
    }

    private static long count(long node) {
        return node == 0 ? 0 : 1 + count(read(node)) + count(read(node + Long.BYTES));
    }

    private static long read(long address) {
        return MEMORY.get(JAVA_LONG, address);
    }
}
