package dev.lathe.analysis;

import dev.lathe.mir.AliasType;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether generic instructions may touch the same memory, from their addresses, from which objects have had their
 * address taken, from {@code noalias}, and from the front end's types. A target's instruction may touch anything.
 *
 * <p>An instance stays true while instructions are moved, erased or replaced by equal ones.
 */
public final class AliasAnalysis {
    /** The function attribute which promises that no two symbols of the module name the same data. */
    public static final String DISTINCT_SYMBOLS = "distinct-symbols";

    /**
     * The function attribute which says that other threads run the function with the same parameters. What a {@code
     * noalias} one points to may then change at a barrier.
     */
    public static final String SHARED_PARAMETERS = "shared-parameters";

    private static final int MOST_OFFSETS = 4;

    private final RegisterTable registers;
    private final MemoryObjects objects;
    private final boolean hasPointers;

    public AliasAnalysis(MachineFunction function) {
        this.registers = function.registers();
        this.objects = new MemoryObjects(function);
        this.hasPointers = function.stage() == Stage.GENERIC;
    }

    /** Whether a load cannot move across the instruction without asking {@link #mayChange}. */
    public static boolean isWriter(Instruction instruction) {
        return instruction.mayWriteMemory() || isLifetimeMarker(instruction);
    }

    public static boolean isLifetimeMarker(Instruction instruction) {
        return instruction.operation() == Operation.LIFETIME_START || instruction.operation() == Operation.LIFETIME_END;
    }

    /** Of a load or a store. */
    public MemoryRange rangeOf(Instruction access) {
        return rangeOf(
                access.register(1), access.access().size(), access.access().aliasType());
    }

    public MemoryRange rangeOf(int address, long size, @Nullable AliasType type) {
        int base = address;
        long offset = 0;
        Instruction definition = registers.definition(base);
        for (int step = 0; step < MOST_OFFSETS && addsConstant(definition); step++) {
            offset += registers.constantValue(definition.register(2));
            base = definition.register(1);
            definition = registers.definition(base);
        }
        boolean isFixed =
                definition.operation() == Operation.FRAME_ADDRESS || definition.operation() == Operation.SYMBOL_ADDRESS;
        int object = hasPointers || isFixed ? objects.objectOf(base) : MemoryObjects.ANY;
        return isFixed
                ? new MemoryRange(Operand.NO_REGISTER, offset + definition.immediate(2), size, object, type)
                : new MemoryRange(base, offset, size, object, type);
    }

    private boolean addsConstant(Instruction definition) {
        return definition.operation() == (hasPointers ? Operation.POINTER_ADD : Operation.ADD)
                && registers.isConstant(definition.register(2));
    }

    /** What a store, a copy, a fill or a lifetime marker overwrites; null for all other instructions. */
    public @Nullable MemoryRange written(Instruction instruction) {
        return switch (instruction.operation()) {
            case STORE -> instruction.access().isPlain() ? rangeOf(instruction) : null;
            case MEMORY_COPY, MEMORY_MOVE, MEMORY_SET ->
                instruction.hasSideEffects() ? null : blockOperand(instruction, 0);
            case LIFETIME_START, LIFETIME_END -> {
                FrameObject object = instruction.frameObject(0);
                yield new MemoryRange(
                        Operand.NO_REGISTER,
                        0,
                        Math.min(object.size(), MemoryRange.UNBOUNDED),
                        MemoryObjects.of(object),
                        null);
            }
            default -> null;
        };
    }

    /** The destination (0) or the source (1) of a copy. */
    public MemoryRange blockOperand(Instruction instruction, int index) {
        int size = instruction.register(2);
        boolean bounded = registers.isConstant(size)
                && Long.compareUnsigned(registers.constantValue(size), MemoryRange.UNBOUNDED) < 0;
        return rangeOf(
                instruction.register(index), bounded ? registers.constantValue(size) : MemoryRange.UNBOUNDED, null);
    }

    public boolean mayOverlap(MemoryRange first, MemoryRange second) {
        if (first.hasOriginOf(second)) {
            return first.overlapsAtSameOrigin(second);
        }
        if (first.type() != null && second.type() != null && !first.type().mayOverlap(second.type())) {
            return false;
        }
        return first.object() == second.object() || !hasPointers || objects.mayOverlap(first.object(), second.object());
    }

    /** Whether a {@link #isWriter writer} may change what a plain load reads. */
    public boolean mayChange(Instruction writer, MemoryRange range) {
        MemoryRange written = written(writer);
        if (written != null) {
            return mayOverlap(written, range);
        }
        return !isPrivate(range) && !onlyReads(writer);
    }

    /** Whether the instruction, or whoever gains control because of it, may read the bytes. */
    public boolean mayRead(Instruction instruction, MemoryRange range) {
        if (instruction.hasSideEffects() && !isLifetimeMarker(instruction)) {
            return !isPrivateLocal(range);
        }
        return switch (instruction.operation()) {
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD -> mayOverlap(rangeOf(instruction), range);
            case MEMORY_COPY, MEMORY_MOVE -> mayOverlap(blockOperand(instruction, 1), range);
            default -> instruction.has(Property.READS_MEMORY) || instruction.operation() == Operation.INLINE_ASSEMBLY;
        };
    }

    /** Whether it is a call whose attributes say that it writes no memory. */
    public static boolean onlyReads(Instruction instruction) {
        if (!(instruction.attachment() instanceof CallSite call)) {
            return false;
        }
        String effects = call.attributes().value("memory");
        return !effects.isEmpty() && !effects.contains("write");
    }

    private boolean isPrivate(MemoryRange range) {
        return hasPointers && objects.isPrivate(range.object());
    }

    /** Whether the bytes lie in a local variable that only this function's plain accesses reach. */
    public boolean isPrivateLocal(MemoryRange range) {
        return isLocal(range) && isPrivate(range);
    }

    /** Whether the bytes lie behind a {@code noalias} parameter that only this function's plain accesses use. */
    public boolean isConfinedParameter(MemoryRange range) {
        return hasPointers && objects.isConfinedParameter(range.object());
    }

    public boolean isLocal(MemoryRange range) {
        return objects.localOf(range.object()) != null;
    }

    /** Whether a load cannot fault, wherever it is put. */
    public boolean isDereferenceable(Instruction load) {
        Instruction address = load.source(1);
        return switch (address.operation()) {
            case FRAME_ADDRESS ->
                address.immediate(2) >= 0
                        && address.immediate(2)
                                <= address.frameObject(1).size() - load.access().size();
            case SYMBOL_ADDRESS ->
                address.immediate(2) == 0
                        && !address.symbol(1).mayBeNull()
                        && load.access().size() <= Math.min(load.access().alignment(), Long.BYTES);
            default -> false;
        };
    }
}
