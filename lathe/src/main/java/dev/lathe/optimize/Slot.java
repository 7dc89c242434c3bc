package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.mir.Block;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A local stack object that is only loaded, stored, copied and filled, at constant offsets within its bounds. */
final class Slot {
    private final FrameObject object;
    private final RegisterTable registers;
    private final Index index;
    private final List<Instruction> markers = new ArrayList<>();

    boolean isPromoted;

    /** The address leaves of each object. Rewriting one object's copies adds leaves of others, so it catches up. */
    private static final class Index {
        final MachineFunction function;
        final List<List<Instruction>> addresses = new ArrayList<>();
        int leafCount;

        Index(MachineFunction function) {
            this.function = function;
            function.frame().objects().forEach(_ -> addresses.add(new ArrayList<>()));
        }

        List<Instruction> addressesOf(FrameObject object) {
            for (; leafCount < function.leaves().size(); leafCount++) {
                Instruction leaf = function.leaves().get(leafCount);
                if (leaf.operation() == Operation.FRAME_ADDRESS) {
                    addresses.get(leaf.frameObject(1).id()).add(leaf);
                }
            }
            return addresses.get(object.id());
        }
    }

    private Slot(FrameObject object, Index index) {
        this.object = object;
        this.index = index;
        this.registers = index.function.registers();
    }

    static List<Slot> findAll(MachineFunction function) {
        @Nullable Slot[] slots = new Slot[function.frame().objects().size()];
        Index index = new Index(function);
        List<Slot> found = new ArrayList<>();
        for (FrameObject object : function.frame().objects()) {
            Slot slot = new Slot(object, index);
            if (object.kind() == FrameObject.Kind.LOCAL && slot.isOnlyAccessed()) {
                slots[object.id()] = slot;
                found.add(slot);
            }
        }
        if (!found.isEmpty()) {
            findMarkers(function, slots);
        }
        return found;
    }

    private static void findMarkers(MachineFunction function, @Nullable Slot[] slots) {
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                Slot slot = AliasAnalysis.isLifetimeMarker(cursor)
                        ? slots[cursor.frameObject(0).id()]
                        : null;
                if (slot != null) {
                    slot.markers.add(cursor);
                }
            }
        }
    }

    private List<Instruction> addresses() {
        return index.addressesOf(object);
    }

    /** Not if there is no access at all, since then there is nothing to do. */
    private boolean isOnlyAccessed() {
        boolean isUsed = false;
        for (Instruction address : addresses()) {
            if (!isOnlyAccessed(address)) {
                return false;
            }
            isUsed |= registers.useCount(address.result()) > 0;
        }
        return isUsed;
    }

    private boolean isOnlyAccessed(Instruction address) {
        for (int use = 0; use < registers.useCount(address.result()); use++) {
            Instruction user = registers.user(address.result(), use);
            int index = registers.useOperandIndex(address.result(), use);
            boolean accesses = switch (user.operation()) {
                case LOAD, STORE -> index == 1;
                case MEMORY_SET ->
                    index == 0 && registers.isConstant(user.register(1)) && registers.isConstant(user.register(2));
                case MEMORY_COPY, MEMORY_MOVE ->
                    index < 2 && registers.isConstant(user.register(2)) && !isAddress(user.source(1 - index));
                default -> false;
            };
            long offset = address.immediate(2);
            if (!accesses
                    || user.hasSideEffects()
                    || offset < 0
                    || sizeOf(user) <= 0
                    || sizeOf(user) > object.size() - offset) {
                return false;
            }
        }
        return true;
    }

    boolean isAddress(Instruction definition) {
        return definition.operation() == Operation.FRAME_ADDRESS && definition.frameObject(1) == object;
    }

    long sizeOf(Instruction access) {
        return Motion.isLoadOrStore(access) ? access.access().size() : registers.constantValue(access.register(2));
    }

    long offsetOf(Instruction access) {
        return access.source(!Motion.isLoadOrStore(access) && isAddress(access.source(0)) ? 0 : 1)
                .immediate(2);
    }

    boolean hasLoadOrStore() {
        for (Instruction access : accesses()) {
            if (Motion.isLoadOrStore(access)) {
                return true;
            }
        }
        return false;
    }

    /** Those of this moment: promoting another object turns the copies between the two into loads and stores. */
    List<Instruction> accesses() {
        List<Instruction> accesses = new ArrayList<>();
        for (Instruction address : addresses()) {
            for (int use = 0; use < registers.useCount(address.result()); use++) {
                accesses.add(registers.user(address.result(), use));
            }
        }
        return accesses;
    }

    /** With the lifetime markers, block by block. */
    List<Instruction> accessesInOrder() {
        List<Instruction> accesses = accesses();
        accesses.addAll(markers);
        accesses.sort((first, second) -> first.isIn(second.block())
                ? Boolean.compare(second.comesBefore(first), first.comesBefore(second))
                : Integer.compare(first.block().id(), second.block().id()));
        return accesses;
    }
}
