package dev.lathe.targets.amdgpu;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrType;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Where the runtime puts a kernel's arguments in their segment.
 *
 * @param size the bytes of the arguments that the kernel declares
 */
record ArgumentLayout(List<Slot> slots, long size, long alignment) {
    /** The bytes of the arguments that the runtime adds. */
    static final int HIDDEN_BYTES = 256;

    private static final int HIDDEN_ALIGNMENT = 8;

    /**
     * One argument.
     *
     * @param isInPlace whether the kernel gets its address in the segment, and not its value
     */
    record Slot(IrType type, Attributes attributes, long offset, long size, boolean isInPlace) {}

    static ArgumentLayout of(IrFunction kernel, DataLayout layout) {
        List<Slot> slots = new ArrayList<>();
        long end = 0;
        long largestAlignment = Banks.WORD_BYTES;
        List<IrType> types = kernel.signature().type().parameters();
        for (int index = 0; index < types.size(); index++) {
            Attributes attributes = kernel.signature().parameterAttributes().get(index);
            Attributes.Attribute reference = attributes.find("byref");
            IrType type = reference == null ? types.get(index) : Objects.requireNonNull(reference.type());
            long alignment = reference != null && attributes.has("align")
                    ? Long.parseLong(attributes.value("align"))
                    : layout.alignment(type);
            long offset = Bits.alignUp(end, alignment);
            slots.add(new Slot(type, attributes, offset, layout.allocationSize(type), reference != null));
            end = offset + layout.allocationSize(type);
            largestAlignment = Math.max(largestAlignment, alignment);
        }
        return new ArgumentLayout(slots, end, largestAlignment);
    }

    long hiddenOffset() {
        return Bits.alignUp(size, HIDDEN_ALIGNMENT);
    }

    long segmentSize(KernelInputs inputs) {
        return inputs.has(WaveInput.HIDDEN_POINTER)
                ? hiddenOffset() + HIDDEN_BYTES
                : Bits.alignUp(size, Banks.WORD_BYTES);
    }

    long segmentAlignment(KernelInputs inputs) {
        return inputs.has(WaveInput.HIDDEN_POINTER) ? Math.max(alignment, HIDDEN_ALIGNMENT) : alignment;
    }
}
