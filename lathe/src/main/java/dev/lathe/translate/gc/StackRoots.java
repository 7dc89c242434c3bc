package dev.lathe.translate.gc;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The stack objects whose types hold references, and which did not become SSA values: aggregates, and variables whose
 * address is taken. They start as null and every statepoint lists them, so the collector updates them in place.
 */
public final class StackRoots {
    /** A record has room for no more pairs. */
    private static final int MOST_REFERENCES = 1 << 15;

    private record Root(FrameObject object, long offset) {}

    private final DataLayout layout;
    private final List<Root> roots = new ArrayList<>();
    private final BitSet objects = new BitSet();

    public StackRoots(DataLayout layout) {
        this.layout = layout;
    }

    public static boolean holdsReferences(IrType type) {
        if (type instanceof StructType struct) {
            for (int index = 0; index < IrTypes.memberCount(struct); index++) {
                if (holdsReferences(IrTypes.member(struct, index))) {
                    return true;
                }
            }
            return false;
        } else if (type instanceof ArrayType array) {
            return array.length() > 0 && holdsReferences(array.element());
        } else if (type instanceof VectorType vector) {
            return holdsReferences(vector.element());
        }
        return type instanceof PointerType pointer && pointer.addressSpace() == Homes.HEAP_SPACE;
    }

    /** Adds a stack object that is filled with values of a type which holds references. */
    public void add(FrameObject object, IrType element) {
        objects.set(object.id());
        long size = layout.allocationSize(element);
        addEach(object, element, object.size() / size, 0);
    }

    private void addEach(FrameObject object, IrType element, long count, long offset) {
        for (long index = 0; index < count; index++) {
            add(object, element, offset + index * layout.allocationSize(element));
        }
    }

    private void add(FrameObject object, IrType type, long offset) {
        if (!holdsReferences(type)) {
            return;
        }
        if (type instanceof StructType struct) {
            for (int index = 0; index < IrTypes.memberCount(struct); index++) {
                add(object, IrTypes.member(struct, index), offset + layout.fieldOffset(struct, index));
            }
        } else if (type instanceof ArrayType array) {
            addEach(object, array.element(), array.length(), offset);
        } else if (type instanceof VectorType vector) {
            addEach(object, vector.element(), vector.lanes(), offset);
        } else if (roots.size() < MOST_REFERENCES) {
            roots.add(new Root(object, offset));
        } else {
            throw new UnsupportedInputException(null, "the allocas of a function hold too many references");
        }
    }

    /** Whether a lifetime marker is that of a root, whose room must be its own throughout. */
    boolean isMarkedBy(Instruction marker) {
        return objects.get(marker.frameObject(0).id());
    }

    /** Refuses the store of a reference to the stack if the collector would miss it there, or take it for a base. */
    void check(Instruction store, BasePointers bases) {
        Instruction address = store.source(1);
        while (address.operation() == Operation.POINTER_ADD) {
            address = address.source(1);
        }
        boolean isFixed = address.operation() == Operation.FRAME_ADDRESS;
        if (isFixed ? !objects.get(address.frameObject(1).id()) : address.operation() == Operation.STACK_ALLOCATE) {
            throw store.unsupported("a reference is stored in an alloca whose type holds none");
        }
        if (isFixed && bases.isDerived(store.register(0))) {
            throw store.unsupported("a derived pointer is stored in an alloca that is not a plain variable");
        }
    }

    /** Clears the roots at the builder's position, and lists them at each statepoint. */
    void report(Builder builder, Homes homes, List<MapDraft> statepoints) {
        MachineType type = MachineType.pointer(Homes.HEAP_SPACE, layout.pointerBits(Homes.HEAP_SPACE));
        for (Root root : roots) {
            int address = homes.addressOf(root.object(), root.offset());
            long alignment = Bits.alignmentAt(root.object().alignment(), root.offset());
            builder.store(builder.constant(type, 0), address, MemoryAccess.of(type.bytes(), alignment));
            for (MapDraft statepoint : statepoints) {
                statepoint.addPair(type, address, address);
            }
        }
    }
}
