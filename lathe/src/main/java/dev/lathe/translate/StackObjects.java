package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.FrameObject.Exposure;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;

/** Makes a function's frame objects, and tells the stack protector which of them an overrun is likely to start in. */
final class StackObjects {
    private static final int DEFAULT_BUFFER_SIZE = 8;

    private final Translation translation;
    private final boolean strong;
    private final boolean protects;
    private final long bufferSize;

    StackObjects(Translation translation) {
        this.translation = translation;
        Attributes attributes = translation.function.attributes();
        strong = attributes.has("sspstrong") || attributes.has("sspreq");
        protects = strong || attributes.has("ssp");
        bufferSize = protects ? bufferSizeOf(attributes) : DEFAULT_BUFFER_SIZE;
    }

    private static long bufferSizeOf(Attributes attributes) {
        String stated = attributes.value("stack-protector-buffer-size");
        try {
            return stated.isEmpty() ? DEFAULT_BUFFER_SIZE : Long.parseLong(stated);
        } catch (NumberFormatException e) {
            throw new InvalidInputException(null, "'stack-protector-buffer-size' must be a number");
        }
    }

    /** Room for {@code count} values of a type. Even an empty object has an address of its own. */
    FrameObject create(IrType type, long count, long alignment) {
        long size = translation.layout.allocationSize(type) * count;
        FrameObject object = translation.function.frame().create(FrameObject.Kind.LOCAL, Math.max(size, 1), alignment);
        if (protects) {
            object.setExposure(count == 1 ? exposureOf(type) : exposureOfArray(size));
        }
        return object;
    }

    int addressOf(FrameObject object) {
        return translation.builder.frameAddress(translation.types.pointer(), object, 0);
    }

    private Exposure exposureOf(IrType type) {
        if (type instanceof ArrayType array) {
            return strong || array.element().equals(IntegerType.I8)
                    ? exposureOfArray(translation.layout.allocationSize(type))
                    : Exposure.NONE;
        }
        Exposure worst = Exposure.NONE;
        if (type instanceof StructType struct) {
            for (IrType field : struct.fields()) {
                Exposure exposure = exposureOf(field);
                worst = exposure.compareTo(worst) > 0 ? exposure : worst;
            }
        }
        return worst;
    }

    private Exposure exposureOfArray(long size) {
        if (size >= bufferSize) {
            return Exposure.LARGE_ARRAY;
        }
        return strong ? Exposure.SMALL_ARRAY : Exposure.NONE;
    }

    /** Marks the objects whose address serves for anything but loads and stores within their bounds. */
    void markExposure() {
        if (!strong) {
            return;
        }
        for (Instruction leaf : translation.function.leaves()) {
            if (leaf.operation() == Operation.FRAME_ADDRESS
                    && leaf.frameObject(1).exposure() == Exposure.NONE
                    && escapes(leaf)) {
                leaf.frameObject(1).setExposure(Exposure.ADDRESS_TAKEN);
            }
        }
    }

    private boolean escapes(Instruction address) {
        RegisterTable registers = translation.registers;
        long offset = address.immediate(2);
        for (int use = 0; use < registers.useCount(address.result()); use++) {
            Instruction user = registers.user(address.result(), use);
            boolean accesses = (user.operation() == Operation.LOAD || user.operation() == Operation.STORE)
                    && registers.useOperandIndex(address.result(), use) == 1;
            if (!accesses
                    || offset < 0
                    || offset + user.access().size() > address.frameObject(1).size()) {
                return true;
            }
        }
        return false;
    }
}
