package dev.lathe.targets.nvptx;

import dev.lathe.ir.Ordering;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Property;
import dev.lathe.mir.Scope;
import dev.lathe.target.AddressSpace;

/** Spells what a load, a store or an atomic operation says about its memory: ordering, scope, state space and cache. */
final class NvptxQualifiers {
    private NvptxQualifiers() {}

    /** Such as {@code .acquire.gpu.global} or {@code .global.nc}. */
    static String of(Instruction instruction) {
        MemoryAccess access = instruction.access();
        int space = access.addressSpace();
        String stateSpace = NvptxAddresses.stateSpace(space);
        if (stateSpace == null) {
            throw instruction.unsupported("PTX has no address space " + space);
        } else if (space == AddressSpace.CONSTANT && instruction.has(Property.WRITES_MEMORY)) {
            throw instruction.unsupported("constant memory cannot be written");
        }
        boolean othersMayWrite =
                space == AddressSpace.GENERIC || space == AddressSpace.GLOBAL || space == AddressSpace.SHARED;
        if (!othersMayWrite) {
            return stateSpace;
        } else if (access.ordering() != Ordering.NOT_ATOMIC) {
            return semantics(instruction) + scope(Scope.named(access.scope())) + stateSpace;
        } else if (access.isVolatile()) {
            return ".volatile" + stateSpace;
        }
        return (access.invariant() && space == AddressSpace.GLOBAL) ? stateSpace + ".nc" : stateSpace;
    }

    /** A sequentially consistent access has a fence before it too. */
    private static String semantics(Instruction instruction) {
        return switch (instruction.access().ordering()) {
            case NOT_ATOMIC, UNORDERED, MONOTONIC -> ".relaxed";
            case ACQUIRE -> ".acquire";
            case RELEASE -> ".release";
            case ACQ_REL, SEQ_CST -> {
                if (!instruction.has(Property.WRITES_MEMORY)) {
                    yield ".acquire";
                }
                yield instruction.has(Property.READS_MEMORY) ? ".acq_rel" : ".release";
            }
        };
    }

    private static String scope(Scope scope) {
        return switch (scope) {
            case THREAD, WAVE, GROUP -> ".cta";
            case CLUSTER, DEVICE -> ".gpu";
            case SYSTEM -> ".sys";
        };
    }
}
