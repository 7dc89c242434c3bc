package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import java.util.List;

/**
 * The {@code va_list} of AAPCS64. For each kind of register it has the end of the area where the unnamed ones are
 * saved, and a negative offset from there to the next; once that is no longer negative, arguments are on the stack.
 */
final class Aarch64VariadicArguments {
    static final int LIST_BYTES = 32;

    private static final int STACK = 0;
    private static final MachineType POINTER = MachineType.pointer(0, Long.SIZE);
    private static final MemoryAccess WORD = MemoryAccess.of(Long.BYTES, Long.BYTES);
    private static final MemoryAccess OFFSET = MemoryAccess.of(Integer.BYTES, Integer.BYTES);

    /** One kind of register, the bytes that each takes in its area, and where the list has its two fields. */
    private record Area(List<Integer> registers, int slotBytes, int endField, int offsetField) {}

    private static final Area INTEGERS = new Area(Aarch64CallingConventions.INTEGER_ARGUMENTS, 8, 8, 24);
    private static final Area VECTORS = new Area(Aarch64CallingConventions.SIMD_ARGUMENTS, 16, 16, 28);

    private Aarch64VariadicArguments() {}

    static void lowerStarts(Builder builder, CallingConventions.UnnamedArguments unnamed, List<Instruction> starts) {
        FrameObject integers = save(builder, unnamed, INTEGERS);
        FrameObject vectors = save(builder, unnamed, VECTORS);
        for (Instruction start : starts) {
            int list = start.register(0);
            builder.before(start)
                    .store(builder.frameAddress(POINTER, unnamed.stack(), unnamed.stackOffset()), list, WORD);
            describe(builder, list, INTEGERS, integers);
            describe(builder, list, VECTORS, vectors);
            start.erase();
        }
    }

    private static FrameObject save(Builder builder, CallingConventions.UnnamedArguments unnamed, Area area) {
        FrameObject room = builder.function().frame().create(FrameObject.Kind.LOCAL, 0, area.slotBytes());
        for (int register : area.registers()) {
            Integer value = unnamed.registers().get(register);
            if (value != null) {
                MemoryAccess access = MemoryAccess.of(area.slotBytes(), area.slotBytes());
                builder.store(value, builder.frameAddress(POINTER, room, room.size()), access);
                room.grow(room.size() + area.slotBytes(), area.slotBytes());
            }
        }
        return room;
    }

    private static void describe(Builder builder, int list, Area area, FrameObject room) {
        builder.store(builder.frameAddress(POINTER, room, room.size()), builder.offset(list, area.endField()), WORD);
        builder.store(builder.constant(I32, -room.size()), builder.offset(list, area.offsetField()), OFFSET);
    }

    static void lowerArgument(Builder builder, Instruction argument) {
        MachineType type = argument.type(0);
        if (type.bytes() > VECTORS.slotBytes()
                || (type.isVector() && type.bits() != Long.SIZE && type.bits() != 2 * Long.SIZE)) {
            throw argument.unsupported("va_arg of " + type + " is not supported on AArch64");
        }
        Area area = type.isFloat() || type.isVector() ? VECTORS : INTEGERS;
        int list = argument.register(1);
        long stackBytes = Bits.alignUp(type.bytes(), Long.BYTES);
        long areaBytes = Math.max(stackBytes, area.slotBytes());

        int offsetField = builder.offset(list, area.offsetField());
        int offset = alignedUp(builder, builder.load(I32, offsetField, OFFSET), stackBytes);
        int nextOffset = builder.binaryWith(Operation.ADD, offset, areaBytes);
        int isSaved = builder.compare(Predicate.SLE, nextOffset, builder.constant(I32, 0));
        builder.store(builder.select(isSaved, nextOffset, builder.constant(I32, 0)), offsetField, OFFSET);

        int stackField = builder.offset(list, STACK);
        int stack = builder.load(I64, stackField, WORD);
        int onStack = alignedUp(builder, stack, stackBytes);
        builder.store(builder.select(isSaved, stack, builder.offset(onStack, stackBytes)), stackField, WORD);

        int end = builder.load(I64, builder.offset(list, area.endField()), WORD);
        int saved = builder.binary(Operation.ADD, end, builder.convert(Operation.SIGN_EXTEND, I64, offset));
        int address = builder.bitcast(POINTER, builder.select(isSaved, saved, onStack));
        argument.replaceWith(builder.load(type, address, MemoryAccess.of(type.bytes(), Long.BYTES)));
    }

    /** Offsets and the stack's address are multiples of a word anyway. */
    private static int alignedUp(Builder builder, int value, long alignment) {
        return alignment <= Long.BYTES
                ? value
                : builder.binaryWith(
                        Operation.AND, builder.binaryWith(Operation.ADD, value, alignment - 1), -alignment);
    }
}
