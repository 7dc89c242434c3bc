package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.Legality;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies or fills memory: a few bytes with the widest accesses that the machine has, and more by the C library.
 *
 * <pre>
 * memcpy %d, %s, 23   =>   16 bytes at offset 0, and 8 bytes at offset 15
 * </pre>
 */
final class BlockMoves {
    /** The most accesses of the widest kind that replace a call. A move holds all of them in registers at once. */
    private static final int COPY_LIMIT = 8;

    private static final int FILL_LIMIT = 16;
    private static final int SMALL_CODE_LIMIT = 4;

    private record Chunk(MachineType type, long offset) {}

    private final LegalBuilder code;
    private final Instruction instruction;
    private final boolean fills;
    private final int destination;
    private final int source;
    private final MemoryAccess written;
    private final MemoryAccess read;

    BlockMoves(LegalBuilder code, Instruction instruction, Pointers pointers) {
        this.code = code;
        this.instruction = instruction;
        this.fills = instruction.operation() == Operation.MEMORY_SET;
        this.destination = instruction.register(0);
        this.source = instruction.register(1);
        this.written = accessAt(instruction.immediate(3), pointers.addressSpace(instruction, 0));
        this.read = fills ? written : accessAt(instruction.immediate(4), pointers.addressSpace(instruction, 1));
    }

    private MemoryAccess accessAt(long alignment, int addressSpace) {
        return new MemoryAccess(1, Math.max(alignment, 1), addressSpace, isVolatile(), Ordering.NOT_ATOMIC, "", false);
    }

    private boolean isVolatile() {
        return instruction.hasFlag(InstructionFlags.PINNED);
    }

    int rewrite() {
        int size = code.zeroExtend(code.type(destination), instruction.register(2));
        List<Chunk> chunks =
                code.registers().isConstant(size) ? plan(0, code.registers().constantValue(size), limit()) : null;
        if (chunks != null) {
            moveChunks(chunks);
        } else if (instruction.hasFlag(InstructionFlags.ALWAYS_INLINE)
                || !code.hasLibrary()
                || written.addressSpace() != 0
                || read.addressSpace() != 0) {
            moveInLoop(size);
        } else {
            int second = fills ? code.zeroExtend(MachineType.I32, source) : source;
            code.call(instruction.operation().mnemonic(), null, destination, second, size);
        }
        return NO_REGISTER;
    }

    private int limit() {
        Attributes attributes = instruction.function().attributes();
        if (attributes.has("optsize") || attributes.has("minsize")) {
            return SMALL_CODE_LIMIT;
        }
        return fills ? FILL_LIMIT : COPY_LIMIT;
    }

    /** The accesses that cover the bytes from {@code start} on, or null if they are too many. */
    private @Nullable List<Chunk> plan(long start, long size, int limit) {
        List<Chunk> chunks = new ArrayList<>();
        long offset = start;
        while (offset != size) {
            if (size < 0 || chunks.size() == limit) {
                return null;
            }
            long left = size - offset;
            MachineType type = widestWithin(left, offset);
            if (type.bytes() < left && offset > 0 && !isVolatile()) {
                // One access that overlaps the one before does the work of several small ones.
                long covering = 1L << Bits.ceilingLog2(left);
                MachineType last = covering <= size ? widestWithin(covering, size - covering) : type;
                if (last.bytes() > left) {
                    type = last;
                    offset = size - covering;
                }
            }
            chunks.add(new Chunk(type, offset));
            offset += type.bytes();
        }
        return chunks;
    }

    private MachineType widestWithin(long bytes, long offset) {
        long alignment = Bits.alignmentAt(Math.min(written.alignment(), read.alignment()), offset);
        Legality legality = code.legality();
        MachineType best = MachineType.I8;
        for (int size = 2; size <= Math.min(bytes, legality.wordType().bytes()); size *= 2) {
            MachineType type = MachineType.integer(size * Byte.SIZE);
            best = legality.allowsAccess(type, alignment) ? type : best;
        }
        if (instruction.function().attributes().has("noimplicitfloat")) {
            return best;
        }
        for (MachineType type : legality.registerTypes()) {
            boolean fits = type.bytes() > best.bytes() && type.bytes() <= bytes;
            if (fits && type.scalar() == MachineType.I8 && legality.allowsAccess(type, alignment) && canHold(type)) {
                best = type;
            }
        }
        return best;
    }

    private boolean canHold(MachineType vector) {
        return !fills || code.registers().isConstant(source) || code.has(Operation.SPLAT, vector);
    }

    private void moveChunks(List<Chunk> chunks) {
        boolean mayOverlap = instruction.operation() == Operation.MEMORY_MOVE;
        int[] contents = new int[chunks.size()];
        for (int index = 0; index < contents.length; index++) {
            Chunk chunk = chunks.get(index);
            boolean repeats = fills && index > 0 && chunks.get(index - 1).type() == chunk.type();
            contents[index] = repeats ? contents[index - 1] : contentsOf(chunk);
            if (!mayOverlap) {
                store(chunk, contents[index]);
            }
        }
        for (int index = 0; mayOverlap && index < contents.length; index++) {
            store(chunks.get(index), contents[index]);
        }
    }

    private int contentsOf(Chunk chunk) {
        MachineType type = chunk.type();
        if (!fills) {
            return code.load(type, code.offset(source, chunk.offset()), read.part(chunk.offset(), type.bytes()));
        }
        if (type.isVector()) {
            return code.splat(type, source);
        }
        MachineType product = type.bits() == Short.SIZE ? MachineType.I32 : type;
        int repeated = code.with(Operation.MULTIPLY, code.zeroExtend(product, source), 0x0101_0101_0101_0101L);
        return code.truncate(type, repeated, Fill.ANY);
    }

    private void store(Chunk chunk, int value) {
        code.store(
                value,
                code.offset(destination, chunk.offset()),
                written.part(chunk.offset(), chunk.type().bytes()));
    }

    private void moveChunksInLoop(long size) {
        MachineType type = widestWithin(size, 0);
        long end = size & -type.bytes();
        int filler = fills ? contentsOf(new Chunk(type, 0)) : NO_REGISTER;
        InlineLoop loop = new InlineLoop(code, 1 - (float) type.bytes() / end);
        Instruction index = loop.variable(code.constant(code.type(destination), 0));
        moveAt(index.result(), type, filler);
        int next = code.offset(index.result(), type.bytes());
        loop.advance(index, next);
        loop.repeatWhile(code.compareWith(Predicate.NE, next, end));
        moveChunks(Objects.requireNonNull(plan(end, size, type.bytes())));
    }

    /** Moves one value at an offset that is a multiple of its size. */
    private void moveAt(int offset, MachineType type, int filler) {
        int value = filler;
        if (!fills) {
            int from = code.add(source, code.zeroExtend(code.type(source), offset));
            value = code.load(type, from, read.part(type.bytes(), type.bytes()));
        }
        code.store(value, code.add(destination, offset), written.part(type.bytes(), type.bytes()));
    }

    private void moveInLoop(int size) {
        long known = code.registers().isConstant(size) ? code.registers().constantValue(size) : 0;
        if (known > 0 && instruction.operation() != Operation.MEMORY_MOVE) {
            moveChunksInLoop(known);
        } else {
            moveBytesInLoop(size);
        }
    }

    /** A move runs backward if its destination lies above its source. */
    private void moveBytesInLoop(int size) {
        MachineType type = code.type(size);
        int first = code.constant(type, 0);
        int step = code.constant(type, 1);
        if (instruction.operation() == Operation.MEMORY_MOVE) {
            int runsBackward = code.compare(Predicate.UGT, destination, code.zeroExtend(type, source));
            first = code.select(runsBackward, code.with(Operation.ADD, size, -1), first);
            step = code.select(runsBackward, code.constant(type, -1), step);
        }
        InlineLoop loop = InlineLoop.onlyIf(code, code.compareWith(Predicate.NE, size, 0));
        Instruction index = loop.variable(first);
        moveAt(index.result(), MachineType.I8, source);
        int next = code.add(index.result(), step);
        loop.advance(index, next);
        loop.repeatWhile(code.compare(Predicate.ULT, next, size));
    }
}
