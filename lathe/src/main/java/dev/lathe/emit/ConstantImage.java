package dev.lathe.emit;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.object.Expression;
import dev.lathe.target.GlobalSymbols;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes of a constant and the addresses among them, for a target that spells its data itself. */
public final class ConstantImage implements ConstantSink {
    /** Text for more bytes than these would be of no use to anyone. */
    private static final int LARGEST = 1 << 28;

    /**
     * A value that depends on an address.
     *
     * @param addressSpace that of the pointer which is stored, or which the stored integer was made from
     * @param target the global that the pointer is derived from, if it is one
     */
    public record Address(
            int offset,
            int size,
            Expression value,
            int addressSpace,
            @Nullable Global target) {}

    private final List<Address> addresses = new ArrayList<>();
    private byte[] bytes = {};
    private int length;
    private long position;

    private ConstantImage() {}

    public static ConstantImage of(Constant value, DataLayout layout, GlobalSymbols symbols) {
        ConstantImage image = new ConstantImage();
        new ConstantWriter(layout, symbols, image).write(value);
        return image;
    }

    /** Only zeros follow so many bytes. */
    public int length() {
        return length;
    }

    /** The little-endian number at an offset. The bytes of an address count as zeros. */
    public long number(int offset, int size) {
        long number = 0;
        for (int index = Math.min(offset + size, length) - 1; index >= offset; index--) {
            number = number << Byte.SIZE | Byte.toUnsignedLong(bytes[index]);
        }
        return number;
    }

    public List<Address> addresses() {
        return addresses;
    }

    @Override
    public void bytes(String text) {
        for (int index = 0; index < text.length(); index++) {
            integer(text.charAt(index), 1);
        }
    }

    @Override
    public void integer(long value, int size) {
        if (position + size > LARGEST) {
            throw new UnsupportedInputException(null, "an initializer is too large");
        }
        length = (int) position + size;
        bytes = length <= bytes.length ? bytes : Arrays.copyOf(bytes, length * 2);
        for (int index = 0; index < size; index++) {
            bytes[(int) position++] = (byte) (value >> (index * Byte.SIZE));
        }
    }

    @Override
    public void zeros(long count) {
        position += count;
    }

    @Override
    public void address(Expression value, int size, Constant source) {
        integer(0, size);
        PointerType pointer = source.type() instanceof PointerType own ? own : null;
        Constant inner = source;
        while (inner instanceof Constant.Expression expression) {
            inner = (Constant) expression.instruction().operand(0);
            pointer = (pointer == null && inner.type() instanceof PointerType own) ? own : pointer;
        }
        int space = pointer == null ? 0 : pointer.addressSpace();
        addresses.add(new Address(length - size, size, value, space, inner instanceof Global global ? global : null));
    }
}
