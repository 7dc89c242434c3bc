package dev.lathe.targets.x86;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.targets.x86.X86CallingConventions.INTEGER_ARGUMENTS;
import static dev.lathe.targets.x86.X86CallingConventions.VECTOR_ARGUMENTS;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.target.CallingConventions;
import java.util.List;

/**
 * System V's {@code va_list}. A variadic function saves its argument registers in one area, the integer ones first,
 * and the list says how far it has read in both halves of that area and in the arguments on the stack.
 */
final class X86VariadicArguments {
    static final int LIST_BYTES = 24;

    // The fields of the list.
    private static final int INTEGER_OFFSET = 0;
    private static final int VECTOR_OFFSET = 4;
    private static final int STACK_POINTER = 8;
    private static final int AREA_POINTER = 16;

    private static final int VECTOR_BYTES = 16;
    private static final int INTEGERS_END = INTEGER_ARGUMENTS.size() * Long.BYTES;
    private static final int VECTORS_END = INTEGERS_END + VECTOR_ARGUMENTS.size() * VECTOR_BYTES;
    private static final MachineType POINTER = MachineType.pointer(0, Long.SIZE);

    private final Builder builder;

    X86VariadicArguments(Builder builder) {
        this.builder = builder;
    }

    void lowerStarts(CallingConventions.UnnamedArguments unnamed, List<Instruction> starts) {
        if (builder.function().header().convention().equals("preserve_nonecc")) {
            throw starts.getFirst().unsupported("va_start is not supported under preserve_nonecc");
        }
        FrameObject area = builder.function().frame().create(FrameObject.Kind.LOCAL, VECTORS_END, VECTOR_BYTES);
        int integerOffset = save(unnamed, INTEGER_ARGUMENTS, area, 0, Long.BYTES);
        int vectorOffset = builder.function().attributes().has("noimplicitfloat")
                ? VECTORS_END
                : save(unnamed, VECTOR_ARGUMENTS, area, INTEGERS_END, VECTOR_BYTES);
        for (Instruction start : starts) {
            builder.before(start);
            int list = start.register(0);
            storeField(list, INTEGER_OFFSET, builder.constant(I32, integerOffset));
            storeField(list, VECTOR_OFFSET, builder.constant(I32, vectorOffset));
            storeField(list, STACK_POINTER, builder.frameAddress(POINTER, unnamed.stack(), unnamed.stackOffset()));
            storeField(list, AREA_POINTER, builder.frameAddress(POINTER, area, 0));
            start.erase();
        }
    }

    /** Saves those of the registers that hold unnamed arguments, and gives the offset of the first. */
    private int save(
            CallingConventions.UnnamedArguments unnamed,
            List<Integer> registers,
            FrameObject area,
            int base,
            int size) {
        int first = base;
        for (int index = 0; index < registers.size(); index++) {
            Integer value = unnamed.registers().get(registers.get(index));
            if (value == null) {
                first += size;
            } else {
                int address = builder.frameAddress(POINTER, area, base + (long) index * size);
                builder.store(value, address, MemoryAccess.of(size, size));
            }
        }
        return first;
    }

    /** Both places where the argument may be are worked out, and selects choose: no branch is needed. */
    void lowerArgument(Instruction instruction) {
        MachineType type = instruction.type(0);
        int list = instruction.register(1);
        long size = Math.max(Passing.plain(type).size(), Long.BYTES);
        boolean isInteger = !type.isVector() && !type.isFloat();
        int next = loadField(list, STACK_POINTER, I64);
        int onStack = size == Long.BYTES
                ? next
                : builder.binaryWith(Operation.AND, builder.binaryWith(Operation.ADD, next, size - 1), -size);
        int address = onStack;
        int afterwards = builder.binaryWith(Operation.ADD, onStack, size);
        if (size <= VECTOR_BYTES && type != MachineType.F80) {
            int field = isInteger ? INTEGER_OFFSET : VECTOR_OFFSET;
            int offset = loadField(list, field, I32);
            int end = builder.binaryWith(Operation.ADD, offset, isInteger ? size : VECTOR_BYTES);
            int fits =
                    builder.compare(Predicate.ULE, end, builder.constant(I32, isInteger ? INTEGERS_END : VECTORS_END));
            int inArea = builder.binary(
                    Operation.ADD,
                    loadField(list, AREA_POINTER, I64),
                    builder.convert(Operation.ZERO_EXTEND, I64, offset));
            storeField(list, field, builder.select(fits, end, offset));
            address = builder.select(fits, inArea, onStack);
            afterwards = builder.select(fits, next, afterwards);
        }
        storeField(list, STACK_POINTER, afterwards);
        MemoryAccess access = MemoryAccess.of(type.bytes(), Long.BYTES);
        instruction.replaceWith(builder.load(type, builder.bitcast(POINTER, address), access));
    }

    private int loadField(int list, int field, MachineType type) {
        return builder.load(type, builder.offset(list, field), MemoryAccess.of(type.bytes(), type.bytes()));
    }

    private void storeField(int list, int field, int value) {
        int size = builder.type(value).bytes();
        builder.store(value, builder.offset(list, field), MemoryAccess.of(size, size));
    }
}
