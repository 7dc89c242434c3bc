package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.MemoryRange;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.Legality;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces stores to neighbouring bytes by one wider store, where the values are constants or the parts of one
 * register in either order. It needs generic SSA.
 *
 * <pre>
 * store i8 1, %p
 * store i8 2, %p+1       =>   store i16 513, %p
 * </pre>
 */
public final class StoreMerging {
    private static final int LONGEST_RUN = 32;
    private static final MachineType ZERO_VECTOR = MachineType.I32.withLanes(4);

    /** A store of the bits of {@code source} from {@code shift} up; without a source, of a constant. */
    private record Store(Instruction instruction, MemoryRange range, int source, int shift) {}

    private final RegisterTable registers;
    private final Legality legality;
    private final Builder builder;
    private final AliasAnalysis aliases;

    /** In bytes. */
    private final int widest;
    /** Stores with one origin and no overlap, each of which could be put off until the last. */
    private final List<Store> run = new ArrayList<>();

    private StoreMerging(PassContext context) {
        registers = context.function().registers();
        legality = context.target().legality();
        widest = context.function().attributes().has("noimplicitfloat") ? Long.BYTES : ZERO_VECTOR.bytes();
        builder = context.newBuilder();
        aliases = new AliasAnalysis(context.function());
    }

    public static void run(PassContext context) {
        StoreMerging pass = new StoreMerging(context);
        for (Block block : context.function().blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.operation() == Operation.STORE && !cursor.hasSideEffects()) {
                    pass.visitStore(cursor);
                } else if (!pass.run.isEmpty() && pass.interrupts(cursor)) {
                    pass.mergeRun();
                }
            }
        }
    }

    private boolean interrupts(Instruction instruction) {
        if (instruction.operation() == Operation.LOAD && !instruction.hasSideEffects()) {
            return overlapsRun(aliases.rangeOf(instruction));
        }
        return instruction.has(Property.OPAQUE)
                || instruction.hasSideEffects()
                || instruction.operation() == Operation.INLINE_ASSEMBLY;
    }

    private boolean overlapsRun(MemoryRange range) {
        for (int index = 0; index < run.size(); index++) {
            if (aliases.mayOverlap(run.get(index).range, range)) {
                return true;
            }
        }
        return false;
    }

    private void visitStore(Instruction store) {
        Store part = describe(store);
        if (part == null && run.isEmpty()) {
            return;
        }
        MemoryRange range = part == null ? aliases.rangeOf(store) : part.range;
        boolean startsAnother = part != null && !run.isEmpty() && !range.hasOriginOf(run.getFirst().range);
        if (startsAnother || run.size() == LONGEST_RUN || overlapsRun(range.untyped())) {
            mergeRun();
        }
        if (part != null) {
            run.add(part);
        }
    }

    private @Nullable Store describe(Instruction store) {
        MachineType type = store.type(0);
        Instruction value = store.source(0);
        if (type.isVector()
                || type.bits() > Long.SIZE
                || type.bits() != store.access().size() * Byte.SIZE) {
            return null;
        }
        if (value.operation() == Operation.CONSTANT) {
            return new Store(store, aliases.rangeOf(store), NO_REGISTER, 0);
        }
        if (value.operation() != Operation.TRUNCATE) {
            return null;
        }
        Instruction whole = value.source(1);
        boolean isShifted = whole.operation() == Operation.LOGICAL_SHIFT_RIGHT
                || whole.operation() == Operation.ARITHMETIC_SHIFT_RIGHT;
        int shift = isShifted ? Shifts.constantAmount(whole) : -1;
        return shift >= 0 && shift + type.bits() <= value.type(1).bits()
                ? new Store(store, aliases.rangeOf(store), whole.register(1), shift)
                : new Store(store, aliases.rangeOf(store), value.register(1), 0);
    }

    private void mergeRun() {
        if (run.size() > 1) {
            run.sort((first, second) -> Long.compare(first.range.offset(), second.range.offset()));
        }
        int start = 0;
        while (start + 1 < run.size()) {
            int count = 0;
            for (int size = widest; size > 1 && count == 0; size /= 2) {
                count = merge(start, size);
            }
            start += Math.max(count, 1);
        }
        run.clear();
    }

    /** Merges the stores from {@code start} on that fill {@code size} bytes, and gives their number, or else 0. */
    private int merge(int start, int size) {
        Store first = run.get(start);
        Instruction last = first.instruction;
        int end = start;
        long filled = 0;
        for (; end < run.size() && filled < size; end++) {
            Store next = run.get(end);
            if (next.range.offset() != first.range.offset() + filled || next.source != first.source) {
                return 0;
            }
            filled += next.range.size();
            last = last.comesBefore(next.instruction) ? next.instruction : last;
        }
        MachineType type = size > Long.BYTES ? ZERO_VECTOR : MachineType.integer(size * Byte.SIZE);
        MemoryAccess access = first.instruction.access().part(0, size);
        if (filled != size
                || end - start < 2
                || !legality.isLegal(type)
                || !legality.allowsAccess(type, access.alignment())) {
            return 0;
        }
        List<Store> parts = run.subList(start, end);
        builder.before(last);
        int value = first.source == NO_REGISTER ? joinedConstant(parts, type) : joinedParts(parts, type);
        if (value == NO_REGISTER) {
            return 0;
        }
        builder.store(value, first.instruction.register(1), access);
        parts.forEach(part -> part.instruction.erase());
        return parts.size();
    }

    private int joinedConstant(List<Store> parts, MachineType type) {
        long bits = 0;
        for (Store part : parts.reversed()) {
            int width = part.instruction.type(0).bits();
            long value = Bits.zeroExtend(registers.constantValue(part.instruction.register(0)), width);
            if (type.isVector() && value != 0) {
                return NO_REGISTER;
            }
            bits = bits << width | value;
        }
        return builder.constant(type, bits);
    }

    private int joinedParts(List<Store> parts, MachineType type) {
        Store first = parts.getFirst();
        boolean ascends = true;
        boolean descends = legality.has(Operation.BYTE_SWAP, type);
        for (Store part : parts) {
            long distance = (part.range.offset() - first.range.offset()) * Byte.SIZE;
            ascends &= part.shift == first.shift + distance;
            descends &= part.shift == first.shift - distance && part.range.size() == 1;
        }
        if (type.isVector() || !(ascends || descends)) {
            return NO_REGISTER;
        }
        int shifted = builder.binaryWith(
                Operation.LOGICAL_SHIFT_RIGHT, first.source, ascends ? first.shift : parts.getLast().shift);
        int value = builder.convert(Operation.TRUNCATE, type, shifted);
        return ascends ? value : builder.unary(Operation.BYTE_SWAP, value);
    }
}
